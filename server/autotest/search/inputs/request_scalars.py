"""The valid value of a scalar in a request, and the other values worth sending."""

import dataclasses
from dataclasses import dataclass

from autotest.libraries import known
from autotest.model.java_types import simple_name
from autotest.search import example_ids, examples, name_guesses
from autotest.search.core.case import Option, Value
from autotest.search.dates.choices import sent_choices
from autotest.search.dates.moment import Moment
from autotest.search.inputs.constraints import Constraints
from autotest.search.inputs.ids import usual_id
from autotest.search.inputs.kinds import NUMBER_KINDS, TIME_KINDS, Place, ValueKind
from autotest.search.inputs.moments import ISO_PATTERNS, OTHER_PATTERNS, SENT_MOMENT, moment_text
from autotest.search.inputs.options import Choices, mistake
from autotest.search.inputs.patterns import matches, matching_text
from autotest.search.inputs.request_spec import BindingRules, RequestValueSpec
from autotest.search.inputs.scalars import LARGEST_INTEGERS, unboxed
from autotest.search.inputs.stored_constraints import stored_constraints
from autotest.search.inputs.stored_texts import allowed_texts
from autotest.search.inputs.value_classes import wrapper_constraints

# The patterns behind Spring's `@DateTimeFormat(iso = ...)`.
_ISO_STYLES = {"DATE": "yyyy-MM-dd", "TIME": "HH:mm:ss", "DATE_TIME": "yyyy-MM-dd'T'HH:mm:ss.SSSX"}
# What code often checks a text for by hand: a flag, a password, a mobile number, an address.
_LIKELY_FLAGS = ("1", "0")
_LIKELY_TEXTS = (examples.PASSWORD, "13812345678", "alice@example.com")
_LIKELY_NUMBERS = (0, -1, 1, 2, 1000)
_VERY_LONG_TEXT = "a" * 300  # more than the usual column of 255 characters holds


