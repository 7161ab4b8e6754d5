"""Finds changing endpoints that are open while their siblings are guarded, and access rules that have no effect."""

from collections.abc import Iterator, Sequence

from autotest.jvm.classes import InstructionKind
from autotest.search.core.case import Case, Shape
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.search.findings.bug import Bug, answered_differently, handler_frame
from autotest.search.inputs.authorities import handler_authorities
from autotest.search.inputs.guards import is_guarded_elsewhere
from autotest.search.inputs.kinds import Place
from autotest.search.name_guesses import is_meant_to_be_open, is_password
from autotest.spring import web_layer
from autotest.spring.access_rules import ACCESS_ANNOTATIONS

# For each annotation, the attribute of @EnableMethodSecurity that switches it on.
_SWITCHES = {"Secured": "securedEnabled", "RolesAllowed": "jsr250Enabled"}
_DEFAULT_SWITCH = "prePostEnabled"
_REFUSALS_OF_ANONYMOUS = (302, 401, 403)  # 302 leads to the login page
_FEWEST_SIBLINGS_WITH_ROLE = 2  # a single endpoint that needs a role may be the exception, and not the rule
_OPEN_TO_ANYONE = "Anyone may call this endpoint, while the controller's other changing endpoints need a caller."
_OPEN_TO_ANY_ROLE = "Any caller may call this endpoint, while the controller's other changing endpoints need a role."


def authorization_gap(runner: CaseRunner, usual: Trial, siblings: Sequence[CaseRunner]) -> Iterator[Bug]:
    """Yields at most one bug. `siblings` are the controller's other changing endpoints; `runner` stays active."""
    handler = runner.handler
    if not usual.is_success or not runner.context.module.dialect.has_security:
        return
    if is_guarded_elsewhere(runner.context, handler):
        return
    wrong_role = runner.attempt(_with_wrong_role(runner, usual.case))
    anonymous = runner.attempt(_without_caller(runner, usual.case))
    annotation = next((name for name in ACCESS_ANNOTATIONS if handler.annotations.has(name)), None)
    if annotation:
        if wrong_role.is_success and _is_ignored(runner, annotation):
            message = f"@{annotation} has no effect: method security is not switched on for it."
            yield _bug(runner, _with_real_role(runner, wrong_role), message)
    elif handler.is_changing and siblings and not is_meant_to_be_open(handler.path):
        bug = _compare_with_siblings(runner, siblings, anonymous, wrong_role)
        runner.activate()
        if bug:
            yield bug


def _compare_with_siblings(
    runner: CaseRunner, siblings: Sequence[CaseRunner], anonymous: Trial, wrong_role: Trial
) -> Bug | None:
    shown = _with_real_role(runner, wrong_role)  # before a sibling becomes the active runner
    is_open = runner.context.plan.has_security_chain and anonymous.is_success
    if is_open and _is_sign_up(runner):
        return None
    if is_open and all(map(_needs_caller, siblings)):
        return _bug(runner, anonymous, _OPEN_TO_ANYONE)
    if not wrong_role.is_success or len(siblings) < _FEWEST_SIBLINGS_WITH_ROLE or _uses_caller(runner):
        return None
    if not all(map(_needs_role, siblings)):
        return None
    # A role that a sibling lets in shows no gap, and its reproducer would still fail after the fix.
    is_refused = all(_refuses(sibling, runner.caller.roles.ordinary) for sibling in siblings)
    return _bug(runner, shown if is_refused else wrong_role, _OPEN_TO_ANY_ROLE)


def _is_sign_up(runner: CaseRunner) -> bool:
    """Whether it takes a password and names no stored row, whatever its path is called."""
    slots = list(runner.request.slots(Case()))
    names_a_row = any(slot.path[0] == Place.PATH for slot in slots)
    return runner.handler.verb == "POST" and not names_a_row and any(is_password(slot.label) for slot in slots)


def _bug(runner: CaseRunner, trial: Trial, message: str) -> Bug:
    frame = handler_frame(runner)
    return Bug(
        kind="missing-authorization",
        cause=f"{frame.class_name}.{frame.method}",
        frame=frame,
        message=message,
        trial=trial,
        expectation=answered_differently(trial),
    )


def _with_wrong_role(runner: CaseRunner, case: Case) -> Case:
    return case.changed(runner.caller.role, runner.caller.roles.invented)


def _with_real_role(runner: CaseRunner, wrong_role: Trial) -> Trial:
    """Only a role that no rule names proves a gap, but an ordinary user's shows better who gets through it."""
    roles = runner.caller.roles
    if roles.ordinary not in roles.real or roles.ordinary in handler_authorities(runner.context, runner.handler):
        return wrong_role
    trial = runner.attempt(wrong_role.case.changed(runner.caller.role, roles.ordinary))
    return trial if trial.is_success else wrong_role


def _without_caller(runner: CaseRunner, case: Case) -> Case:
    return case.changed(runner.caller.slot, Shape.ABSENT)


def _is_ignored(runner: CaseRunner, annotation: str) -> bool:
    """Whether the annotation asks for an authority, and the application does not switch it on."""
    if not handler_authorities(runner.context, runner.handler):
        return False
    beans = runner.context.module.beans
    attribute = _SWITCHES.get(annotation, _DEFAULT_SWITCH)
    for name in beans.components:
        switch = beans.annotations(name).get(*web_layer.METHOD_SECURITY)
        if switch and switch.get(attribute, True):
            return False
    return bool(beans.applications)  # else the application is in another module, which may switch it on


def _needs_caller(sibling: CaseRunner) -> bool:
    sibling.activate()
    trial = sibling.run(_without_caller(sibling, Case()))
    return not trial.has_entered and trial.status in _REFUSALS_OF_ANONYMOUS


def _needs_role(sibling: CaseRunner) -> bool:
    if sibling.handler.annotations.has(*ACCESS_ANNOTATIONS):
        return True
    return _refuses(sibling, sibling.caller.roles.invented)


def _refuses(sibling: CaseRunner, role: str) -> bool:
    if sibling.handler.annotations.has(*ACCESS_ANNOTATIONS):
        return role not in handler_authorities(sibling.context, sibling.handler)
    sibling.activate()
    trial = sibling.run(Case().changed(sibling.caller.role, role))
    return not trial.has_entered and trial.status == 403


def _uses_caller(runner: CaseRunner) -> bool:
    """Whether the handler looks at who calls it. Then it may well check ownership in place of a role."""
    catalog = runner.context.catalog
    for parameter in runner.handler.parameters:
        if catalog.is_a(parameter.type.name, "Principal"):
            return True
        if catalog.expanded(parameter.annotations).has("AuthenticationPrincipal"):
            return True
    return any(call.name == "getAuthentication" for call in runner.handler.reach.instructions(InstructionKind.CALL))
