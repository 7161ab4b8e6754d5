"""How the application's own JSON mapper names and spells things, found by asking it."""

import functools
import json
from collections.abc import Callable

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import Call, ClassOf, Constant, Context, Expression, New
from autotest.model.java_types import capitalized
from autotest.search.inputs.scalars import ISO_PATTERNS, SENT_MOMENT, format_moment
from autotest.search.name_guesses import words_of

OTHER_PATTERNS = ("yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd", "yyyy/MM/dd", "dd/MM/yyyy", "MM/dd/yyyy")
_DATABINDS = ("tools.jackson.databind", "com.fasterxml.jackson.databind")
_PROBED_NAMES = {"two_words": "Snake", "two-words": "Kebab", "TwoWords": "UpperCamel", "twowords": "LowerCase"}


class WireFormat:
    def __init__(self, catalog: Catalog, evaluate: Callable[[Expression], str | None]) -> None:
        """`evaluate` gives an expression's value as text, or None if it throws."""
        self._catalog = catalog
        self._evaluate = functools.cache(evaluate)

    @functools.cached_property
    def unwraps_root(self) -> bool:
        feature = Constant(f"{self._databind}.DeserializationFeature", "UNWRAP_ROOT_VALUE")
        return self._ask("isEnabled", feature) == "true"

    def property_name(self, name: str, strategy: str = "") -> str:
        strategy = strategy or self._strategy
        words = words_of(name).split()
        for marker, separator in (("Snake", "_"), ("Kebab", "-"), ("LowerDot", "."), ("LowerCase", "")):
            if marker in strategy:
                joined = separator.join(words)
                return joined.upper() if "UpperSnake" in strategy else joined
        return capitalized(name) if "UpperCamel" in strategy else name

    def constant(self, enum: str, name: str) -> str | int:
        written = self._ask("writeValueAsString", Constant(enum, name))
        value = json.loads(written) if written else name
        return value if isinstance(value, str | int) else name

    def moment_pattern(self, class_name: str, kind: str) -> str:
        for pattern in (ISO_PATTERNS[kind], *OTHER_PATTERNS):
            if self._ask("readValue", json.dumps(format_moment(SENT_MOMENT, pattern)), ClassOf(class_name)):
                return pattern
        return ISO_PATTERNS[kind]

    @functools.cached_property
    def _databind(self) -> str:
        return next((name for name in _DATABINDS if self._evaluate(Call(_mapper(name), "hashCode"))), _DATABINDS[1])

    @functools.cached_property
    def _strategy(self) -> str:
        written = self._ask("writeValueAsString", New("autotest.worker.NamingProbe")) or ""
        return next((strategy for name, strategy in _PROBED_NAMES.items() if f'"{name}"' in written), "")

    def _ask(self, method: str, *arguments: Expression) -> str | None:
        return self._evaluate(Call(_mapper(self._databind), method, arguments))


def _mapper(databind: str) -> Expression:
    return Call(Context(), "getBean", (ClassOf(f"{databind}.ObjectMapper"),))
