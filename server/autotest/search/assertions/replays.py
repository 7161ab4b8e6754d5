"""Runs cases again in other surroundings. What a case reads of them decides in which."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from autotest.jvm.classes import InstructionKind
from autotest.jvm.protocol import CallKey, Environment, Influence
from autotest.search.assertions.surroundings import FAR_EAST, FAR_WEST, OTHER_START, variations_of
from autotest.search.core.case import Case
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial

# Replays go through the whole range of these, and so meet every value that depends on them alone.
_SWEPT = frozenset({Influence.CLOCK, Influence.CHANCE})
_FEWEST_RUNS = 3  # of each case


@dataclass(slots=True)
class Replays:
    """The runs in detail of one case. The first is in the search's own surroundings."""

    trials: list[Trial]
    read_at_start: frozenset[Influence]  # by the beans and classes that the case may use
    is_optional: bool  # whether it is given up when the budget runs out
    is_steady: bool = True  # every run ended in the same way, and called the same mocks
    upset_by: frozenset[Influence] = frozenset()  # what may have made a run go another way

    @property
    def read(self) -> frozenset[Influence]:
        """What any of the runs read while its request was served."""
        return frozenset(influence for trial in self.trials for influence in trial.observation.influences.in_case)

    @property
    def is_exhaustive(self) -> bool:
        """Whether the runs can be trusted to have met each of a few alternatives."""
        read = self.read - {Influence.ORDER}  # which any answer made of a map reads
        return bool(read) and read <= _SWEPT and not self.read_at_start


def replay(runner: CaseRunner, cases: Sequence[Case]) -> list[Replays]:
    """Runs each case three times, and more often if it reads the clock, the machine or chance.

    A case whose replays the budget does not allow counts as not steady. The first case always gets them all.
    """
    everyone = [_run_first(runner, case, is_optional=number > 0) for number, case in enumerate(cases)]
    for environment in (FAR_EAST, FAR_WEST):
        _replay_in(runner, environment, everyone, None)
    for influence in Influence:
        for environment in variations_of(influence, date.today()):
            _replay_in(runner, environment, [each for each in everyone if influence in each.read], influence)
    if started := [each for each in everyone if each.read_at_start and each.is_steady]:
        with runner.context.executor.restarted_in(OTHER_START) as has_started:
            for replays in started if has_started else ():
                _run_again(runner, replays, replays.read_at_start)
    return everyone


def constant_texts(runner: CaseRunner) -> frozenset[str]:
    """The texts that are spelled out in the code which the endpoint reaches."""
    return frozenset(text.name for text in runner.handler.reach.instructions(InstructionKind.TEXT))


def _run_first(runner: CaseRunner, case: Case, is_optional: bool) -> Replays:
    if is_optional and not runner.budget.allows(part=1 / _FEWEST_RUNS):
        return Replays([runner.attempt(case)], frozenset(), is_optional, is_steady=False)
    trial = runner.run(case, in_detail=True, with_lines=runner.context.wants_lines)
    return Replays([trial], _read_at_start(runner, trial), is_optional)


def _replay_in(runner: CaseRunner, environment: Environment, cases: list[Replays], varied: Influence | None) -> None:
    """Goes backwards, which shows a case that depends on the one before."""
    if steady := [replays for replays in reversed(cases) if replays.is_steady]:
        with runner.context.executor.simulating(environment):
            for replays in steady:
                _run_again(runner, replays, frozenset({varied}) if varied else replays.read)


def _run_again(runner: CaseRunner, replays: Replays, suspects: frozenset[Influence]) -> None:
    if replays.is_optional and not runner.budget.allows():
        replays.is_steady = False
        return
    first = replays.trials[0]
    trial = runner.run(first.case, in_detail=True)
    replays.trials.append(trial)
    if trial.behaviour != first.behaviour or _calls_past_filters(runner, trial) != _calls_past_filters(runner, first):
        replays.is_steady = False
        replays.upset_by = suspects


def _calls_past_filters(runner: CaseRunner, trial: Trial) -> Counter[CallKey]:
    """The calls of mocks without the filters' own, which a cache of theirs may spare. No test asserts their order."""
    return Counter(key for key in trial.calls if not runner.answers.answer(key).call.is_from_filter)


def _read_at_start(runner: CaseRunner, trial: Trial) -> frozenset[Influence]:
    """A class is initialised once for all controllers, so it counts only where this endpoint can use it."""
    influences = trial.observation.influences
    used = {method.owner for method in runner.handler.reach.methods} | set(trial.observation.coverage.probes)
    return influences.at_start.union(*(read for name, read in influences.by_initializer.items() if name in used))
