"""Keeps secrets out of reports, logs, prompts and tests: those the project configures, and what looks like one."""

import base64
import html
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, quote_plus

import yaml

from autotest.system.environment import private_variable_names, secrets_in_variable
from autotest.system.saved_text import decode_saved
from autotest.system.secret_rules import (
    KNOWN_TOKEN,
    SECRET_WORDS,
    SHORTEST_BARE_KEY,
    SHORTEST_SECRET,
    URL_PASSWORD,
    is_secret,
    passwords_in_urls,
)

MASK = "[redacted]"
MAX_CONFIGURATION_BYTES = 1_000_000

_SKIPPED_FOLDERS = {"target", "build", "node_modules", "__pycache__"}
_CONFIGURATION_FILE = re.compile(
    r".*\.(properties|ya?ml|gradle(\.kts)?)|\.env(\..*)?|(pom|settings)\.xml|autotest-ai\.json"
)
_PROJECT_NAME = re.compile(r"artifactId|spring\.application\.name|sonar\.project(Key|Name)|rootProject\.name")
# Masked only behind a label such as `password=`: masking them everywhere would garble text, and give them away.
_ORDINARY_WORD = re.compile(
    r"[a-z]{1,7}|password|authorization|123456(?:78)?|postgres(?:ql)?|localhost|database|username", re.IGNORECASE
)

# Possessive and bounded repeats keep the time linear, however long a line is.
_ASSIGNMENT = re.compile(r"""^[ \t-]*+(?:export +)?["']?([\w.\[\]-]++)["']?[ \t]*[:=][ \t]*(\S.*)$""", re.MULTILINE)
_XML_ELEMENT = re.compile(r"<([\w.-]+)>([^<>]+)</")
# Such as `password = 'x'`, `password "x"` and `systemProperty("db.password", "x")`.
_IN_SCRIPT = re.compile(
    r"""(?<![\w.-])([\w.-]++)(?:["']\s*[,:]|(?:["']]|: String)?\s*[=(]| )\s*["']([^"'$\n]++)(?=["'])"""
)
_PLACEHOLDER = re.compile(r"\$\{([^:}]*)(?::-?(.{0,8000}))?\}")
_PROPERTY_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_CONTINUED_LINE = re.compile(r"\\\r?\n[ \t]*")
_PRIVATE_KEY = re.compile(r"(?<=PRIVATE KEY-----)[\s\w+/=\\]{40,}")
_LABELLED = (
    URL_PASSWORD,
    re.compile(r"(\b(?:Bearer|Basic) )(?=[a-z]*[\d=A-Z_-][\w.~+/=-]{11})([\w.~+/=-]{16,})"),
    re.compile(rf"((?:{SECRET_WORDS})=)([^\s&;,\"'=)\[]+)", re.IGNORECASE),
    re.compile(rf"((?:{SECRET_WORDS}): +)(\S+)(?=\r?$)", re.IGNORECASE | re.MULTILINE),
    re.compile(rf'((?:{SECRET_WORDS}) *= *")([^"\n]+)(?=")', re.IGNORECASE),
)


class Redactor:
    """Masks the given secrets in their usual encodings, and text that looks like a token or password."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self.secrets = frozenset(filter(None, secrets))
        patterns = {spelling: _pattern_for(spelling) for secret in self.secrets for spelling in _spellings(secret)}
        for secret in self.secrets:
            # The characters that follow hold the secret's last bits.
            patterns |= {core: re.escape(core) + r"[A-Za-z0-9+/]{0,2}=*" for core in _base64_cores(secret)}
        self._patterns = sorted(patterns.items(), key=lambda entry: (-len(entry[0]), entry[0]))

    @classmethod
    def for_project(cls, root: Path, extra_secrets: Iterable[str] = ()) -> "Redactor":
        """Collects the secrets from the project's configuration files, and from our own environment."""
        from_variables = (secret for name in private_variable_names() for secret in secrets_in_variable(name))
        secrets = {secret for secret in from_variables if len(secret) >= SHORTEST_SECRET and "${" not in secret}
        public_words: set[str] = set()
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = [name for name in subfolders if name not in _SKIPPED_FOLDERS and not name.startswith(".")]
            # A password that is also a package's name stands in every file path, and is no secret there.
            public_words.update(word for name in subfolders for word in re.split(r"[-.]", name.lower()))
            for name in names:
                if _CONFIGURATION_FILE.fullmatch(name.lower()) and not is_message_bundle(folder, name):
                    text = _read_configuration(Path(folder, name))
                    settings = list(_settings(Path(name).suffix.lower(), text))
                    secrets.update(_secrets_in(text, settings))
                    public_words.update(value.lower() for key, value in settings if _PROJECT_NAME.fullmatch(key))
        distinctive = (s for s in secrets if s.lower() not in public_words and not _ORDINARY_WORD.fullmatch(s))
        return cls([*distinctive, *extra_secrets])

    def holds_secret(self, text: str) -> bool:
        known = self._known_in(text)
        return known is not None and known.search(text) is not None

    def values(self, text: str) -> str:
        """Masks known secrets and tokens only. For requests and tests, whose made-up passwords must stay usable."""
        if known := self._known_in(text):
            text = known.sub(MASK, text)
        return KNOWN_TOKEN.sub(MASK, text)

    def text(self, text: str) -> str:
        """Also masks values behind labels such as `password=`. For logs and source code; lines keep their numbers."""
        text = _PRIVATE_KEY.sub(lambda key: MASK + "\n" * key[0].count("\n"), self.values(text))
        for pattern in _LABELLED:
            text = pattern.sub(rf"\g<1>{MASK}", text)
        return text

    def _known_in(self, text: str) -> re.Pattern[str] | None:
        """Looking for each spelling first is far quicker than one pattern with all of them."""
        patterns = [pattern for spelling, pattern in self._patterns if spelling in text]
        return re.compile("|".join(patterns)) if patterns else None


