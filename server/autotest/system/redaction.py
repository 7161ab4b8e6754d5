"""Keeps secrets out of reports, logs, prompts and tests: those the project configures, and what looks like one."""

import html
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import yaml

from autotest.system.saved_text import decode_saved

MASK = "[redacted]"
MAX_CONFIGURATION_BYTES = 1_000_000
SHORTEST_SECRET = 6
SHORTEST_BARE_KEY = 16  # `cache.key: customers` is no secret, and `jwt.key: <32 letters>` is

_SKIPPED_FOLDERS = {"target", "build", "node_modules", "__pycache__"}
_CONFIGURATION_FILE = re.compile(r".*\.(properties|ya?ml)|\.env(\..*)?|(pom|settings)\.xml|autotest-ai\.json")
_PROJECT_NAME = re.compile(r"artifactId|spring\.application\.name|sonar\.project(Key|Name)")
_PASSWORD = r"pass(?:word|wd|phrase)|pwd|(?<![a-z])pass"
_SECRET = rf"{_PASSWORD}|secret|token|credentials?|(?:api|access|secret|private|sign|signing|encryption|app)[-_.]?key"
# Masked only behind a label such as `password=`: masking them everywhere would garble text, and give them away.
_ORDINARY_WORD = re.compile(r"[a-z]{1,7}|password|authorization|123456(?:78)?", re.IGNORECASE)

# Possessive and bounded repeats keep the time linear, however long a line is.
_ASSIGNMENT = re.compile(r"""^[ \t-]*+(?:export +)?["']?([\w.\[\]-]++)["']?[ \t]*[:=][ \t]*(\S.*)$""", re.MULTILINE)
_XML_ELEMENT = re.compile(r"<([\w.-]+)>([^<>]+)</")
_PLACEHOLDER = re.compile(r"\$\{[^:}]*(?::-?(.*))?\}")
_URL_PASSWORD = re.compile(r"(://[^\s/:@]{0,200}:)([^\s/]{1,200})(?=@)")
_URL_PARAMETER = re.compile(rf"([?&;](?:{_SECRET})=)([^\s&;\"']+)", re.IGNORECASE)
_TOKEN = re.compile(
    r"\beyJ[\w-]{8,8000}+\.[\w-]{8,}\.[\w-]*|\b(?:sk-[\w-]{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}"
    r"|glpat-[\w-]{20,}|xox[abprs]-[\w-]{10,}|AKIA[0-9A-Z]{16}|AIza[\w-]{35})"
)
_PRIVATE_KEY = re.compile(r"(?<=PRIVATE KEY-----)[\s\w+/=\\]{40,}")
_LABELLED = (
    _URL_PASSWORD,
    re.compile(r"(\b(?:Bearer|Basic) )(?=[a-z]*[\d=A-Z_-][\w.~+/=-]{11})([\w.~+/=-]{16,})"),
    re.compile(rf"((?:{_SECRET})=)([^\s&;,\"'=)\[]+)", re.IGNORECASE),
    re.compile(rf"((?:{_SECRET}): +)(\S+)(?=\r?$)", re.IGNORECASE | re.MULTILINE),
    re.compile(rf'((?:{_SECRET}) *= *")([^"\n]+)(?=")', re.IGNORECASE),
)


