"""The worker's snapshots of objects, as expressions that equal them."""

import re
import time
from collections.abc import Callable, Sequence
from typing import Any

from autotest.model.expressions import ArrayOf, ClassOf, Expression
from autotest.model.java_types import JavaType
from autotest.search.core.context import SearchContext
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.moments import ISO_PATTERNS, STORED_MOMENT, moment_text, shows_zoned_moment
from autotest.search.inputs.scalars import scalar_expression, scalar_kind

Snapshot = dict[str, Any] | None
_LONGEST_TEXT = 200
_STORED_INSTANTS = [moment_text(STORED_MOMENT, ValueKind.INSTANT, ISO_PATTERNS[ValueKind.INSTANT])]
_IDENTITY = re.compile(r"\w@[0-9a-f]{5,}|Mock for |hashCode: |\ufffd")


class Literals:
    """Knows which values a test may spell out."""

    def __init__(self, context: SearchContext, holds_secret: Callable[[str], bool]) -> None:
        self._context = context
        self._holds_secret = holds_secret
        self._places = (str(context.live.build.root), "/scratch/")

    def is_lasting(self, text: str) -> bool:
        return not shows_zoned_moment(text) and self._is_portable(text)

    def _is_portable(self, text: str) -> bool:
        """False for secrets, and for what belongs to this day, this JVM or this machine."""
        now = time.time()
        is_clock = any(abs(int(digits[:10]) - now) < 86_400 * 60 for digits in re.findall(r"\d{10,13}", text))
        is_today = any(
            time.strftime(day, time.gmtime(now + shift)) in text
            for day in ("%Y-%m-%d", "%Y%m%d", "%Y/%m/%d")
            for shift in (-86_400, 0, 86_400)
        )
        is_local = _IDENTITY.search(text) or any(place in text for place in self._places)
        return len(text) <= _LONGEST_TEXT and not (is_clock or is_today or is_local or self._holds_secret(text))

    def visible_type(self, types: Sequence[str]) -> str:
        return next(name for name in types if self._context.catalog.is_visible(name, self._context.package))

    def of(self, snapshot: Snapshot) -> Expression:
        """None where no short expression equals it."""
        if snapshot is None:
            return None
        java_type, text = JavaType(snapshot["type"]), snapshot.get("text")
        if "items" in snapshot:
            return self._sequence(snapshot)
        is_stored_moment = java_type.simple_name != "String" and text in _STORED_INSTANTS
        if text is None or not (is_stored_moment or self.is_lasting(text)) or text in ("NaN", "Infinity", "-Infinity"):
            return None
        if not self._context.catalog.is_visible(
            text if java_type.simple_name == "Class" else java_type.name, self._context.package
        ):
            return None
        if java_type.name == "java.lang.Class":
            return ClassOf(text)
        kind = scalar_kind(self._context.catalog, java_type)
        if kind in ("datetime", "time") and text.count(":") == 1:
            text += ":00"  # as the factories spell it
        return scalar_expression(java_type, kind, text) if kind and java_type.name != "java.sql.Date" else None

    def _sequence(self, snapshot: dict[str, Any]) -> Expression:
        items = [self.of(item) for item in snapshot["items"]]
        if None in items or not 0 < len(items) == snapshot["size"] or snapshot["type"] == "byte[]":
            return None
        if snapshot["type"].endswith("[]"):
            return ArrayOf(snapshot["type"][:-2], tuple(items))
        return self._context.fixtures.list_of(items) if "List" in snapshot["type"] else None
