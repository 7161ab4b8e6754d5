"""How the application's own JSON mapper names and spells things, found by asking it."""

import functools
import json
from collections.abc import Callable

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import Call, ClassOf, Constant, Context, Expression, New
from autotest.model.java_types import capitalized
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.moments import ISO_PATTERNS, OTHER_PATTERNS, SENT_MOMENT, format_moment
from autotest.search.words import words_of

_JACKSON_3 = "tools.jackson.databind"
_JACKSON_2 = "com.fasterxml.jackson.databind"
_NAMING_PROBE = "autotest.worker.NamingProbe"  # has the one property `twoWords`
# Parts of the names of Jackson's naming strategies, by how each spells that property.
_STRATEGIES = {"two_words": "Snake", "two-words": "Kebab", "TwoWords": "UpperCamel", "twowords": "LowerCase"}
_SEPARATORS = {"Snake": "_", "Kebab": "-", "LowerDot": ".", "LowerCase": ""}


class WireFormat:
    """Asks the `ObjectMapper` of a running context, and remembers its answers."""

    def __init__(self, catalog: Catalog, evaluate: Callable[[Expression], str | None]) -> None:
        """`evaluate` gives an expression's value as text, or None if it throws."""
        self.text_of = functools.cache(evaluate)

    @functools.cached_property
    def unwraps_root(self) -> bool:
        """Whether a body must be wrapped in an object with one key."""
        feature = Constant(f"{self._databind}.DeserializationFeature", "UNWRAP_ROOT_VALUE")
        return self._ask("isEnabled", feature) == "true"

    def property_name(self, name: str, strategy: str = "") -> str:
        """The property's key in JSON. `strategy` is the class that @JsonNaming names in place of the mapper's own."""
        strategy = strategy or self._strategy
        for strategy_part, separator in _SEPARATORS.items():
            if strategy_part in strategy:
                joined = separator.join(words_of(name).split())
                return joined.upper() if "UpperSnake" in strategy else joined
        return capitalized(name) if "UpperCamel" in strategy else name

    def constant(self, enum: str, name: str) -> str | int:
        """How JSON spells an enum's constant."""
        written = self._ask("writeValueAsString", Constant(enum, name))
        value = json.loads(written) if written else name
        return value if isinstance(value, str | int) else name

    def moment_pattern(self, class_name: str, kind: ValueKind) -> str:
        """A pattern in which the mapper reads a date or time of this class."""
        for pattern in (ISO_PATTERNS[kind], *OTHER_PATTERNS):
            example = json.dumps(format_moment(SENT_MOMENT, pattern))
            if self._ask("readValue", example, ClassOf(class_name)):
                return pattern
        return ISO_PATTERNS[kind]

    @functools.cached_property
    def _databind(self) -> str:
        """The package of the Jackson whose mapper is a bean."""
        for package in (_JACKSON_3, _JACKSON_2):
            if self.text_of(Call(_mapper(package), "hashCode")):
                return package
        return _JACKSON_2

    @functools.cached_property
    def _strategy(self) -> str:
        written = self._ask("writeValueAsString", New(_NAMING_PROBE)) or ""
        return next((strategy for key, strategy in _STRATEGIES.items() if f'"{key}"' in written), "")

    def _ask(self, method: str, *arguments: Expression) -> str | None:
        return self.text_of(Call(_mapper(self._databind), method, arguments))


def _mapper(databind: str) -> Expression:
    return Call(Context(), "getBean", (ClassOf(f"{databind}.ObjectMapper"),))
