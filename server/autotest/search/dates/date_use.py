"""What an endpoint's compiled code does with dates, and so what "now" is in its tests."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, time, timedelta

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Code, Instruction, InstructionKind, Variable
from autotest.search.dates.moment import Moment, monday_of
from autotest.spring.clocks import USUAL_NOW, uses_clock
from autotest.spring.reach import Reach

CLOCK_PATTERN = "yyyy-MM-dd'T'HH:mm:ssX"

_DATE_CLASSES = ("java.time.", "java.util.Date", "java.util.Calendar", "java.util.GregorianCalendar", "java.sql.")
_COMPARING = frozenset(
    {"isBefore", "isAfter", "isEqual", "before", "after", "compareTo", "equals", "between", "until", "datesUntil"}
    | {"getTime", "getTimeInMillis", "toEpochMilli", "toEpochDay", "getEpochSecond", "getYear"}
)
_READS_SYSTEM_TIME = (
    "java.lang.System.currentTimeMillis(",
    "java.util.Date.<init>()",
    "java.util.Calendar.getInstance(",
    "java.util.GregorianCalendar.<init>()",
    "java.time.Clock.system",
)
_TIME_CONSTRAINTS = ("Future", "FutureOrPresent", "Past", "PastOrPresent")
_WEDNESDAY = timedelta(2)  # after Monday


@dataclass(frozen=True, slots=True, kw_only=True)
class DateUse:
    """It is known for the endpoint as a whole, since nothing tracks which date goes into which comparison."""

    today: date = field(default_factory=date.today)  # in the worker
    compares: bool = False  # dates with each other, or with now
    reads_weekday: bool = False
    reads_system_time: bool = False
    has_clock: bool = False  # it reads an injected `Clock`, which the tests set
    has_time_constraint: bool = False  # bean validation compares an input with the system's time

    @property
    def compares_with_now(self) -> bool:
        return self.compares and (self.reads_system_time or self.has_clock)

    @property
    def is_now_fixed(self) -> bool:
        """A clock is set to a fixed moment, unless the same dates must also suit the system's time."""
        return self.has_clock and not self.has_time_constraint and not (self.compares and self.reads_system_time)

    def now(self, pattern: str, at: time) -> Moment:
        """The day from which the endpoint's other dates count. Where weekdays matter, it is this week's Wednesday."""
        is_compared = self.compares or self.has_clock
        if self.is_now_fixed:
            return Moment(USUAL_NOW.date(), at, pattern, None, self.reads_weekday, is_compared)
        day = monday_of(self.today) + _WEDNESDAY if self.reads_weekday else self.today
        return Moment(day, at, pattern, self.today, self.reads_weekday, is_compared)


def read_date_use(
    catalog: Catalog,
    reach: Reach,
    web_reach: Reach,
    parameters: Iterable[Variable],
    *,
    today: date,
    can_set_clock: bool,
) -> DateUse:
    """Of the code before the handler, only validators count: a filter's dates, as in a token, are not the inputs'."""
    inputs = list(_with_fields(catalog, parameters))
    validators = [code for code in web_reach.methods if _validates(catalog, code, inputs)]
    code = [*reach.methods, *Reach(catalog, validators, lambda _: False).methods]
    instructions = [each for method in code for each in method.instructions]
    calls = [each for each in instructions if each.kind in (InstructionKind.CALL, InstructionKind.STATIC_CALL)]
    reads_clock = any(map(uses_clock, calls))
    return DateUse(
        today=today,
        compares=any(call.owner.startswith(_DATE_CLASSES) and call.name in _COMPARING for call in calls),
        reads_weekday=any(map(_reads_weekday, instructions)),
        reads_system_time=any(map(_reads_system_time, calls)) or (reads_clock and not can_set_clock),
        has_clock=reads_clock and can_set_clock,
        has_time_constraint=any(
            each.annotations.joined(each.element_annotations).has(*_TIME_CONSTRAINTS) for each in inputs
        ),
    )


def _reads_system_time(call: Instruction) -> bool:
    if call.owner.startswith("java.time.") and call.name == "now":
        return not uses_clock(call)
    return f"{call.owner}.{call.name}{call.descriptor}".startswith(_READS_SYSTEM_TIME)


def _reads_weekday(instruction: Instruction) -> bool:
    if instruction.owner == "java.util.Calendar":
        return instruction.name == "get"  # its field is a number, which the compiled code does not tell from others
    return instruction.owner == "java.time.DayOfWeek" or instruction.name in ("getDayOfWeek", "DAY_OF_WEEK")


def _validates(catalog: Catalog, code: Code, inputs: list[Variable]) -> bool:
    """Whether it is the check of a constraint of the project's own, on one of the inputs or on an input's class."""
    info = catalog.find(code.owner) if code.name == "isValid" else None
    for supertype in info.supertypes.values() if info else ():
        if supertype.simple_name == "ConstraintValidator":
            constraint = supertype.argument(0).simple_name
            classes = [catalog.find(each.type.name) for each in inputs if catalog.owns(each.type.name)]
            return any(each.annotations.has(constraint) for each in (*inputs, *classes) if each)
    return False


def _with_fields(catalog: Catalog, parameters: Iterable[Variable]) -> Iterator[Variable]:
    """The parameters, and the fields of the project's classes inside them, however deep."""
    pending = list(parameters)
    seen = set()
    while pending:
        variable = pending.pop()
        yield variable
        for part in variable.type.parts():
            if catalog.owns(part.name) and part.name not in seen and (info := catalog.find(part.name)):
                seen.add(part.name)
                pending += info.fields
