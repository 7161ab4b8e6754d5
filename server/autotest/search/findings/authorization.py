"""Finds changing endpoints that are open while their siblings are guarded, and rules that have no effect."""

import re
from collections.abc import Iterator, Sequence

from autotest.search.core.case import Case, Shape
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial, TrialOutcome
from autotest.search.findings.suspicions import Suspicion, frame_of, refusal_of
from autotest.spring import web_layer
from autotest.spring.access_rules import ACCESS_ANNOTATIONS, read_access_rule

_MEANT_TO_BE_OPEN = re.compile(
    r"(?i)log_?(in|out)|sign-?(in|up|out)|regist|auth|token|password|captcha|hook|callback|public|notify|verif"
)
_SWITCHES = {"Secured": "securedEnabled", "RolesAllowed": "jsr250Enabled"}


def authorization_gap(runner: CaseRunner, usual: Trial, siblings: Sequence[CaseRunner]) -> Iterator[Suspicion]:
    """`siblings` are the controller's other changing endpoints. `runner` is the active one afterwards too."""
    context, handler, caller = runner.context, runner.handler, runner.caller
    if usual.verdict is not TrialOutcome.SUCCESS or not context.module.dialect.has_security:
        return
    stranger = runner.attempt(usual.case.changed(caller.role, caller.role.options[-1].value))
    anonymous = runner.attempt(usual.case.changed(caller.slot, Shape.ABSENT))
    declared = next((name for name in ACCESS_ANNOTATIONS if handler.annotations.has(name)), None)
    message = trial = None
    if declared:
        if (
            stranger.verdict is TrialOutcome.SUCCESS
            and read_access_rule(handler.annotations).authorities
            and not _is_switched_on(runner, declared)
        ):
            message, trial = f"@{declared} has no effect: method security is not switched on for it.", stranger
    elif handler.is_changing and siblings and not _MEANT_TO_BE_OPEN.search(handler.path):
        if (
            context.plan.has_security_chain
            and anonymous.verdict is TrialOutcome.SUCCESS
            and all(map(_refuses_anonymous, siblings))
        ):
            message, trial = (
                "Anyone may call this endpoint, while the controller's other changing endpoints need a caller.",
                anonymous,
            )
        elif (
            stranger.verdict is TrialOutcome.SUCCESS
            and len(siblings) > 1
            and not _uses_caller(runner)
            and _all_guarded(siblings)
        ):
            message, trial = (
                "Any caller may call this endpoint, while the controller's other changing endpoints need a role.",
                stranger,
            )
        runner.activate()
    if message and trial:
        frame = frame_of(runner, handler.method)
        yield Suspicion(
            "missing-authorization", f"{frame.class_name}.{frame.method}", frame, message, trial, refusal_of(trial)
        )


def _is_switched_on(runner: CaseRunner, annotation: str) -> bool:
    """True also where another module could switch it on."""
    beans = runner.context.module.beans
    switches = filter(None, (beans.annotations(name).get(*web_layer.METHOD_SECURITY) for name in beans.components))
    attribute = _SWITCHES.get(annotation, "prePostEnabled")
    return any(switch.get(attribute, True) for switch in switches) or not beans.applications


def _refuses_anonymous(sibling: CaseRunner) -> bool:
    sibling.activate()
    trial = sibling.run(Case().changed(sibling.caller.slot, Shape.ABSENT))
    return not trial.has_entered and trial.status in (302, 401, 403)


def _all_guarded(siblings: Sequence[CaseRunner]) -> bool:
    return all(
        sibling.handler.annotations.has(*ACCESS_ANNOTATIONS) or _refuses_stranger(sibling) for sibling in siblings
    )


def _refuses_stranger(sibling: CaseRunner) -> bool:
    sibling.activate()
    trial = sibling.run(Case().changed(sibling.caller.role, sibling.caller.role.options[-1].value))
    return not trial.has_entered and trial.status == 403


def _uses_caller(runner: CaseRunner) -> bool:
    """Then it may well check ownership in place of a role."""
    catalog, handler = runner.context.catalog, runner.handler
    is_passed = any(
        catalog.is_a(p.type.name, "Principal") or catalog.expanded(p.annotations).has("AuthenticationPrincipal")
        for p in handler.parameters
    )
    return is_passed or any(step.name == "getAuthentication" for step in handler.reach.steps("call"))
