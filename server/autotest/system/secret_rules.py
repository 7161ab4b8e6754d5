"""Tells a secret from an ordinary setting, by its name and by the look of its value."""

import re

SHORTEST_SECRET = 6
SHORTEST_BARE_KEY = 16  # `cache.key: customers` is no secret, and `jwt.key: <32 letters>` is

PASSWORD_WORDS = r"pass(?:word|wd|phrase)|pwd|(?<![a-z])pass"
SECRET_WORDS = (
    rf"{PASSWORD_WORDS}|secret|token|credentials?|(?:api|access|secret|private|sign|signing|encryption|app)[-_.]?key"
)
URL_PASSWORD = re.compile(r"(://[^\s/:@]{0,200}:)([^\s/]{1,200})(?=@)")
URL_PARAMETER = re.compile(rf"([?&;](?:{SECRET_WORDS})=)([^\s&;\"']+)", re.IGNORECASE)
KNOWN_TOKEN = re.compile(
    r"\beyJ[\w-]{8,8000}+\.[\w-]{8,}\.[\w-]*|\b(?:sk-[\w-]{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}"
    r"|glpat-[\w-]{20,}|xox[abprs]-[\w-]{10,}|AKIA[0-9A-Z]{16}|AIza[\w-]{35}|(?:[sr]k_(?:live|test)|whsec)_\w{20,})"
)

_ENDING = r"s?(?:[-_.]?(?:base64|hex|hash|value|id))?(?:\[\d+])?$"  # `secret-base64`, `tokens[0]`
_PASSWORD_NAME = re.compile(rf"(?:{PASSWORD_WORDS}|(?<![a-z])(?:pw|pin)){_ENDING}", re.IGNORECASE)
_SECRET_NAME = re.compile(
    rf"(?:{SECRET_WORDS}|(?:aes|des|hmac|jwt|master|auth|licen[cs]e)[-_.]?key|salt|pepper){_ENDING}", re.IGNORECASE
)
_KEY_NAME = re.compile(rf"(?<!public)(?<!public[-_.])key{_ENDING}", re.IGNORECASE)
# Below such a name, a map's keys are free: `api-keys.billing`.
_GROUP_NAME = re.compile(r"(?:secret|token|password|credential|(?:api|access|signing)[-_]?key)s\.", re.IGNORECASE)
_SWITCH = re.compile(r"true|false|on|off|yes|no|none|null", re.IGNORECASE)
# A lifetime, a count or an enum's constant: `refresh-token: 7d`, `credentials: SAME_ORIGIN`.
_MEASURE_OR_CONSTANT = re.compile(r"-?\d{1,12}(?:ms|[smhd])?|PT?\d[\dTDHMS]{1,12}|[A-Z_]{1,15}")
_LOCATION = re.compile(r"classpath\*?:|file:|\w+://|#\{|\.{0,2}/[a-z0-9_./{}*-]*$")
_RANDOM_TEXT = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=-]{16,}", re.ASCII)
_NAME_OF_WORDS = re.compile(r"(?!.*(?:secret|key))[a-z]++(?:[-_.:]++[a-z]*+\d{0,2}+)++")  # as `orders.created.v2`


def names_password(name: str) -> bool:
    return _PASSWORD_NAME.search(name) is not None


def names_secret(name: str) -> bool:
    """Whether a setting or a variable of this name holds a secret, as far as the name alone can tell."""
    return names_password(name) or _SECRET_NAME.search(name) is not None


def names_key(name: str) -> bool:
    """Whether the name ends in `key`, which may be a cipher's or a cache's."""
    return _KEY_NAME.search(name) is not None


def is_secret(name: str, value: str) -> bool:
    """Whether the whole value is a secret. A URL with a password in it is not; see `passwords_in_urls`."""
    if "PRIVATE KEY-----" in value or KNOWN_TOKEN.fullmatch(value):
        return True
    if not value or _SWITCH.fullmatch(value) or _LOCATION.match(value):
        return False
    if names_password(name):
        return True
    if len(value) < SHORTEST_SECRET or _MEASURE_OR_CONSTANT.fullmatch(value):
        return False
    if names_secret(name):
        return True
    if names_key(name):
        return len(value) >= SHORTEST_BARE_KEY and " " not in value and not _NAME_OF_WORDS.fullmatch(value)
    return bool(_GROUP_NAME.search(name) and _RANDOM_TEXT.fullmatch(value))


def passwords_in_urls(text: str) -> list[str]:
    return [password for pattern in (URL_PASSWORD, URL_PARAMETER) for _label, password in pattern.findall(text)]
