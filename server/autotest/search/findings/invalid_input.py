"""Finds requests that succeed although they break a declared constraint."""

from autotest.jvm.protocol import walk_snapshots
from autotest.search.core.case import Option, Shape, Slot, last_name
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Selector
from autotest.search.core.trial import Trial
from autotest.search.findings.bug import Bug, answered_differently, handler_frame
from autotest.search.inputs.constraint_annotations import DEFAULT_GROUP, read_constraints
from autotest.search.inputs.kinds import Place

_BOUND_OBJECTS = (Place.BODY, Place.FORM, Place.PART)  # the parts of a request that are bound to an object


def accepted_invalid_input(runner: CaseRunner, selector: Selector) -> Bug | None:
    """The first accepted violation that matters. One is enough, since the same fix usually mends the others."""
    if selector.usual is None or not selector.usual.is_success:
        return None
    for slot, option, trial in selector.accepted_violations:
        if runner.writes(selector.usual) and not runner.writes(trial):
            continue  # the code has checked it by hand
        if (
            runner.budget.allows()
            and _matters(runner, slot, option, trial)
            and not _is_refused_on_save(runner, slot, trial)
        ):
            return accepted_violation(runner, slot, option, trial)
    return None


def accepted_violation(runner: CaseRunner, slot: Slot, option: Option, trial: Trial) -> Bug:
    """The bug that the trial succeeds although this option breaks a constraint."""
    method = runner.handler.method
    violation = f"{slot.describe(option.value)}, which breaks its {option.violates} constraint"
    why = _why_unheeded(runner) if option.is_enforced else why_unchecked(runner, slot)
    return Bug(
        kind="invalid-input-accepted",
        cause=f"{method.owner}.{method.name} {slot.path[0]}",
        frame=handler_frame(runner),
        message=f"The request is accepted although {violation}: {why}.",
        trial=trial,
        expectation=answered_differently(trial),
    )


def _why_unheeded(runner: CaseRunner) -> str:
    if runner.context.catalog.find("org.hibernate.validator.HibernateValidator") is None:
        return "there is no validator, since the build lacks spring-boot-starter-validation"
    return "nothing acts on the result"


def why_unchecked(runner: CaseRunner, slot: Slot) -> str:
    """Says why validation does not reach the slot's constraints."""
    field = _field_without_cascade(runner, slot)
    return f"the field {field} lacks @Valid" if field else "validation is not switched on for it"


def _field_without_cascade(runner: CaseRunner, slot: Slot) -> str:
    """In a validated body, the field at which validation stops on its way to the slot."""
    parameters = [each for each in runner.handler.parameters if each.annotations.has("RequestBody")]
    if slot.path[0] != Place.BODY or not parameters or not parameters[0].annotations.has("Valid", "Validated"):
        return ""
    java_type = parameters[0].type
    for name in slot.path[1:-1]:
        catalog = runner.context.catalog
        is_container = java_type.arguments and not catalog.owns(java_type.name)
        info = catalog.find(java_type.arguments[-1].name if is_container else java_type.name)
        field = next((each for each in info.fields if each.name == name), None) if info else None
        if field and not field.annotations.joined(field.element_annotations).has("Valid"):
            return field.name
        java_type = field.type if field else java_type
    return ""


def _is_refused_on_save(runner: CaseRunner, slot: Slot, trial: Trial) -> bool:
    """JPA validates an entity before it stores it, which a mocked repository does not."""
    catalog = runner.context.catalog
    observation = runner.run(trial.case, in_detail=True).observation
    stored = [*(each for call in observation.arguments for each in call), *(row.after for row in observation.rows)]
    for passed in filter(None, walk_snapshots(stored)):
        info = catalog.find(passed.type) if catalog.owns(passed.type) else None
        for field in info.fields if info and info.annotations.has("Entity") else ():
            if (
                field.name == last_name(slot.path)
                and read_constraints(catalog, field.annotations, (DEFAULT_GROUP,)).count
            ):
                return True
    return False


def _matters(runner: CaseRunner, slot: Slot, option: Option, trial: Trial) -> bool:
    """An entity that serves as a filter, or as a partial update, is not meant to meet its constraints."""
    verb = runner.handler.verb
    request_part = slot.path[0]
    if option.value is Shape.ABSENT and not (request_part == Place.BODY and verb == "POST"):
        return False
    calls = [runner.answers.answer(key).call for key in trial.calls_in_handler]
    if next((call.method.name for call in calls if call.is_write), "") == "authenticate":
        return False  # the real check of the password comes first, and knows no such user
    if calls and slot.is_identifier:
        return False  # the real look-up would find nothing under such an id
    only_reads = bool(calls) and not any(call.is_write for call in calls)
    if not option.is_enforced and option.value is not Shape.ABSENT and _field_without_cascade(runner, slot):
        only_reads = False  # the rest of this body is validated, so this part was meant to be
    is_used = verb in ("POST", "PUT") and not only_reads and _has_effect(runner, slot, trial)
    return is_used or request_part not in _BOUND_OBJECTS


def _has_effect(runner: CaseRunner, slot: Slot, trial: Trial) -> bool:
    """Whether the invalid value reaches a mock or the response."""
    invalid = runner.run(trial.case, in_detail=True)
    valid = runner.run(trial.case.without([slot.path]), in_detail=True)
    return invalid.observation.arguments != valid.observation.arguments or invalid.response.body != valid.response.body
