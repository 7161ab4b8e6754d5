"""Makes up a secret of a shape that the code which reads the real one will take."""

import base64
import enum
import hashlib
import re
import uuid

from autotest.graph.settings_formats import relaxed
from autotest.secrecy.key_pairs import is_private_key, key_like
from autotest.system.secret_rules import names_password

_CIPHER_KEY_SIZES = (8, 16, 24, 32)  # DES and AES take no others
_KEY_SIZES = (*_CIPHER_KEY_SIZES, 48, 64)
# JWT libraries choose HS256, HS384 or HS512 by a key's size. Each length that we use is in the same class as the
# lengths below its limit, whether the text is taken as it is or as Base64.
_SIGNING_LENGTH_BELOW = {48: 44, 64: 60, 86: 64}
_LONGEST_SIGNING_LENGTH = 88
_SHORTEST_SIGNING_LENGTH = 32
_CIPHER_NAME = re.compile(r"aes|des(?![a-z])|cipher|crypt", re.IGNORECASE)
_SIGNING_NAME = re.compile(r"(?<!client)(?<!client[-_])secret|jwt|sign|hmac", re.IGNORECASE)
_KEPT_PREFIX = re.compile(r"\{noop}|Bearer |Basic |(?:[sr]k|whsec)_")  # code may look for these
_BCRYPT = re.compile(r"(\{bcrypt})?\$2[aby]\$")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_HEX = re.compile(r"(?:[0-9a-fA-F]{2}){8,}")
_PADDED_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Purpose(enum.StrEnum):
    """Who gets a made-up value. Each gets another, so a test that leans on a secret which it does not set fails."""

    TESTS = "tests"
    SEARCH = "search"
    VERIFYING = "verifying"


def made_up_secret(name: str, real: str, purpose: Purpose) -> str:
    """`real` gives only the shape. Where it is empty, the name does."""
    if is_private_key(real):
        return key_like(real, purpose)
    noise = hashlib.shake_256(f"{purpose} {relaxed(name)}".encode(errors="replace")).digest(128)
    if prefix := _KEPT_PREFIX.match(real):
        return prefix[0] + made_up_secret(name, real[prefix.end() :], purpose)
    if bcrypt := _BCRYPT.match(real):
        return f"{bcrypt[1] or ''}$2a$04${noise.hex()[:53]}"
    if real.isdecimal():
        return ("1" + str(int.from_bytes(noise)))[: max(len(real), 4)]
    if _UUID.fullmatch(real):
        return str(uuid.UUID(bytes=noise[:16], version=4))
    if _HEX.fullmatch(real):
        return noise[: _key_size(len(real) // 2)].hex()
    if _PADDED_BASE64.fullmatch(real):
        size = _key_size(len(base64.b64decode(real)))
        return base64.b64encode(_letters(name, noise, size).encode()).decode()
    if not real and name.lower().endswith("salt"):
        return noise[:8].hex()  # Spring Security's encryptors want it in hex
    if length := _key_length(name, real):
        return _letters(name, noise, length)
    return "-".join(["made-up", *_words(name), noise[:2].hex()])


def _key_size(size: int) -> int:
    """The next usual size of a key, in bytes."""
    return next((usual for usual in _KEY_SIZES if size <= usual), _KEY_SIZES[-1])


def _key_length(name: str, real: str) -> int | None:
    """The length that the text must have, or None where any will do."""
    if not real:
        if names_password(name):
            return None
        if _CIPHER_NAME.search(name):
            return _CIPHER_KEY_SIZES[-1]
        return _LONGEST_SIGNING_LENGTH if _SIGNING_NAME.search(name) else None
    may_be_cipher_key = _CIPHER_NAME.search(name) or not names_password(name)
    if may_be_cipher_key and len(real) in _CIPHER_KEY_SIZES:
        return len(real)
    if names_password(name) or (len(real) < _SHORTEST_SIGNING_LENGTH and not _SIGNING_NAME.search(name)):
        return None
    if len(real) < _SHORTEST_SIGNING_LENGTH:
        return _LONGEST_SIGNING_LENGTH  # a placeholder, which tells nothing of the algorithm
    fitting = (length for limit, length in _SIGNING_LENGTH_BELOW.items() if len(real) < limit)
    return next(fitting, _LONGEST_SIGNING_LENGTH)


def _letters(name: str, noise: bytes, length: int) -> str:
    """Letters and digits only, which every kind of Base64 takes too."""
    label = "madeUp" + "".join(word.capitalize() for word in _words(name))
    return (label[: length - 4] + noise[:2].hex()).ljust(length, "0")


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name.rpartition(".")[2])][-2:]
