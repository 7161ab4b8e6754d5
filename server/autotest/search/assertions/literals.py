"""Decides which observed values a test may spell out, and turns them into expressions that equal them."""

import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from autotest.jvm.protocol import Snapshot
from autotest.model.expressions import ArrayOf, ClassOf, Expression
from autotest.model.java_types import ARRAY, JavaType, simple_name
from autotest.search.core.context import SearchContext
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.moments import ISO_PATTERNS, STORED_MOMENT, moment_text, shows_zoned_moment
from autotest.search.inputs.scalars import scalar_expression, scalar_kind
from autotest.search.name_guesses import noun_of

_LONGEST_TEXT = 200  # characters; a longer text makes a test hard to read
_STORED_INSTANT = moment_text(STORED_MOMENT, ValueKind.INSTANT, ISO_PATTERNS[ValueKind.INSTANT])
_NOT_FINITE = ("NaN", "Infinity", "-Infinity")
_SCRATCH_FOLDER = "/scratch/"  # where the worker lets the project's code write
# An identity hash, a mock's description, or bytes that were no text.
_OF_THIS_JVM = re.compile(r"\w@[0-9a-f]{5,}|Mock for |hashCode: |\ufffd")
_DAY_SECONDS = 86_400
_NEAR_NOW_SECONDS = 60 * _DAY_SECONDS  # wide enough to take in an expiry time that was counted from now
_EPOCH_TIME = re.compile(r"\d{10,13}")  # in seconds or milliseconds
_EPOCH_SECONDS_DIGITS = 10
_DATE_FORMATS = ("%Y-%m-%d", "%Y%m%d", "%Y/%m/%d")


class LiteralWriter:
    """Knows which values a test may spell out, and how."""

    def __init__(self, context: SearchContext, holds_secret: Callable[[str], bool], project_root: Path) -> None:
        self._context = context
        self._holds_secret = holds_secret
        self._local_paths = (str(project_root), _SCRATCH_FOLDER)

    def is_stable(self, text: str) -> bool:
        """False for a long text, a secret, and what belongs to this day, this time zone, this JVM or this machine."""
        if len(text) > _LONGEST_TEXT or shows_zoned_moment(text) or _shows_current_time(text):
            return False
        if _OF_THIS_JVM.search(text) or any(path in text for path in self._local_paths):
            return False
        return not self._holds_secret(text)

    def visible_type(self, types: Sequence[str]) -> str:
        """The first of a class and its superclasses that the test can name."""
        return next(name for name in types if self._is_visible(name))

    def of(self, snapshot: Snapshot | None) -> Expression:
        """A short expression that equals the object; None for null, and where there is none."""
        if snapshot is None:
            return None
        if snapshot.items is not None:
            return self._sequence(snapshot)
        if snapshot.text is None:
            return None
        return self._scalar(JavaType(snapshot.type), snapshot.text)

    def _scalar(self, java_type: JavaType, text: str) -> Expression:
        # As an object, the moment that our own factories store is the same in every time zone.
        is_stored_moment = java_type.simple_name != "String" and text == _STORED_INSTANT
        if not (is_stored_moment or self.is_stable(text)) or text in _NOT_FINITE:
            return None
        if not self._is_visible(text if java_type.simple_name == "Class" else java_type.name):
            return None
        if java_type.name == "java.lang.Class":
            return ClassOf(text)
        kind = scalar_kind(self._context.catalog, java_type)
        if not kind or java_type.name == "java.sql.Date":
            return None
        if kind in (ValueKind.DATETIME, ValueKind.TIME) and text.count(":") == 1:
            text += ":00"  # as the factories spell it
        return scalar_expression(java_type, kind, text)

    def _sequence(self, snapshot: Snapshot) -> Expression:
        items = [self.of(item) for item in snapshot.items or ()]
        is_complete = len(items) == snapshot.size and None not in items
        if not items or not is_complete or snapshot.type == "byte" + ARRAY:
            return None
        if is_array(snapshot):
            return ArrayOf(snapshot.type.removesuffix(ARRAY), tuple(items))
        return self._context.fixtures.list_of(items) if "List" in snapshot.type else None

    def _is_visible(self, class_name: str) -> bool:
        return self._context.catalog.is_visible(class_name, self._context.package)


def is_array(snapshot: Snapshot) -> bool:
    return snapshot.type.endswith(ARRAY)


def id_getter(snapshot: Snapshot) -> str:
    """The getter that says which object this is: `getId`, or else `getOrderId` of an `OrderEntity`."""
    named = "get" + "".join(noun_of(simple_name(snapshot.type)).title().split()) + "Id"
    return named if "getId" not in (snapshot.getters or {}) and named in (snapshot.getters or {}) else "getId"


def id_first(snapshot: Snapshot) -> list[tuple[str, Snapshot | None]]:
    """An object's getters with their values."""
    return sorted((snapshot.getters or {}).items(), key=lambda item: item[0] != id_getter(snapshot))


def _shows_current_time(text: str) -> bool:
    """Whether the text holds a time stamp near now, or today's date in any time zone."""
    now = time.time()
    stamps = (int(digits[:_EPOCH_SECONDS_DIGITS]) for digits in _EPOCH_TIME.findall(text))
    if any(abs(stamp - now) < _NEAR_NOW_SECONDS for stamp in stamps):
        return True
    days = [time.gmtime(now + shift) for shift in (-_DAY_SECONDS, 0, _DAY_SECONDS)]
    return any(time.strftime(date_format, day) in text for date_format in _DATE_FORMATS for day in days)
