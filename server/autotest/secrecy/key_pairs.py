"""Made-up key pairs, for settings that hold a private key and its public key. They protect nothing."""

import base64
import binascii
import functools
import math
import random
import re
import textwrap

_ARMOUR = re.compile(r"-----(?:BEGIN|END) ([A-Z ]+)-----")
_RSA = bytes.fromhex("300d06092a864886f70d0101010500")  # the algorithm identifiers, in DER
_EC_FAMILY = bytes.fromhex("06072a8648ce3d0201")
_P256 = bytes.fromhex("3013") + _EC_FAMILY + bytes.fromhex("06082a8648ce3d030107")
# The curve's generator, which is the public key of the private key 1.
_P256_GENERATOR = bytes.fromhex(
    "046b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"
    "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"
)
_HEADER_BYTES = 40  # in which a key names its algorithm
_PRIME_BITS = 1024
_EXPONENT = 65537
_SMALL_ODD_NUMBERS = math.prod(range(3, 2000, 2))
_INTEGER, _BITS, _OCTETS, _SEQUENCE = 0x02, 0x03, 0x04, 0x30


def is_private_key(text: str) -> bool:
    return "PRIVATE KEY-----" in text or any(b"\x02\x01\x00" + each in _header(text) for each in (_RSA, _P256))


def is_public_key(text: str) -> bool:
    return not is_private_key(text) and any(each + bytes([_BITS]) in _header(text) for each in (_RSA, _P256))


def key_like(real: str, seed: str) -> str:
    """Returns the same half of a made-up pair, written as `real` is: as PEM, or as bare Base64."""
    armour = _ARMOUR.search(real)
    label = armour[1] if armour else ""
    if _EC_FAMILY in _header(real):
        algorithm, public = _P256, _P256_GENERATOR
        private = _der(_SEQUENCE, _integer(1), _der(_OCTETS, (1).to_bytes(32)))
    else:
        algorithm, (private, public) = _RSA, _rsa_pair(seed)
    if not is_private_key(real):
        key = _der(_SEQUENCE, algorithm, _der(_BITS, b"\0", public))
    elif label == "RSA PRIVATE KEY":
        key = private
    else:
        key = _der(_SEQUENCE, _integer(0), algorithm, _der(_OCTETS, private))
    body = base64.b64encode(key).decode()
    if not armour:
        return body
    lines = [f"-----BEGIN {label}-----", *textwrap.wrap(body, 64), f"-----END {label}-----"]
    return ("\n" if "\n" in real else "").join(lines)


def _header(text: str) -> bytes:
    body = "".join(_ARMOUR.sub("", text).split())
    try:
        return base64.b64decode(body, validate=True)[:_HEADER_BYTES]
    except (binascii.Error, ValueError):
        return b""


@functools.cache
def _rsa_pair(seed: str) -> tuple[bytes, bytes]:
    """The private and the public key, in PKCS #1."""
    chance = random.Random(seed)
    p, q = _prime(chance), _prime(chance)
    d = pow(_EXPONENT, -1, math.lcm(p - 1, q - 1))
    private = (0, p * q, _EXPONENT, d, p, q, d % (p - 1), d % (q - 1), pow(q, -1, p))
    return _der(_SEQUENCE, *map(_integer, private)), _der(_SEQUENCE, _integer(p * q), _integer(_EXPONENT))


def _prime(chance: random.Random) -> int:
    while True:
        number = chance.getrandbits(_PRIME_BITS) | 3 << (_PRIME_BITS - 2) | 1
        is_candidate = math.gcd(number, _SMALL_ODD_NUMBERS) == 1 and number % _EXPONENT != 1
        if is_candidate and all(pow(base, number - 1, number) == 1 for base in (2, 3, 5)):
            return number


def _integer(number: int) -> bytes:
    return _der(_INTEGER, number.to_bytes(number.bit_length() // 8 + 1))


def _der(tag: int, *parts: bytes) -> bytes:
    content = b"".join(parts)
    size = len(content).to_bytes(2).lstrip(b"\0")
    return bytes([tag]) + (size if len(content) < 0x80 else bytes([0x80 | len(size)]) + size) + content
