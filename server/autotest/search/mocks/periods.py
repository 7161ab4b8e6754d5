"""Keeps a stored period short where its constructor checks it, since a refusal there means that no row can be made."""

import itertools

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import Call, Expression, Static, integer
from autotest.search import examples
from autotest.search.inputs.properties import ClassProperties, Property

_DAYS = 2
_INSTANT = "java.time.Instant"
_WITH_DAYS = ("java.time.LocalDate", "java.time.LocalDateTime", "java.time.OffsetDateTime", "java.time.ZonedDateTime")


def checked_period(catalog: Catalog, declared: ClassProperties) -> tuple[Property, Property] | None:
    """The start and the end that a constructor takes, if it decides anything."""
    moments = [prop for prop in declared.arguments if prop.type.name in (*_WITH_DAYS, _INSTANT)]
    for start, end in itertools.pairwise(moments):
        if start.type == end.type and examples.lies_ahead(end.name) and not examples.lies_ahead(start.name):
            code = catalog.code_of(declared.constructor) if declared.constructor else None
            return (start, end) if code and code.decisions else None
    return None


def soon_after(start: Expression, end: Property) -> Expression:
    if end.type.name == _INSTANT:
        return Call(start, "plus", (Static("java.time.Duration", "ofDays", (integer(_DAYS),)),))
    return Call(start, "plusDays", (integer(_DAYS),))
