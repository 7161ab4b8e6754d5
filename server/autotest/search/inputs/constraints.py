"""Bean Validation constraints: a value that meets them all, and values that break one each."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from autotest.search.core.case import Option, Shape
from autotest.search.example_ids import UUID
from autotest.search.examples import PASSWORD
from autotest.search.inputs.patterns import matches, matching_text

# A valid text for each constraint that asks for a format.
FORMAT_EXAMPLES = {
    "Email": "alice@example.com",
    "URL": "https://example.com/new",
    "UUID": UUID,
    "ISBN": "9780134685991",
    "CreditCardNumber": "4111111111111111",
}
# Readable texts that patterns often ask for. They are tried before one is made from the pattern itself.
_LIKELY_PASSWORDS = (PASSWORD, "Secret123", "S3cret@pass", "S3cret!pass")  # many patterns list the allowed symbols
_LIKELY_TEXTS = (*_LIKELY_PASSWORDS, "alice", "Maple", "13812345678", "+16085551023", "A100", "2020-01-15")
_NUMBER_IN_TEXT = 5  # for a text with a numeric constraint, before it is moved into range
# A test that sends more than these, to break a limit, would be unreadable.
_LONGEST_TEXT = 5000
_LONGEST_LIST = 20
# Of an e-mail address: before the @, and between two dots after it.
_LONGEST_NAME = 64
_LONGEST_LABEL = 63
_ADDRESS = re.compile(rf"[a-z0-9]{{1,{_LONGEST_NAME}}}@(?=.{{1,255}}$)([a-z0-9]{{1,{_LONGEST_LABEL}}}\.)+[a-z]{{2,9}}")
_MOST_DIGITS = 15  # a float holds no more of them exactly


@dataclass(slots=True)
class Constraints:
    """All the constraints on one value, joined."""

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
    text_format: str = ""  # a key of `FORMAT_EXAMPLES`
    time: str = ""  # Past or Future
    truth: bool | None = None  # what @AssertTrue or @AssertFalse asks for
    custom: list[str] = field(default_factory=list)  # the project's own constraints
    likely_patterns: list[str] = field(default_factory=list)  # that their validators hold
    count: int = 0  # of all annotations
    required_count: int = 0  # of those that refuse null

    def raise_low(self, low: float, is_excluded: bool) -> None:
        """Adds a lower bound, unless a tighter one holds already."""
        if self.low is None or (low, is_excluded) > (self.low, self.is_low_excluded):
            self.low = low
            self.is_low_excluded = is_excluded

    def lower_high(self, high: float, is_excluded: bool) -> None:
        """Adds an upper bound, unless a tighter one holds already."""
        if self.high is None or (high, not is_excluded) < (self.high, not self.is_high_excluded):
            self.high = high
            self.is_high_excluded = is_excluded

    def fit_text(self, text: str) -> str:
        """The text if it is valid, or else a valid one, as far as one can be found."""
        text = FORMAT_EXAMPLES.get(self.text_format, text)
        if self.integer_digits is not None or self._has_bounds:
            if text.isdigit():
                text = text[: self.integer_digits]
            else:
                text = str(self.fit_number(_NUMBER_IN_TEXT, is_whole=True))
        for candidate in self._candidate_texts(text):
            if not self.patterns and not self.text_format and " " in candidate and len(candidate) < self.min_size:
                candidate = ". ".join(
                    [candidate] * math.ceil((self.min_size + 2) / (len(candidate) + 2))
                )  # whole words
            longest = self.max_size or len(candidate)
            if " " in candidate[self.min_size : longest + 1] and len(candidate) > longest:
                candidate = candidate[: longest + 1].rpartition(" ")[0]  # no word is cut short
            sized = resized(candidate, max(self.min_size, min(len(candidate), longest)))
            if all(matches(pattern, sized) is not False for pattern in self.patterns):
                return sized
        return text

    def fit_number(self, number: float, is_whole: bool) -> float:
        """The valid number that is nearest to the given one."""
        low, high = self._valid_range(is_whole)
        return min(max(number, low), high)

    def broken_texts(self, valid: str) -> Iterator[Option]:
        """For each constraint, a text near the valid one that breaks it."""
        blank = " " * max(1, self.min_size)
        # A weaker constraint would refuse the empty text too. But if another refuses the blanks, they prove nothing.
        if self.required == "NotBlank" and self._possible_violations(blank) == 1:
            yield Option(blank, "is blank", violates=self.required)
        if self._refuses_empty:
            yield Option("", "is empty", violates=self.required)
        if self.min_size > 1 or (self.min_size and not self._refuses_empty):
            yield Option(valid[: self.min_size - 1], "is too short", violates="Size")
        if self.max_size is not None and self.max_size < _LONGEST_TEXT:
            yield Option(self._lengthened(valid, self.max_size + 1), "is too long", violates="Size")
        if self.text_format:
            malformed = f"not-{self.text_format.lower()}".ljust(self.min_size, "x")[: self.max_size]
            yield Option(malformed, "is malformed", violates=self.text_format)
        for pattern in self.patterns:
            starts = (valid[:length] for length in range(len(valid) - 1, 0, -1))  # a pattern may set a least length
            near_misses = (valid[:-1] + "!", "!" + valid[1:], "1" + valid[1:], *starts, " ")
            if miss := next((text for text in near_misses if matches(pattern, text) is False), None):
                yield Option(miss, "is malformed", violates="Pattern")
        if self.integer_digits is not None:
            yield Option("many", "is not a number", violates="Digits")

    def broken_numbers(self, is_whole: bool) -> Iterator[Option]:
        """The numbers just outside the valid range."""
        number = int if is_whole else float
        if self.low is not None:
            too_small = self.low if self.is_low_excluded else self.low - 1
            yield Option(number(too_small), "is too small", violates="Min")
        if self.high is not None:
            too_large = self.high if self.is_high_excluded else self.high + 1
            yield Option(number(too_large), "is too large", violates="Max")
        elif self.integer_digits is not None and self.integer_digits < _MOST_DIGITS:
            yield Option(number(10**self.integer_digits), "has too many digits", violates="Digits")

    def broken_lists(self) -> Iterator[Option]:
        """The shapes of a list that are too short or too long."""
        if self.min_size or self.required == "NotEmpty":
            yield Option(Shape.EMPTY, "is empty", violates="Size")
        if self.max_size is not None and self.max_size <= _LONGEST_LIST:
            yield Option(Shape.TOO_MANY, "has too many entries", violates="Size")

    def is_sole_violation(self, option: Option) -> bool:
        """Whether the option is known to break just one constraint. Only then is its error message always the same."""
        if not option.violates:
            return False
        if self.count == 1:
            return True
        if self.custom or self.required_count > 1 or self.integer_digits is not None:
            return False
        if isinstance(option.value, str):
            return self._possible_violations(option.value) == 1
        breaks_both = option.value is Shape.EMPTY and self.min_size and self.required == "NotEmpty"
        return not breaks_both

    @property
    def _refuses_empty(self) -> bool:
        return self.required in ("NotBlank", "NotEmpty")

    @property
    def _has_bounds(self) -> bool:
        return self.low is not None or self.high is not None

    def _lengthened(self, valid: str, length: int) -> str:
        """A text of this length that breaks as few other constraints as can be, or its test would pass without Size."""
        start = valid if self.patterns or self.text_format else "a"
        candidates = [start + start[-1:] * (length - len(start))]
        if "@" in start:  # neither the name nor a part of the domain may be long
            candidates.insert(0, _long_address(start, length))
        candidates += [start[:1] * (length - len(start)) + start, resized(start, length)]
        return min((each for each in candidates if len(each) == length), key=self._possible_violations, default=start)

    def _candidate_texts(self, preferred: str) -> list[str]:
        if not self.patterns:
            return [preferred]
        generated = (matching_text(pattern, max(1, self.min_size)) for pattern in self.patterns)
        return [preferred, *_LIKELY_TEXTS, *filter(None, generated)]

    def _possible_violations(self, text: str) -> int:
        """How many constraints the text may break. One that we cannot check counts as broken."""
        may_break = [matches(pattern, text) is not True for pattern in self.patterns]
        may_break.append(self._refuses_empty and not (text.strip() if self.required == "NotBlank" else text))
        may_break.append(not self.min_size <= len(text) <= (self.max_size or len(text)))
        is_well_formed = not text or (self.text_format == "Email" and _ADDRESS.fullmatch(text))
        may_break.append(bool(self.text_format and not is_well_formed) or self._has_bounds)
        return sum(may_break)

    def _valid_range(self, is_whole: bool) -> tuple[float, float]:
        """The least and the greatest valid number."""
        width = math.inf if self.low is None or self.high is None else self.high - self.low
        step = 1 if is_whole else min(0.5, width / 2)  # how far to stay from an excluded bound
        low = -math.inf
        high = math.inf
        if self.low is not None:
            low = self.low + step * self.is_low_excluded
            low = math.ceil(low) if is_whole else low
        if self.high is not None:
            high = self.high - step * self.is_high_excluded
        if self.integer_digits is not None:
            high = min(high, 10**self.integer_digits - 1)
        return low, high


def _long_address(valid: str, length: int) -> str:
    domain = valid.rpartition("@")[2]
    name = "a" * min(_LONGEST_NAME, length - len(domain) - 1)
    missing = length - len(f"{name}@{domain}")
    if missing == 1:  # a part of the domain takes a letter and a dot
        name, missing = name[1:], 2
    while missing > 0:
        size = missing if missing <= _LONGEST_LABEL + 1 else min(_LONGEST_LABEL + 1, missing - 2)
        domain, missing = f"{'b' * (size - 1)}.{domain}", missing - size
    return f"{name}@{domain}"


def resized(text: str, length: int) -> str:
    """Cuts or repeats the text to the length. Several words are repeated as sentences."""
    if not text:
        return "a" * length
    if " " in text.strip() and length > len(text):
        sentences = (f"{text}. " * length)[:length]
        return re.sub(" $", ".", sentences)
    return (text * (length // len(text) + 1))[:length]
