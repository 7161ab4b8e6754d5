"""The bugs that only a real database and real callers show, beside the crashes that any search finds."""

import re
from collections.abc import Iterable, Iterator, Sequence

from autotest.jvm.protocol import CallKey
from autotest.model.expressions import integer
from autotest.model.results import FindingKind
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.core.case import Case, Shape, Slot, Throws, Value
from autotest.search.core.differences import changes
from autotest.search.core.selection import Selector
from autotest.search.core.trial import Trial, TrialOutcome
from autotest.search.findings.bug import Bug, answered_differently, handler_frame
from autotest.search.findings.crashes import crashes_and_hangs
from autotest.search.findings.exposure import exposed_hash
from autotest.search.findings.invalid_input import accepted_violation
from autotest.search.flows import names
from autotest.search.flows.access import ANONYMOUS, ANOTHER_USER, OWNER, AccessCases
from autotest.search.flows.people import is_role_input, role_spellings
from autotest.search.flows.runner import FlowRunner, FlowTrial
from autotest.search.flows.set_ups import carried_inputs
from autotest.search.flows.stray_requests import with_other_mistakes
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.search.mocks.exceptions import ANY_FAILURE
from autotest.search.name_guesses import is_meant_to_be_open, role_rank

_SHORTEST_HASH = 20
_NOTHING_STORED = Check(CheckKind.NOTHING_STORED)


def server_errors(runner: FlowRunner, usual: Trial | None) -> Iterator[Bug]:
    """Every state is real here, so only an answer that a mock made up can make a crash unrealistic."""

    def is_realistic(trial: Trial) -> bool:
        answers = [option for slot, option in changes(runner, trial, Case()) if slot.origin == "answer"]
        return all(option.is_realistic and not isinstance(option.value, Throws) for option in answers)

    return (with_other_mistakes(runner, bug) for bug in crashes_and_hangs(runner, usual, is_realistic))


def stored_invalid_input(runner: FlowRunner, selector: Selector) -> Iterator[Bug]:
    """A request that breaks a constraint, and stores something all the same."""
    for slot, option, trial in selector.accepted_violations:
        is_partial_update = option.value is Shape.ABSENT and runner.handler.verb != "POST"
        stored = [value for each in runner.attempt(trial.case).changes for value in (each.after or {}).values()]
        is_stored = bool(stored) and (isinstance(option.value, Shape) or _is_among(str(option.value), stored))
        if is_stored and not is_partial_update and slot.path[0] in (Place.BODY, Place.FORM, Place.PART):
            yield accepted_violation(runner, slot, option, trial)
            return


def unchecked_nested_input(runner: FlowRunner) -> Iterator[Bug]:
    """The body is validated, but an object inside it is not, for lack of `@Valid` on its field."""
    if not any(each.annotations.has("Valid", "Validated") for each in runner.handler.parameters):
        return
    for slot in runner.request_slots(Case()):
        is_nested = slot.path[0] == Place.BODY and len(slot.path) > 2
        for option in slot.options if is_nested else ():
            if not option.violates or option.is_enforced or option.value is Shape.ABSENT:
                continue
            trial = runner.attempt(Case().changed(slot, option.value))
            if trial.has_entered and trial.outcome in (TrialOutcome.SUCCESS, TrialOutcome.CRASH):
                message = (
                    f"The request gets through although {slot.describe(option.value)}, which breaks its "
                    f"{option.violates} constraint: the field {slot.path[1]} lacks @Valid."
                )
                refused = Check(CheckKind.STATUS, expected=integer(400))
                yield _bug(runner, "invalid-input-accepted", str(Place.BODY), message, trial, refused)
                return


def client_failures(runner: FlowRunner) -> Iterator[tuple[Slot, Throws, FlowTrial]]:
    """The usual write with each outbound call failing in turn."""
    usual = runner.attempt(Case())
    for slot in runner.slots(usual) if usual.changes else ():
        if len(slot.path) == 1 and isinstance(slot.path[0], CallKey) and slot.path[0] in usual.calls_in_handler:
            failure = next((each.value for each in slot.options if isinstance(each.value, Throws)), Throws(ANY_FAILURE))
            yield slot, failure, runner.attempt(Case().changed(slot, failure))


def half_writes(runner: FlowRunner) -> Iterator[Bug]:
    """A request that fails, and leaves some but not all of what it stores when it succeeds."""
    whole = {(each.table, each.before is None) for each in runner.attempt(Case()).changes}
    related = set(runner.links.related)
    for trial in sorted(map(runner.attempt, list(runner.tried)), key=lambda each: len(each.case)):
        left = {(each.table, each.before is None) for each in trial.changes}
        if trial.thrown and not trial.stopped_by and left < whole and any(table in related for table, _ in left):
            tables = ", ".join(sorted({table for table, _ in left}))
            message = f"The request fails half-way with {trial.thrown}, and its changes to {tables} stay stored."
            yield _bug(runner, "server-error", "half a write", message, trial, _NOTHING_STORED)
            return


def password_hashes(runner: FlowRunner, trials: Sequence[FlowTrial]) -> Iterator[Bug]:
    for trial in trials:
        rows = [made.row for made in trial.prepared.made.values()] if trial.prepared else []
        rows += [each.after or {} for each in trial.changes]
        passwords = [value or "" for row in rows for column, value in row.items() if names.is_password(column)]
        if bug := exposed_hash(runner, trial, [each for each in passwords if len(each) >= _SHORTEST_HASH]):
            yield bug
            return


