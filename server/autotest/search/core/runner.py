"""The one door through which every case of an endpoint is run."""

import dataclasses
from typing import Any

from autotest.jvm.client import OperationFailed
from autotest.model.endpoint import Endpoint
from autotest.model.expressions import Expression
from autotest.search.assertions.envelopes import Envelopes
from autotest.search.core.case import Case, Slot
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import read_handler
from autotest.search.core.trial import Trial
from autotest.search.inputs.callers import Caller, known_authorities
from autotest.search.inputs.clients import request_expression
from autotest.search.inputs.request import RequestModel
from autotest.search.mocks.answers import Answers
from autotest.search.mocks.mock_values import Store

LOOP_LIMIT = 2_000_000
_COST_OF_A_SLOW_CASE = 15
_COST_OF_A_LOST_JVM = 400


class CaseRunner:
    """Raises `NotMapped` for an endpoint that the open context does not serve."""

    def __init__(self, context: SearchContext, endpoint: Endpoint) -> None:
        self.context = context
        self.handler = handler = read_handler(context, endpoint)
        store = Store(context.fixtures, handler.hints, known_authorities(context, handler))
        self.request = RequestModel(context, handler, store)
        self.caller = Caller(context, handler, store)
        self.answers = Answers(store, context)
        self.tried: dict[Case, Trial] = {}
        self.runs = 0
        self.spent = 0  # in ordinary cases; counted and not timed, so that a seed always gives the same search
        uses = (step for step in handler.reach.steps("new", "static") if "BCrypt" in step.owner)
        self._hashes = any(step.kind == "new" or not context.is_mocked(step.owner) for step in uses)
        self._envelopes = Envelopes(context, handler.method)

    def activate(self) -> None:
        """Call it before this runner's cases whenever another's ran last."""
        self.context.live.in_context("forget")

    def attempt(self, case: Case) -> Trial:
        if case not in self.tried:
            self.tried[case] = self.run(case)
        return self.tried[case]

    def run(
        self,
        case: Case,
        in_detail: bool = False,
        with_lines: bool = False,
        with_real_calls: bool = False,
        loop_limit: int = LOOP_LIMIT,
    ) -> Trial:
        before, request = self.script(case)
        answers = self.answers.changed(case)
        try:
            observed = self.context.live.run_case(
                self._answer,
                before=before,
                request=request,
                answers=answers,
                factories=self._new_factories(),
                client=self.context.module.dialect.client,
                handler=self.handler.entry_point,
                inDetail=in_detail,
                withLines=with_lines,
                withRealCalls=with_real_calls,
                loopLimit=loop_limit,
            )
        except OperationFailed as failed:  # the request or its caller could not even be built
            observed = {"escaped": list(map(dataclasses.asdict, failed.causes))}
        self.runs += 1
        is_download = (
            observed.get("bodyLength", 0) > 1500
            and "\ufffd" in observed.get("body", "\ufffd")
            and "view" not in observed
        )
        self.spent += (
            _COST_OF_A_LOST_JVM
            if "lost" in observed
            else _COST_OF_A_SLOW_CASE
            if is_download or (self._hashes and observed.get("entered"))
            else 1
        )
        return Trial(self.context, self._envelopes, case, observed)

    def script(self, case: Case) -> tuple[tuple[Expression, ...], Expression]:
        """The statements that come first, and the request."""
        sign_in = self.caller.build(case)
        return sign_in.before, request_expression(self.context, self.request.build(case), sign_in)

    def slots(self, trial: Trial) -> list[Slot]:
        """What a case that goes the same way can change."""
        case = trial.case
        return [*self.request.slots(case), *self.caller.slots(case), *self.answers.slots(case, trial.calls)]

    def _answer(self, question: dict[str, Any]) -> dict[str, object]:
        return {"sequence": self.answers.learn(question), "factories": self._new_factories()}

    def _new_factories(self) -> dict[str, Expression]:
        factories, sent = self.context.fixtures.factories, self.context.live.sent_factories
        new = (
            {}
            if len(sent) == len(factories)
            else {name: body for name, (_, body) in factories.items() if name not in sent}
        )
        sent.update(new)
        return new