def secrets_in_arguments(arguments: Iterable[str]) -> list[str]:
    """Finds the secrets in options such as `-Ddb.password=…`."""
    secrets = []
    for argument in arguments:
        key, _, value = argument.partition("=")
        secret = _secret_value(key, value)
        if secret and not _ORDINARY_WORD.fullmatch(secret):
            secrets.append(secret)
    return secrets


def _spellings(secret: str) -> set[str]:
    """As it is, in a URL, in JSON or Java, in XML, and in hex."""
    in_urls = (quote(secret, safe="", errors="replace"), quote_plus(secret, errors="replace"))
    in_hex = secret.encode(errors="replace").hex()
    return {secret, *in_urls, json.dumps(secret)[1:-1], html.escape(secret), in_hex, in_hex.upper()}


def _base64_cores(secret: str) -> Iterator[str]:
    """The Base64 characters that the secret alone decides, for each number of bytes that may stand before it."""
    if len(secret) < SHORTEST_SECRET:
        return
    for before, first in enumerate((0, 2, 3)):
        padded = bytes(before) + secret.encode(errors="replace")
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            yield encode(padded).decode()[first : len(padded) * 4 // 3]


def _pattern_for(secret: str) -> str:
    """A plain word or number is a secret only as a whole: `orders` must not be found in `ordersByDate`."""
    is_plain = len(secret) < SHORTEST_BARE_KEY and (secret.isalpha() or secret.isdigit())
    return rf"(?<![A-Za-z0-9]){secret}(?![A-Za-z0-9])" if is_plain else re.escape(secret)


def is_message_bundle(folder: str, name: str) -> bool:
    """`login.password=Passwort` is a label."""
    return "message" in name.lower() or Path(folder).name in ("i18n", "messages", "locales")


def _secrets_in(text: str, settings: Iterable[tuple[str, str]]) -> Iterator[str]:
    candidates = [*(("password", written) for written in passwords_in_urls(text)), *settings]
    for key, written in candidates:
        if placeholder := _PLACEHOLDER.fullmatch(written):  # `password: ${DB}` makes a secret of that variable
            candidates.append((key, os.environ.get(placeholder[1], "").replace("${", "")))
        if value := _secret_value(key, written):
            yield value


def _read_configuration(path: Path) -> str:
    try:
        if not path.is_file() or path.stat().st_size > MAX_CONFIGURATION_BYTES:
            return ""
        return decode_saved(path.read_bytes())
    except OSError:
        return ""


def _settings(suffix: str, text: str) -> Iterator[tuple[str, str]]:
    """Keys and values, found leniently: a file with Maven's `@name@` placeholders is no valid YAML, yet has secrets."""
    if suffix == ".xml":
        yield from _XML_ELEMENT.findall(text)
        return
    if suffix in (".gradle", ".kts"):
        yield from _IN_SCRIPT.findall(re.sub(r"""\w+[( ]\s*(?=["'][\w.-]+["']\s*,)""", "", text.replace(".set(", "(")))
        return
    if suffix == ".properties":
        text = _CONTINUED_LINE.sub("", text)
    for key, value in _ASSIGNMENT.findall(text):
        yield key, value.strip()
        yield key, _PROPERTY_ESCAPE.sub(lambda escape: escape[2] or chr(int(escape[1], 16)), value.strip())
        yield key, re.sub(r"\s#.*|,$", "", value).strip().strip("\"'")
    if suffix in (".yml", ".yaml", ".json"):
        yield from _yaml_settings(text)


def _yaml_settings(text: str) -> Iterator[tuple[str, str]]:
    """Finds the scalars of keys and lists, up to the first error. It reads only tokens, and so expands no alias."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    key = ""
    expects_key = False
    with suppress(yaml.YAMLError):
        for token in yaml.scan(text, loader):
            if isinstance(token, yaml.ScalarToken):
                if expects_key:
                    key = token.value
                else:
                    yield key, token.value.strip()
            expects_key = isinstance(token, yaml.KeyToken)


def _secret_value(key: str, value: str) -> str | None:
    if placeholder := _PLACEHOLDER.fullmatch(value):
        return _secret_value(key, placeholder[2] or "") or _secret_value(placeholder[1], placeholder[2] or "")
    is_usable = len(value) >= SHORTEST_SECRET and not value.startswith(("${", "#"))
    return value if is_usable and is_secret(key, value) else None