def chosen_roles(runner: FlowRunner) -> Iterator[Bug]:
    """A stranger or an ordinary user asks for the highest role, and gets it."""
    world = runner.world
    caller = runner.caller_of(Case())
    accounts = {each.table for each in world.people}
    real = [each.person.role for each in world.people if each.person and not each.person.is_ordinary]
    if not real or (caller and caller.person and not caller.person.is_ordinary):
        return
    usual = runner.attempt(Case())
    if not any(each.table in accounts for each in usual.changes):
        return
    role = max(real, key=role_rank)
    grant = world.grants.get(role)
    for slot in filter(is_role_input, runner.request_slots(Case())) if grant else ():
        assert grant is not None
        values: list[Value] = [*role_spellings(role)]
        if slot.kind is ValueKind.INTEGER:
            values = [int(grant.stored)] if grant.stored.isdecimal() else []
        for value in values:
            trial = runner.attempt(Case().changed(slot, value))
            if trial.is_success and grant.is_stored_by(trial.changes) and not grant.is_stored_by(usual.changes):
                named = role.removeprefix("role ")  # as a role that is only a number is called
                message = f"{'An ordinary user' if caller else 'Anyone'} can choose the role {named}, as {slot.label}."
                yield _bug(runner, "missing-authorization", "chosen role", message, trial, answered_differently(trial))
                return


def other_users_data(access: AccessCases, siblings: Iterable[AccessCases]) -> Iterator[Bug]:
    """Another user gets at the owner's row, while an endpoint beside this one keeps them out."""
    runner = access.runner
    visit, owner = access.visit_of(ANOTHER_USER), access.visit_of(OWNER)
    if not visit or not owner or not visit.trial.is_success or not owner.trial.is_success:
        return
    tables = {row.table for row in access.owned}
    is_reading = not runner.handler.is_changing
    checking = [
        other.runner.endpoint
        for other in siblings
        if _keeps_others_out(other) and (not is_reading or not other.runner.handler.is_changing)
        if tables & {row.table for row in other.owned} or other.runner.endpoint.controller == runner.endpoint.controller
    ]
    anonymous = access.visit_of(ANONYMOUS)
    is_public = is_reading and anonymous is not None and anonymous.trial.is_success
    what = _reach_of(runner, access, visit.trial)
    if checking and what and not is_public:
        message = f"A user can {what}, although {checking[0].label} checks who the owner is."
        yield _bug(
            runner, "missing-authorization", "ownership", message, visit.trial, answered_differently(visit.trial)
        )


def open_writes(access: AccessCases, siblings: Iterable[AccessCases]) -> Iterator[Bug]:
    """A stranger changes rows, while all of the controller's other writes turn them away."""
    runner = access.runner
    visit = access.visit_of(ANONYMOUS)
    if not visit or not visit.trial.is_success or not visit.trial.changes or not runner.handler.is_changing:
        return
    others = [
        other.visit_of(ANONYMOUS)
        for other in siblings
        if other.runner.handler.is_changing and other.runner.endpoint.controller == runner.endpoint.controller
    ]
    is_meant = is_meant_to_be_open(runner.endpoint.path) or any(
        each.table == person.table
        for each in visit.trial.changes
        if each.before is None
        for person in runner.world.people
    )
    if others and not is_meant and all(each and not each.trial.has_entered for each in others):
        message = "Anyone can change data here without signing in, while the controller's other writes need a caller."
        yield _bug(runner, "missing-authorization", "", message, visit.trial, answered_differently(visit.trial))


def _keeps_others_out(access: AccessCases) -> bool:
    owner = access.visit_of(OWNER)
    refusals = [each for each in access.visits if each.caller == ANOTHER_USER and not each.trial.is_success]
    return bool(owner and owner.trial.is_success and any(each.trial.is_usable for each in refusals))


def _reach_of(runner: FlowRunner, access: AccessCases, trial: FlowTrial) -> str:
    """What another user's request did with the owner's rows, in words. Empty if that is harmless."""
    assert trial.prepared is not None
    tables = runner.world.tables
    named = {each.source for each in carried_inputs(runner.whole(trial.case)).values()}
    for row in access.owned:
        key = trial.prepared.made[row.name].key if row.name in trial.prepared.made else None
        noun = tables.noun(row.table) if row.table and not row.person else "account"
        if not runner.handler.is_changing and key and key in (trial.response.body or ""):
            return f"read another user's {noun}"
        for change in trial.changes if key else ():
            before, after = change.before or {}, change.after or {}
            is_own_row = change.table == row.table and tables.key_of(change.table, before) == key
            if is_own_row and any(after.get(each) != before[each] and not names.is_counter(each) for each in before):
                return f"{'change' if after else 'delete'} another user's {noun}"
            caller = runner.caller_of(trial.case)
            own_key = trial.prepared.made[caller.name].key if caller else None
            if (
                row.person
                and row.name in named
                and not before
                and key in after.values()
                and own_key not in after.values()
            ):
                return f"store a {tables.noun(change.table)} in another user's name"
    return ""


def _is_among(sent: str, stored: Sequence[str | None]) -> bool:
    def as_number(text: str | None) -> float | None:
        return float(text) if text and re.fullmatch(r"-?\d+(\.\d+)?", text) else None

    return sent in stored or (as_number(sent) is not None and as_number(sent) in map(as_number, stored))


def _bug(runner: FlowRunner, kind: FindingKind, what: str, message: str, trial: Trial, expectation: Check) -> Bug:
    method = runner.handler.method
    return Bug(kind, f"{method.owner}.{method.name} {what}".strip(), handler_frame(runner), message, trial, expectation)
