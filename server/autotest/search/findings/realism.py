"""Tells the failures that a real client and real collaborators can cause from those that only our tests can."""

from collections.abc import Iterable

from autotest.jvm.protocol import CallKey, Snapshot, walk_snapshots
from autotest.jvm.thrown import StopKind
from autotest.libraries import known
from autotest.search.core.artefacts import denies_a_row, fails_on_what_it_saved, refuses_stored_value
from autotest.search.core.case import NOTHING_FOUND, Option, Shape, Slot
from autotest.search.core.differences import changes
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import CLIENT_ERRORS, Trial, TrialOutcome
from autotest.search.findings.mappings import is_mapped_wrongly
from autotest.search.inputs.kinds import TIME_KINDS, ValueKind
from autotest.search.name_guesses import executes

_WORKER_PACKAGE = "autotest."
_MARKER = 4711  # a value that no example and no mock uses, so that it can be followed from a request to a call
_LONGEST_CALLER_PATH = 2  # the caller, its role or its name; a longer path leads into a principal that we made up
_COLLECTIONS = ("List", "Set", "Collection", "Iterable")


def is_realistic_failure(runner: CaseRunner, trial: Trial, usual: Trial | None) -> bool:
    """Whether the running application could fail as this shrunk trial does."""
    if is_mapped_wrongly(runner, trial):
        return True
    if usual is None or not usual.is_success:
        # With nothing to compare it to, a crash may well be the fault of our own made-up values.
        return trial.outcome is TrialOutcome.RAISED and not trial.calls and not trial.case
    changed = changes(runner, trial, usual.case)
    if trial.stopped_by is not StopKind.HANG and (_is_caused_by_test(trial) or _is_in_background(runner, trial)):
        return False
    if refuses_stored_value(runner, trial, usual) or denies_a_row(runner, trial, usual):
        return False
    if fails_on_what_it_saved(runner, trial) and any(slot.origin == "answer" for slot, _ in changed):
        return False
    if not changed or not all(_can_happen(runner, trial, slot, option) for slot, option in changed):
        return False
    return not _is_caused_by_empty_relation(runner, trial)


def _is_caused_by_empty_relation(runner: CaseRunner, trial: Trial) -> bool:
    """A factory leaves a relation null where it would lead back to its owner. A stored row has it."""
    if not trial.causes or not trial.causes[-1].is_a("NullPointerException"):
        return False
    filled = trial.case
    for slot in runner.slots(trial):
        is_relation = slot.origin == "answer" and slot.kind not in TIME_KINDS
        if is_relation and slot.default is Shape.NULL and slot.options and slot.path not in trial.case:
            filled = filled.changed(slot, slot.options[0].value)
    return filled != trial.case and runner.attempt(filled).causes[-1:] != trial.causes[-1:]


def _is_caused_by_test(trial: Trial) -> bool:
    """Whether a mock, our stock caller or something that the test context lacks is behind the crash."""
    if _overflows_stack(trial):
        return False  # that happens in whichever frame comes last
    for thrown in trial.causes:
        is_stock_caller = thrown.is_a("ClassCastException") and "org.springframework.security" in str(thrown)
        is_thrown_by_mock = any(frame.class_name.startswith(_WORKER_PACKAGE) for frame in thrown.frames)
        if is_stock_caller or is_thrown_by_mock or thrown.is_a("MockitoException"):
            return True
    if not trial.causes or not trial.causes[-1].frames or trial.causes[0].is_a(*CLIENT_ERRORS):
        return False
    origin = trial.causes[-1].frames[0]
    return origin.class_name.startswith(known.INFRASTRUCTURE_PACKAGES)


def _overflows_stack(trial: Trial) -> bool:
    return any(each.is_a("StackOverflowError") for each in trial.causes)


def _is_in_background(runner: CaseRunner, trial: Trial) -> bool:
    """A test runs an `@Async` method or an executor's work at once. In the application, no client sees it fail."""
    catalog = runner.context.catalog
    calls = [runner.answers.answer(key).call for key in trial.calls]
    if any(executes(call.mock_type.simple_name, call.method.name) for call in calls):
        return True
    frames = [frame for thrown in trial.causes for frame in thrown.frames if catalog.owns(frame.class_name)]
    for frame in frames:
        info = catalog.find(frame.class_name)
        methods = info.methods_named(frame.method) if info else ()
        if any(method.annotations.has("Async") and method.returns.name == "void" for method in methods):
            return True
    return False