class Redactor:
    """Masks the given secrets in their usual encodings, and text that looks like a token or password."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        spellings = {spelling for secret in secrets if secret for spelling in _spellings(secret)}
        longest_first = sorted(spellings, key=lambda secret: (-len(secret), secret))
        self._known = re.compile("|".join(map(_pattern_for, longest_first))) if longest_first else None

    @classmethod
    def for_project(cls, root: Path, extra_secrets: Iterable[str] = ()) -> "Redactor":
        """Collects the secrets from the project's configuration files."""
        secrets: set[str] = set()
        public_words: set[str] = set()
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = [name for name in subfolders if name not in _SKIPPED_FOLDERS and not name.startswith(".")]
            # A password that is also a package's name stands in every file path, and is no secret there.
            public_words.update(word for name in subfolders for word in re.split(r"[-.]", name.lower()))
            for name in names:
                if _CONFIGURATION_FILE.fullmatch(name.lower()) and not _is_message_bundle(folder, name):
                    text = _read_configuration(Path(folder, name))
                    settings = list(_settings(Path(name).suffix.lower(), text))
                    secrets.update(_secrets_in(text, settings))
                    public_words.update(value.lower() for key, value in settings if _PROJECT_NAME.fullmatch(key))
        distinctive = (s for s in secrets if s.lower() not in public_words and not _ORDINARY_WORD.fullmatch(s))
        return cls([*distinctive, *extra_secrets])

    def holds_secret(self, text: str) -> bool:
        return self._known is not None and self._known.search(text) is not None

    def values(self, text: str) -> str:
        """Masks known secrets and tokens only. For requests and tests, whose made-up passwords must stay usable."""
        if self._known:
            text = self._known.sub(MASK, text)
        return _TOKEN.sub(MASK, text)

    def text(self, text: str) -> str:
        """Also masks values behind labels such as `password=`. For logs and source code; lines keep their numbers."""
        text = _PRIVATE_KEY.sub(lambda key: MASK + "\n" * key[0].count("\n"), self.values(text))
        for pattern in _LABELLED:
            text = pattern.sub(rf"\g<1>{MASK}", text)
        return text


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
    """As it is, in a URL, in JSON or Java, and in XML."""
    return {secret, quote(secret, safe="", errors="replace"), json.dumps(secret)[1:-1], html.escape(secret)}


def _pattern_for(secret: str) -> str:
    """A plain word or number is a secret only as a whole: `orders` must not be found in `ordersByDate`."""
    is_plain = len(secret) < SHORTEST_BARE_KEY and (secret.isalpha() or secret.isdigit())
    return rf"(?<![A-Za-z0-9]){secret}(?![A-Za-z0-9])" if is_plain else re.escape(secret)


def _is_message_bundle(folder: str, name: str) -> bool:
    """`login.password=Passwort` is a label."""
    return "message" in name.lower() or Path(folder).name in ("i18n", "messages", "locales")


def _secrets_in(text: str, settings: Iterable[tuple[str, str]]) -> Iterator[str]:
    candidates = []
    for pattern in (_URL_PASSWORD, _URL_PARAMETER):
        for _label, written in pattern.findall(text):
            candidates.append(("password", written))
    candidates.extend(settings)
    for key, written in candidates:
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
    for key, value in _ASSIGNMENT.findall(text):
        yield key, value.strip()
        yield key, re.sub(r"\s#.*|,$", "", value).strip().strip("\"'")
    if suffix in (".yml", ".yaml", ".json"):
        yield from _yaml_settings(text)


def _yaml_settings(text: str) -> Iterator[tuple[str, str]]:
    """Finds the keys with a scalar value, up to the first error. It reads only tokens, and so expands no alias."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    previous_scalar = ""
    expects_value = False
    with suppress(yaml.YAMLError):
        for token in yaml.scan(text, loader):
            if isinstance(token, yaml.ScalarToken):
                if expects_value:
                    yield previous_scalar, token.value.strip()
                previous_scalar = token.value
            if not isinstance(token, yaml.AnchorToken):  # an anchor may stand between the colon and the value
                expects_value = isinstance(token, yaml.ValueToken)


def _secret_value(key: str, value: str) -> str | None:
    if placeholder := _PLACEHOLDER.fullmatch(value):
        value = placeholder[1] or ""
    if len(value) < SHORTEST_SECRET or value.startswith(("classpath:", "file:", "${", "/", "#")):
        return None
    if re.search(rf"(?:{_PASSWORD})$", key, re.IGNORECASE):
        return value
    if value.isdigit():  # `refresh-token: 3600000` is a lifetime
        return None
    if re.search(rf"(?:{_SECRET})$", key, re.IGNORECASE):
        return value
    if key.lower().endswith("key") and len(value) >= SHORTEST_BARE_KEY and " " not in value:
        return value
    return None
