"""Runs the cases of one endpoint, remembers their trials, and counts what they cost."""

from dataclasses import replace

from autotest.jvm.classes import InstructionKind
from autotest.jvm.protocol import CallKey, Influence, MockAnswers, Observation, Response, RunOptions, Step
from autotest.jvm.protocol.requests import LOOP_LIMIT
from autotest.jvm.thrown import Frame
from autotest.libraries import known
from autotest.model.endpoint import Endpoint
from autotest.model.expressions import Expression
from autotest.search.assertions.envelopes import Envelopes
from autotest.search.core.budget import Budget
from autotest.search.core.case import NOTHING_FOUND, Case, Slot
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import read_handler
from autotest.search.core.trial import Trial
from autotest.search.dates.clock import ClockSetting
from autotest.search.inputs.authorities import known_authorities
from autotest.search.inputs.callers import Caller
from autotest.search.inputs.clients import request_expression
from autotest.search.inputs.request_model import RequestModel
from autotest.search.mocks.agreement import denied_rows
from autotest.search.mocks.answers import Answers
from autotest.search.mocks.mock_values import MockValueFactory

# Costs are in ordinary cases. They are counted and not timed, so that a seed always gives the same search.
_COST_OF_A_SLOW_CASE = 15  # it hashes a password or builds a file
_COST_OF_A_LOST_JVM = 400  # the JVM and Spring must start again
_SMALLEST_DOWNLOAD = 1500  # bytes
_NOT_UTF8 = "\ufffd"  # what decoding leaves of binary data


class CaseRunner:
    """Every case of an endpoint goes through its runner."""

    def __init__(self, context: SearchContext, endpoint: Endpoint) -> None:
        """Raises `NotMapped` for an endpoint that the open context does not serve."""
        self.context = context
        self.handler = handler = read_handler(context, endpoint)
        mock_values = MockValueFactory(context.fixtures, handler.hints, known_authorities(context, handler))
        self.request = RequestModel(context, handler, mock_values)
        self.caller = Caller(context, handler, mock_values)
        self.answers = Answers(mock_values, context)
        self.clock = ClockSetting(context.plan.clocks, handler.hints.dates)
        self.tried: dict[Case, Trial] = {}
        self.upset_by: dict[Case, frozenset[Influence]] = {}  # for cases whose replays went different ways
        self.methods_run: set[str] = set()  # as "class.name"
        self.runs = 0
        self.spent = 0  # the cost of all runs
        self.budget = Budget()  # no limit, until a round gives it one
        self._hashes_passwords = self._runs_a_password_hasher()
        self._harmless_crashes: set[tuple[Frame, ...]] = set()
        self._envelopes = Envelopes(context, handler.method)

    def activate(self) -> None:
        """Must come before this runner's cases whenever another's ran last, since each has its own answers."""
        self.context.executor.reset()

    def attempt(self, case: Case) -> Trial:
        """Runs a case, unless it has been tried before."""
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
        """Runs a case anew, and does not remember it. The options are those of `RunOptions`."""
        options = RunOptions(
            in_detail=in_detail, with_lines=with_lines, with_spy_calls=with_real_calls, loop_limit=loop_limit
        )
        observation = self._observe(self.steps(case), case, options)
        self._charge(self._cost_of(observation))
        self.methods_run.update(observation.new_methods)
        self.request.learn(observation.response)
        trial = self._judged(case, observation)
        if not trial.stopped_by and self.answers.follow_arguments(case, observation, lambda: self.slots(trial)):
            return self.run(case, in_detail, with_lines, with_real_calls, loop_limit)
        return trial

    def steps(self, case: Case) -> tuple[Step, ...]:
        """Returns the case's requests as expressions, which the executor runs and a test prints."""
        sign_in = self.caller.build(case)
        under_test = Step(
            client=self.context.module.dialect.client,
            before=(*self.clock.statements(case), *sign_in.before),
            request=request_expression(self.context, self.request.build(case), sign_in),
            handler=self.handler.entry_point,
        )
        return (*case.earlier_steps, under_test)

    def slots(self, trial: Trial) -> list[Slot]:
        """Returns what a case that goes the same way as this trial can change."""
        case = trial.case
        answers = self.answers.slots(case, trial.calls)
        return [*self.request.slots(case), *self.caller.slots(case), *answers, *self.clock.slots]

    def writes(self, trial: Trial) -> bool:
        """Whether the handler has a mock store or send something."""
        return any(self.answers.answer(key).call.is_write for key in trial.calls_in_handler)

    def denied_rows(self, trial: Trial) -> set[CallKey]:
        """The look-ups that find nothing, although the same case has shown their row before."""
        case = self.answers.as_asked(trial.case)
        if not trial.calls[1:] or not any(
            len(path) == 1 and (value is False or value in NOTHING_FOUND) for path, value in case.items()
        ):
            return set()
        observation = self.run(trial.case, in_detail=True).observation
        return set(denied_rows([self.answers.answer(key) for key in observation.calls], case, observation))

    def is_changing(self, trial: Trial) -> bool:
        """By its verb, or as a link in a mail does with a GET."""
        return self.handler.is_changing or self.writes(trial)

    def _judged(self, case: Case, observation: Observation) -> Trial:
        """A crash that a service catches on its way to a success is not why it refuses another request."""
        place = observation.mistake[0].frames[:1] if observation.mistake else None
        if place in self._harmless_crashes:
            observation = replace(observation, mistake=())
        trial = Trial(self.context, self._envelopes, case, observation)
        if place and trial.is_success:
            self._harmless_crashes.add(place)
        return trial

    def _observe(self, steps: tuple[Step, ...], case: Case, options: RunOptions) -> Observation:
        answers = MockAnswers(changed=self.answers.changed(case), usual=self.answers.learn, factories=self._factories)
        return self.context.executor.run(self.clock.after_set_up(steps), answers, options)

    def _charge(self, cost: int) -> None:
        self.runs += 1
        self.spent += cost
        self.budget.charge(cost)

    def _factories(self) -> dict[str, Expression]:
        return {name: body for name, (_, body) in self.context.fixtures.factories.items()}

    def _cost_of(self, observation: Observation) -> int:
        if observation.lost:
            return _COST_OF_A_LOST_JVM
        if _is_download(observation.response) or (self._hashes_passwords and observation.has_entered):
            return _COST_OF_A_SLOW_CASE
        return 1

    def _runs_a_password_hasher(self) -> bool:
        for use in self.handler.reach.instructions(InstructionKind.NEW, InstructionKind.STATIC_CALL):
            is_real = use.kind is InstructionKind.NEW or not self.context.is_mocked(use.owner)
            if is_real and known.password_hasher(use.owner):
                return True
        return False


def _is_download(response: Response) -> bool:
    is_binary_or_huge = response.body is None or _NOT_UTF8 in response.body
    return response.body_length > _SMALLEST_DOWNLOAD and is_binary_or_huge and not response.is_page
