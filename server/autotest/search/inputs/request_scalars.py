"""The valid value of one word of a request, and the other values worth sending."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Annotations
from autotest.model.java_types import JavaType
from autotest.search import name_guesses
from autotest.search.core.case import Option, Value
from autotest.search.inputs.constraints import Constraints
from autotest.search.inputs.scalars import (
    FUTURE_MOMENT,
    ISO_PATTERNS,
    LIMITS,
    NUMBER_KINDS,
    SENT_MOMENT,
    STORED_MOMENT,
    TIME_KINDS,
    moment_text,
    unboxed,
)
from autotest.search.inputs.wire_format import OTHER_PATTERNS, WireFormat

_ISO_STYLES = {"DATE": "yyyy-MM-dd", "TIME": "HH:mm:ss", "DATE_TIME": "yyyy-MM-dd'T'HH:mm:ss.SSSX"}
_LIKELY_TEXTS = ("1", "0", "S3cret-pass!", "13812345678", "alice@example.com")
_LONG_AGO = SENT_MOMENT.replace(year=1901)


@dataclass(frozen=True, slots=True)
class RequestScalar:
    name: str
    type: JavaType
    kind: str
    annotations: Annotations
    constraints: Constraints
    is_json: bool

    def choices(self, catalog: Catalog, wire: WireFormat) -> tuple[Value, list[Option]]:
        if self.kind in NUMBER_KINDS:
            return self._number()
        if self.kind in TIME_KINDS:
            return self._moment(wire)
        if self.kind == "enum":
            return self._constant(catalog, wire)
        if self.kind == "boolean":
            truth = self.constraints.truth
            valid = name_guesses.example_truth(self.name) if truth is None else truth
            return valid, [Option(not valid, violates="" if truth is None else "Assert")]
        if self.kind == "uuid":
            return name_guesses.UUID, [
                Option(name_guesses.OTHER_UUID, "is another one"),
                _mistake("abc", "is malformed"),
            ]
        if self.kind in ("char", "duration"):
            return ("a", [Option("1")]) if self.kind == "char" else ("PT15M", [Option("PT0S")])
        return self._text()

    def _text(self) -> tuple[Value, list[Option]]:
        documented = self.annotations.text("Schema", "example") or self.annotations.text("ApiModelProperty", "example")
        plausible = name_guesses.example_text(self.name, is_stored=False)
        is_free = plausible.startswith("new-") or self.constraints.custom
        valid = self.constraints.fit_text(documented if documented and is_free else plausible)
        options = list(self.constraints.broken_texts(valid))
        others = [Option("", "is empty"), Option(" ", "is blank"), *map(Option, _LIKELY_TEXTS)]
        others += [_mistake("x", "is one letter"), _mistake("a" * 300, "is very long")]
        return valid, [
            *options,
            *(
                self._judged(option)
                for option in others
                if self.constraints.count == 0 or self.constraints.custom or option.is_mistake
            ),
        ]

    def _judged(self, option: Option) -> Option:
        is_refused = self.constraints.fit_text(str(option.value)) != option.value
        return dataclasses.replace(option, is_mistake=True) if is_refused else option

    def _number(self) -> tuple[Value, list[Option]]:
        is_whole = self.kind == "integer"
        example = name_guesses.example_number(self.name, is_stored=False) + (0 if is_whole else 0.5)
        number = int if is_whole else float
        valid = number(self.constraints.fit_number(example, is_whole))
        options = list(self.constraints.broken_numbers(is_whole))
        for value in (0, -1, 1, 2, 1000):
            if self.constraints.fit_number(value, is_whole) == value:
                options.append(Option(number(value)))
        if name_guesses.is_identifier(self.name):
            options.append(Option(number(name_guesses.OTHER_ID), "is another one"))
        options.append(_mistake("abc", "is not a number"))
        if largest := LIMITS.get(unboxed(self.type)):
            options += [_mistake(largest, "is the largest possible"), _mistake(largest + 1, "overflows")]
        return valid, options

    def _moment(self, wire: WireFormat) -> tuple[Value, list[Option]]:
        if self.is_json:
            declared = self.annotations.text("JsonFormat", "pattern") or self.annotations.text("JSONField", "format")
        else:
            style = _ISO_STYLES.get(self.annotations.text("DateTimeFormat", "iso"), "")
            declared = self.annotations.text("DateTimeFormat", "pattern") or style
        pattern = declared or (
            wire.moment_pattern(self.type.name, self.kind) if self.is_json else ISO_PATTERNS[self.kind]
        )
        time = self.constraints.time
        is_ahead = time == "Future" or (not time and name_guesses.lies_ahead(self.name))
        past, future = moment_text(SENT_MOMENT, self.kind, pattern), moment_text(FUTURE_MOMENT, self.kind, pattern)
        options = [Option(past, "is in the past", time) if is_ahead else Option(future, "is in the future", time)]
        if time != "Future":
            options.append(Option(moment_text(_LONG_AGO, self.kind, pattern), "is very long ago"))
            options.append(Option(moment_text(STORED_MOMENT, self.kind, pattern)))
        sunday = FUTURE_MOMENT.replace(day=15) if is_ahead else SENT_MOMENT.replace(day=19)
        options.append(Option(moment_text(sunday, self.kind, pattern), "is a Sunday"))
        options.append(Option(moment_text(sunday.replace(day=sunday.day - 1), self.kind, pattern), "is a Saturday"))
        if not declared and not self.is_json:
            options += [Option(moment_text(SENT_MOMENT, self.kind, other)) for other in OTHER_PATTERNS]
        return future if is_ahead else past, [*options, _mistake("someday", "is not a date")]

    def _constant(self, catalog: Catalog, wire: WireFormat) -> tuple[Value, list[Option]]:
        info = catalog.find(self.type.name)
        assert info is not None
        options = [
            Option(wire.constant(info.name, name) if self.is_json else name, f"is {name}") for name in info.constants
        ]
        return options[0].value, [*options[1:], _mistake("UNKNOWN_VALUE", "is unknown")]


def _mistake(value: Value, phrase: str) -> Option:
    return Option(value, phrase, is_mistake=True)


def distinct(options: list[Option], default: Value) -> Iterator[Option]:
    seen = {(type(default), default)}
    for option in options:
        if (type(option.value), option.value) not in seen:
            seen.add((type(option.value), option.value))
            yield option