def _can_happen(runner: CaseRunner, trial: Trial, slot: Slot, option: Option) -> bool:
    """Whether the slot can have this value outside a test."""
    # A mock says that a write changed a row even where the real one could have found none. So after a write, neither
    # a missing id nor a look-up that finds nothing shows a bug.
    writes = [index for index, key in enumerate(trial.calls) if runner.answers.answer(key).call.is_write]
    if slot.origin == "request":
        return not (writes and option.value is Shape.ABSENT and slot.is_identifier)
    if slot.origin == "clock":
        return True  # each day comes
    if option.value is Shape.UNSTUBBED:
        return False  # no real collaborator answers as an unstubbed mock does
    root = slot.path[0]
    if writes and option.value is Shape.NULL and root in trial.calls[writes[0] + 1 :]:
        return False

    is_invented_text = slot.kind == ValueKind.TEXT and option not in slot.options
    if not option.is_realistic or (is_invented_text and trial.outcome is TrialOutcome.CRASH):
        return False
    if slot.origin == "caller":
        return len(slot.path) <= _LONGEST_CALLER_PATH
    if not isinstance(root, CallKey) or root not in trial.calls:
        return False
    if len(slot.path) > 1:
        return _can_be_stored(trial, slot, option)
    return _can_be_answered(runner, trial, root, option)


def _can_be_stored(trial: Trial, slot: Slot, option: Option) -> bool:
    """For a part of a mock's answer: any constant of an enum, either truth and an empty list can be in real data."""
    if trial.outcome is TrialOutcome.RAISED:
        return True  # the code checks for this value, so it expects it
    if slot.is_list and _overflows_stack(trial):
        return True  # its entries lead back to their owner, as stored ones do
    return slot.kind in (ValueKind.ENUM, ValueKind.BOOLEAN) or (slot.is_list and option.value is Shape.EMPTY)


def _can_be_answered(runner: CaseRunner, trial: Trial, key: CallKey, option: Option) -> bool:
    """For a mock's whole answer."""
    call = runner.answers.answer(key).call
    if call.reads_a_table and option.value in NOTHING_FOUND:
        # A row that another row points to can be relied on. A whole table can be empty.
        lists_everything = not call.method.parameters and call.returns.simple_name in _COLLECTIONS
        return _client_chooses_argument(runner, trial, key) or lists_everything
    return trial.outcome is TrialOutcome.RAISED and not call.is_write


def _client_chooses_argument(runner: CaseRunner, trial: Trial, key: CallKey) -> bool:
    """Sends a marker in each id and text of the request in turn, and sees whether the call receives it."""
    for slot in runner.request.slots(trial.case):
        value = trial.case.value_of(slot)
        if slot.origin != "request" or type(value) not in (int, str):
            continue
        if not slot.is_identifier and slot.kind != ValueKind.TEXT:
            continue
        if not runner.budget.allows():
            break
        marker = _marker_like(value)
        probe = runner.run(trial.case.changed(slot, marker), in_detail=True)
        for called, arguments in zip(probe.calls, probe.observation.arguments, strict=False):
            if called == key and _holds(arguments, str(marker)):
                return True
    return False


def _marker_like(value: object) -> int | str:
    """A recognisable value that is as likely to be valid as this one."""
    if isinstance(value, int):
        return _MARKER
    return str(_MARKER) if str(value).isdigit() else f"{value}z"


def _holds(arguments: Iterable[Snapshot | None], marker: str) -> bool:
    """Whether the marker is a value or a map's key anywhere in the arguments, or is quoted in a text, as in SQL."""
    for snapshot in filter(None, walk_snapshots(arguments)):
        if snapshot.text == marker or marker in (snapshot.entries or ()) or f"'{marker}'" in (snapshot.text or ""):
            return True
    return False
