"""Bean Validation constraints: a value that meets them all, and values that break one each."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Annotation, Annotations
from autotest.model.java_types import simple_name
from autotest.search.core.case import Option, Shape
from autotest.search.inputs.patterns import matches, matching_text
from autotest.search.name_guesses import UUID

DEFAULT_GROUP = "Default"
LONGEST_TEXT = 5000  # a test that sends more would be unreadable
_SIGNS = {"Positive": (1, None), "PositiveOrZero": (0, None), "Negative": (None, -1), "NegativeOrZero": (None, 0)}
_FORMATS = {"Email": "alice@example.com", "URL": "https://example.com/new", "UUID": UUID, "ISBN": "9780134685991"}
_FORMATS |= {"CreditCardNumber": "4111111111111111"}
_LIKELY_TEXTS = ("S3cret-pass!", "Secret123", "alice", "Maple", "13812345678", "+16085551023", "A100", "2020-01-15")


@dataclass(slots=True)
class Constraints:
    required: str = ""  # NotNull, NotEmpty or NotBlank
    must_be_null: bool = False
    min_size: int = 0
    max_size: int | None = None
    low: float | None = None
    high: float | None = None
    is_low_excluded: bool = False
    is_high_excluded: bool = False
    integer_digits: int | None = None
    patterns: list[str] = field(default_factory=list)
    text_format: str = ""
    time: str = ""  # Past or Future
    truth: bool | None = None
    custom: list[str] = field(default_factory=list)
    count: int = 0
    required_count: int = 0

    def raise_low(self, low: float, is_excluded: bool) -> None:
        if self.low is None or (low, is_excluded) > (self.low, self.is_low_excluded):
            self.low, self.is_low_excluded = low, is_excluded

    def lower_high(self, high: float, is_excluded: bool) -> None:
        if self.high is None or (high, not is_excluded) < (self.high, not self.is_high_excluded):
            self.high, self.is_high_excluded = high, is_excluded

    def fit_text(self, text: str) -> str:
        text = _FORMATS.get(self.text_format, text)
        if self.integer_digits is not None or self.low is not None or self.high is not None:
            text = text[: self.integer_digits] if text.isdigit() else str(self.fit_number(5, is_whole=True))
        generated = (matching_text(pattern, max(1, self.min_size)) for pattern in self.patterns)
        for candidate in (text, *(_LIKELY_TEXTS if self.patterns else ()), *filter(None, generated)):
            sized = resized(candidate, max(self.min_size, min(len(candidate), self.max_size or len(candidate))))
            if all(matches(pattern, sized) is not False for pattern in self.patterns):
                return sized
        return text

    def fit_number(self, number: float, is_whole: bool) -> float:
        low, high = self._bounds(is_whole)
        return min(max(number, low), high)

    def broken_texts(self, valid: str) -> Iterator[Option]:
        if self.required in ("NotBlank", "NotEmpty"):
            yield Option("", "is empty", self.required)
        if self.min_size > 1 or (self.min_size and self.required in ("", "NotNull")):
            yield Option(valid[: self.min_size - 1], "is too short", "Size")
        if self.max_size is not None and self.max_size < LONGEST_TEXT:
            start = valid if self.patterns or self.text_format else "a"
            yield Option(start + start[-1:] * (self.max_size + 1 - len(start)), "is too long", "Size")
        if self.text_format:
            yield Option(f"not-{self.text_format.lower()}", "is malformed", self.text_format)
        for pattern in self.patterns:
            wrong = (valid[:-1] + "!", "!" + valid[1:], "1" + valid[1:], valid[:-1], " ")
            if missing := next((text for text in wrong if matches(pattern, text) is False), None):
                yield Option(missing, "is malformed", "Pattern")
        if self.integer_digits is not None:
            yield Option("many", "is not a number", "Digits")

    def broken_numbers(self, is_whole: bool) -> Iterator[Option]:
        number = int if is_whole else float
        if self.low is not None:
            yield Option(number(self.low if self.is_low_excluded else self.low - 1), "is too small", "Min")
        if self.high is not None:
            yield Option(number(self.high if self.is_high_excluded else self.high + 1), "is too large", "Max")
        elif self.integer_digits is not None and self.integer_digits < 15:
            yield Option(number(10**self.integer_digits), "has too many digits", "Digits")

    def broken_lists(self) -> Iterator[Option]:
        if self.min_size or self.required == "NotEmpty":
            yield Option(Shape.EMPTY, "is empty", "Size")
        if self.max_size is not None and self.max_size <= 20:
            yield Option(Shape.TOO_MANY, "has too many entries", "Size")

    def is_sole_violation(self, option: Option) -> bool:
        value = option.value
        if not option.violates or self.count == 1:
            return bool(option.violates)
        if self.custom or self.required_count > 1 or self.integer_digits is not None:
            return False
        if not isinstance(value, str):
            return not (value is Shape.EMPTY and self.min_size and self.required == "NotEmpty")
        broken = [matches(pattern, value) is not True for pattern in self.patterns]
        broken.append(self.required in ("NotBlank", "NotEmpty") and not value.strip())
        broken.append(not self.min_size <= len(value) <= (self.max_size or len(value)))
        broken.append(bool(self.text_format and value) or self.low is not None or self.high is not None)
        return sum(broken) == 1

    def _bounds(self, is_whole: bool) -> tuple[float, float]:
        width = math.inf if self.low is None or self.high is None else self.high - self.low
        step = 1 if is_whole else min(0.5, width / 2)
        low = -math.inf if self.low is None else self.low + step * self.is_low_excluded
        high = math.inf if self.high is None else self.high - step * self.is_high_excluded
        if self.integer_digits is not None:
            high = min(high, 10**self.integer_digits - 1)
        return (math.ceil(low) if is_whole and self.low is not None else low), high


def resized(text: str, length: int) -> str:
    if " " in text.strip() and length > len(text):
        return re.sub(" $", ".", (f"{text}. " * length)[:length])
    return (text * (length // len(text) + 1))[:length] if text else "a" * length


def read_constraints(catalog: Catalog, annotations: Annotations, groups: Collection[str]) -> Constraints:
    """`groups` are the simple names of the validation groups in force."""
    constraints = Constraints()
    for annotation in annotations:
        repeated = annotation.get("value") if annotation["@"].endswith("$List") else None
        for single in repeated or [annotation]:
            own_groups = {simple_name(group) for group in single.get("groups") or [DEFAULT_GROUP]}
            if "groups" in single and "message" in single and not own_groups.isdisjoint(groups):
                constraints.count += 1
                is_custom = catalog.owns(single["@"])
                for part in catalog.expanded(Annotations([single])) if is_custom else [single]:
                    _apply(constraints, part)
                if is_custom:
                    constraints.custom.append(single["@"])
    return constraints


def _apply(constraints: Constraints, annotation: Annotation) -> None:
    name = simple_name(annotation["@"])
    if ".validation." not in annotation["@"] and ".validator." not in annotation["@"] or "message" not in annotation:
        return
    if name in ("NotNull", "NotEmpty", "NotBlank"):
        constraints.required_count += 1
        constraints.required = name if constraints.required in ("", "NotNull") else constraints.required
    elif name in ("Size", "Length"):
        constraints.min_size = annotation["min"]
        constraints.max_size = annotation["max"] if annotation["max"] < 2**31 - 1 else None
    elif name in ("Min", "DecimalMin"):
        constraints.raise_low(float(annotation["value"]), not annotation.get("inclusive", True))
    elif name in ("Max", "DecimalMax"):
        constraints.lower_high(float(annotation["value"]), not annotation.get("inclusive", True))
    elif name == "Range":
        constraints.raise_low(annotation["min"], False)
        if annotation["max"] < 2**62:
            constraints.lower_high(annotation["max"], False)
    elif name in _SIGNS:
        low, high = _SIGNS[name]
        if low is not None:
            constraints.raise_low(0, bool(low))
        else:
            constraints.lower_high(0, bool(high))
    elif name == "Digits":
        constraints.integer_digits = annotation["integer"]
    elif name == "Pattern":
        constraints.patterns.append(
            ("(?i)" if "CASE_INSENSITIVE" in annotation["flags"] else "") + annotation["regexp"]
        )
    elif name in _FORMATS:
        constraints.text_format = name
    elif name.startswith(("Past", "Future")):
        constraints.time = name.removesuffix("OrPresent")
    elif name in ("AssertTrue", "AssertFalse"):
        constraints.truth = name == "AssertTrue"
    elif name == "Null":
        constraints.must_be_null = True
