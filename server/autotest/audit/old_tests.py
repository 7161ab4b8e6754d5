"""Points out generated tests that hold a real secret, or that will fail on another day. It changes none of them."""

import base64
import binascii
import contextlib
import datetime
import hmac
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from autotest.model.results import WrittenTest
from autotest.render.merge.merging import ListedTest, test_methods
from autotest.report.model import Notice
from autotest.system.redaction import Redactor

HOLDS_SECRET = "test-holds-secret"
HOLDS_COMING_DATE = "test-holds-coming-date"
DEPENDS_ON_DATE = "test-depends-on-date"

_STRING_LITERAL = re.compile(r'"(?:\\.|[^"\\\n])*"')
_SIGNED_TOKEN = re.compile(r"(eyJ[\w-]+\.[\w-]+)\.([\w-]{43,86})(?![\w-])", re.ASCII)
_DIGESTS = {32: "sha256", 48: "sha384", 64: "sha512"}  # by the size of a signature
_DATE = re.compile(r"(?<!\d)(2\d{3})[-/](\d\d)[-/](\d\d)(?!\d)|Date(?:Time)?\.of\((2\d{3}), (\d\d?), (\d\d?)")
_FIXED_CLOCK = re.compile(r"\bgivenNow\(|\bClock\.fixed\(")
_COMMENT_STARTS = ("//", "/*", "*")
_YEARS_AHEAD = 10  # a later date stands for "never"
_MAX_LINES_NAMED = 10


def notices_about(
    files: Mapping[str, str], redactor: Redactor, today: datetime.date, dated: Collection[WrittenTest] = ()
) -> list[Notice]:
    """`files` has the text of each generated file in the project. `dated` failed when the clock was moved on."""
    notices = []
    for file, text in sorted(files.items()):
        lines = list(enumerate(text.split("\n"), 1))
        if with_secret := [number for number, line in lines if _holds_secret(line, redactor)]:
            message = f"{_places(file, with_secret)} holds a real secret, or a token that is signed with one."
            remedy = "Run again with --update, or delete the test. If the file was ever shared, change the secret."
            notices.append(Notice(HOLDS_SECRET, message, remedy))
        if failing := {test.method for test in dated if test.file == file}:
            notices += [_fails_on_another_day(file, test) for test in test_methods(text) if test.name in failing]
        code = [(number, line) for number, line in lines if not line.lstrip().startswith(_COMMENT_STARTS)]
        coming = [(day, number) for number, line in code for day in _dates_in(line) if _will_pass(day, today)]
        if coming and not _FIXED_CLOCK.search(text):
            places = _places(file, (number for _, number in coming))
            message = f"{places} holds a date that will pass, at the earliest on {min(coming)[0]}."
            remedy = "If the test needs a day to come, write it relative to today, or have the test generated anew."
            notices.append(Notice(HOLDS_COMING_DATE, message, remedy))
    return notices


def _fails_on_another_day(file: str, test: ListedTest) -> Notice:
    message = f"{file}:{test.first_line} {test.name} passes today, and fails when the clock is moved on."
    remedy = "Run again with --update, which records it anew."
    if test.is_edited:
        remedy = "Make it independent of today's date. It has your edits, so --update leaves it alone."
    return Notice(DEPENDS_ON_DATE, message, remedy)


def _places(file: str, lines: Iterable[int]) -> str:
    first, *others = sorted(set(lines))[:_MAX_LINES_NAMED]
    return f"{file}:{first}" + (f" (also at {', '.join(map(str, others))})" if others else "")


def _holds_secret(line: str, redactor: Redactor) -> bool:
    if any(map(redactor.holds_secret, _STRING_LITERAL.findall(line))):
        return True
    return any(_is_signed_with(redactor.secrets, *token) for token in _SIGNED_TOKEN.findall(line))


def _is_signed_with(secrets: Iterable[str], content: str, signature: str) -> bool:
    for expected in _decoded(signature):
        if digest := _DIGESTS.get(len(expected)):
            keys = (key for secret in secrets for key in _as_keys(secret))
            return any(hmac.digest(key, content.encode(), digest) == expected for key in keys)
    return False


def _as_keys(secret: str) -> Iterator[bytes]:
    """The ways in which JWT libraries make a key of a text."""
    yield secret.encode(errors="replace")
    yield from _decoded(secret)
    letters = re.sub(r"[^A-Za-z0-9+/]", "", secret)
    yield from _decoded(letters[: len(letters) // 4 * 4])  # a lenient decoder skips what does not fit
    with contextlib.suppress(ValueError):
        yield bytes.fromhex(secret)


def _decoded(text: str) -> Iterator[bytes]:
    """Yields the bytes, if the text is Base64 of either alphabet."""
    with contextlib.suppress(binascii.Error, ValueError):
        yield base64.urlsafe_b64decode(text + "==")


def _dates_in(line: str) -> Iterator[datetime.date]:
    for groups in _DATE.findall(line):
        with contextlib.suppress(ValueError):
            yield datetime.date(*map(int, filter(None, groups)))


def _will_pass(day: datetime.date, today: datetime.date) -> bool:
    return today <= day and day.year <= today.year + _YEARS_AHEAD