@dataclass(frozen=True, slots=True)
class RequestScalar:
    """Chooses the values for one scalar."""

    rules: BindingRules
    spec: RequestValueSpec
    name: str  # by which to choose an example
    kind: ValueKind
    constraints: Constraints

    def choices(self) -> Choices:
        """A value that meets the constraints, and others that break one or are likely to matter to the code."""
        if self.kind in NUMBER_KINDS:
            return self._numbers()
        if self.kind in TIME_KINDS:
            return self._moments()
        match self.kind:
            case ValueKind.ENUM:
                return self._constants()
            case ValueKind.BOOLEAN:
                return self._truths()
            case ValueKind.UUID:
                options = [Option(example_ids.OTHER_UUID, "is another one"), mistake("abc", "is malformed")]
                return Choices(self.kind, self._id(self.kind) or example_ids.UUID, options)
            case ValueKind.CHAR:
                return Choices(self.kind, "a", [Option("1")])
            case ValueKind.DURATION:
                return Choices(self.kind, "PT15M", [Option("PT0S")])
        return self._texts()

    def _id(self, kind: ValueKind) -> str | int | None:
        return usual_id(self.rules.catalog, self.name, self._owner, self.spec.type, kind)

    @property
    def _owner(self) -> str:
        ancestors = [name for name in self.spec.ancestors if self.rules.catalog.owns(name)]
        return simple_name(ancestors[-1]) if ancestors else self.rules.subject

    @property
    def _stored(self) -> Constraints:
        is_data = self.spec.ancestors and self.rules.verb != "GET"
        return stored_constraints(self.rules.catalog, self._owner, self.spec.name) if is_data else Constraints()

    @property
    def _allowed_texts(self) -> tuple[str, ...]:
        return allowed_texts(self.rules.catalog, self._owner, self.name)

    def _truths(self) -> Choices:
        asserted = self.constraints.truth
        if asserted is not None:
            return Choices(self.kind, asserted, [Option(not asserted, violates="Assert")])
        valid = examples.example_truth(self.name)
        return Choices(self.kind, valid, [Option(not valid)])

    def _texts(self) -> Choices:
        constraints = self.constraints
        is_uuid = constraints.text_format == "UUID"
        example = wrapper_constraints(self.rules.catalog, self.name).fit_text(self._example_text())
        valid = str(self._id(ValueKind.UUID)) if is_uuid else constraints.fit_text(self._stored.fit_text(example))
        others = []
        # Standard constraints bring their own options. Without any, or with the project's own, only trying tells.
        if valid.isdecimal() and name_guesses.is_identifier(self.name):
            others.append(mistake("abc", "is not a number"))
        if constraints.count == 0 or constraints.custom:
            likely = _LIKELY_FLAGS if others else (*_LIKELY_FLAGS, *_LIKELY_TEXTS)
            others += [Option("", "is empty"), Option(" ", "is blank"), *map(Option, likely)]
        others += [Option(each, f"is {each}") for each in self._allowed_texts[1:]]
        if is_uuid:
            others.append(Option(example_ids.OTHER_UUID, "is another one"))
        elif self.rules.hints.parses_uuids and self.spec.path[0] == Place.PATH:
            others.append(Option(example_ids.example_uuid(self.name, self._owner), "is a UUID"))
        others += [mistake("x", "is one letter"), mistake(_VERY_LONG_TEXT, "is very long")]

        options = list(constraints.broken_texts(valid))
        for option in others:
            is_other_uuid = option.value == example_ids.OTHER_UUID
            is_refused = constraints.fit_text(str(option.value)) != option.value and not is_other_uuid
            options.append(dataclasses.replace(option, is_mistake=True) if is_refused else option)
        return Choices(self.kind, valid, options)

    def _example_text(self) -> str:
        """The documented example where the name suggests nothing, or where only the project knows what is valid."""
        if examples.has_placeholder_text(self.name) or self.constraints.custom:
            for annotation in known.EXAMPLE_ANNOTATIONS:
                if documented := self.spec.annotations.text(annotation, "example"):
                    return documented
        if self._allowed_texts:
            return self._allowed_texts[0]
        example = examples.numbered(examples.example_text(self.name, False, self._owner), self.spec.step)
        example = str(self._id(self.kind) or example)
        for pattern in self.constraints.likely_patterns[:1]:
            if matches(pattern, example) is False and not matches(pattern, " "):  # the latter is one to refuse by
                return matching_text(pattern) or example
        return example

    def _numbers(self) -> Choices:
        constraints = self.constraints
        is_whole = self.kind is ValueKind.INTEGER
        number = int if is_whole else float
        example = examples.example_number(self.name, is_stored=False) + self.spec.step + (0 if is_whole else 0.5)
        example = self._stored.fit_number(float(self._id(self.kind) or example), is_whole)
        valid = number(constraints.fit_number(example, is_whole))

        options = list(constraints.broken_numbers(is_whole))
        if name_guesses.is_identifier(self.name):
            options.append(Option(number(example_ids.OTHER_ID), "is another one"))
        # A mock has entries on any page, so a far one makes the code believe in that many pages.
        is_mocked_page = name_guesses.is_page_number(self.name) and not self.rules.has_database
        for value in _LIKELY_NUMBERS[:-1] if is_mocked_page else _LIKELY_NUMBERS:
            if constraints.fit_number(value, is_whole) == value:
                options.append(Option(number(value)))
        options.append(mistake("abc", "is not a number"))
        if largest := LARGEST_INTEGERS.get(unboxed(self.spec.type)):
            options += [] if is_mocked_page else [mistake(largest, "is the largest possible")]
            options.append(mistake(largest + 1, "overflows"))
        return Choices(self.kind, valid, options)

    def _moments(self) -> Choices:
        declared = self._declared_pattern()
        if declared:
            pattern = declared
        elif self.rules.is_json:
            pattern = self.rules.wire.moment_pattern(self.spec.type.name, self.kind)
        else:
            pattern = ISO_PATTERNS[self.kind]

        choices = sent_choices(self.rules.hints.dates, self.name, self.kind, pattern, self.constraints.time)
        options = list(choices.options)
        if not declared and not self.rules.is_json:  # the project may have registered a format of its own
            options += [self._in_pattern(choices.usual, other) for other in OTHER_PATTERNS]
        return Choices(self.kind, choices.usual, [*options, mistake("someday", "is not a date")])

    def _in_pattern(self, usual: Value, pattern: str) -> Option:
        if not isinstance(usual, Moment):
            return Option(moment_text(SENT_MOMENT, self.kind, pattern))
        return Option(dataclasses.replace(usual, pattern=pattern), f"is written as {pattern}")

    def _declared_pattern(self) -> str:
        annotations = self.spec.annotations
        if not self.rules.is_json:
            style = annotations.text("DateTimeFormat", "iso")
            return annotations.text("DateTimeFormat", "pattern") or _ISO_STYLES.get(style, "")
        for name, attribute in {"JsonFormat": "pattern", **known.JSON_DATE_ANNOTATIONS}.items():
            if pattern := annotations.text(name, attribute):
                return pattern
        return ""

    def _constants(self) -> Choices:
        info = self.rules.catalog.find(self.spec.type.name)
        assert info is not None
        options = []
        for name in info.constants:
            spelled: Value = self.rules.wire.constant(info.name, name) if self.rules.is_json else name
            options.append(Option(spelled, f"is {name}"))
        return Choices(self.kind, options[0].value, [*options[1:], mistake("UNKNOWN_VALUE", "is unknown")])
