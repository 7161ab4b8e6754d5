"""An injected `java.time.Clock`. The tests put a mock in its place, and set the moment that it shows."""

from collections.abc import Iterable
from datetime import datetime

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Instruction, InstructionKind
from autotest.model.expressions import Expression, Helper, Member, Static
from autotest.spring.reach import Reach, code_with_inherited

CLOCK = "java.time.Clock"
USUAL_NOW = datetime(2031, 3, 12, 10)  # a Wednesday morning in the middle of a month, when few rules apply
USUAL_NOW_TEXT = f"{USUAL_NOW.isoformat()}Z"

_START_UP_ANNOTATIONS = ("PostConstruct", "Bean", "Autowired", "EventListener")
_START_UP_METHODS = ("<init>", "afterPropertiesSet")


def given_now(field: str, now: Expression) -> Expression:
    """The statement that makes the mock in this field of the test show a moment, which is given as text."""
    arguments = (Member(field), now)
    return Helper("givenNow", arguments, Static("autotest.worker.FixedClock", "givenNow", arguments))


def uses_clock(call: Instruction) -> bool:
    """Whether the call reads a clock, as `clock.instant()` and `LocalDate.now(clock)` do."""
    if call.owner == CLOCK:
        return call.kind is InstructionKind.CALL
    return call.name == "now" and "Ljava/time/Clock;" in call.descriptor


def reads_clock_at_start(catalog: Catalog, beans: Iterable[str]) -> bool:
    """Whether one of the beans reads a clock while the context starts, which is before a test can stub a mock."""
    roots = []
    for name in beans:
        info = catalog.find(name)
        marked = [each.name for each in (info.methods if info else ()) if each.annotations.has(*_START_UP_ANNOTATIONS)]
        roots += [code for code in code_with_inherited(catalog, name) if code.name in (*_START_UP_METHODS, *marked)]
    calls = Reach(catalog, roots, lambda _: False).instructions(InstructionKind.CALL, InstructionKind.STATIC_CALL)
    return any(map(uses_clock, calls))
