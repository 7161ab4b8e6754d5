"""Runs the chosen flows again from their first step, in other surroundings and so with other keys."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from autotest.jvm.protocol import Environment, Influence, RunOptions
from autotest.model.schema import ColumnKind, RowChange
from autotest.search.assertions.surroundings import FAR_EAST, FAR_WEST, other_days, variations_of
from autotest.search.core.case import Case
from autotest.search.flows.effects import Effects, plan_effects
from autotest.search.flows.known_values import KnownValues, gist
from autotest.search.flows.runner import FlowRunner, FlowTrial
from autotest.search.flows.set_ups import Send
from autotest.search.flows.stamps import coarse_stamps

# The database's clock cannot be moved, so every flow must pass in these two, which leave the time as it is.
_EVERYWHERE = (FAR_EAST, dataclasses.replace(FAR_WEST, minutes_later=0))
# A slow machine on another day. It also shows an order that rests on rows being stored within one second.
_LATER = Environment(minutes_later=FAR_WEST.minutes_later, tick_millis=1100)
_SLOW = Environment(tick_millis=_LATER.tick_millis)
_ENDS_OF_CHANCE = 2


@dataclass(frozen=True, slots=True)
class Run:
    """One run of a flow. All but `raw` have placeholders in place of the chain's keys and dates."""

    raw: FlowTrial
    trial: FlowTrial
    changes: tuple[RowChange, ...]
    reads: tuple[FlowTrial | None, ...]  # for each of the effects' reads
    known: KnownValues


@dataclass(slots=True)
class FlowReplays:
    """The runs of one case."""

    case: Case
    effects: Effects = field(default_factory=Effects)
    runs: list[Run] = field(default_factory=list)
    is_steady: bool = True

    @property
    def influences(self) -> set[Influence]:
        first = self.runs[0].raw
        earlier = [trial for made in first.prepared.made.values() for trial in made.trials] if first.prepared else []
        return {each for trial in (first, *earlier) for each in trial.observation.influences.in_case}


def replay(runner: FlowRunner, cases: Sequence[Case]) -> list[FlowReplays]:
    """A case that the budget does not allow counts as not steady."""
    everyone = [FlowReplays(case) for case in cases]
    for replays in everyone:
        if replays is everyone[0] or runner.budget.allows(part=0.25):
            replays.effects = plan_effects(runner, runner.run(replays.case))
            run = _run(runner, replays)
            replays.runs += [run] if run else []
        replays.is_steady = bool(replays.runs) and replays.runs[0].raw.is_usable
    for environment in _EVERYWHERE:
        _replay_in(runner, environment, everyone, is_required=True)

    def reading(influence: Influence) -> list[FlowReplays]:
        return [each for each in everyone if each.is_steady and influence in each.influences]

    days = other_days(date.today()) if runner.handler.hints.dates.reads_weekday else []
    for environment in (_LATER, *days):
        _replay_in(runner, environment, [each for each in reading(Influence.CLOCK) if each.runs[0].raw.has_entered])
    _replay_in(runner, _SLOW, [each for each in everyone if each.is_steady and _may_sort_by_stamps(runner, each)])
    for environment in _on_another_date_than_utc(date.today()):
        _replay_in(runner, environment, [each for each in reading(Influence.CLOCK) if each.runs[0].known.dates])
    for environment in variations_of(Influence.MACHINE, date.today()):
        _replay_in(runner, environment, reading(Influence.MACHINE))
    for environment in variations_of(Influence.CHANCE, date.today())[:_ENDS_OF_CHANCE]:
        _replay_in(runner, environment, reading(Influence.CHANCE))
    return everyone


def _may_sort_by_stamps(runner: FlowRunner, replays: FlowReplays) -> bool:
    """Whether it reads, after storing several rows of one table whose times may or may not be equal."""
    trial, world = replays.runs[0].raw, runner.world
    if trial.prepared is None or not trial.is_success or trial.changes:
        return False
    rows = [(world[name].table, made.row) for name, made in trial.prepared.made.items() if not world[name].previous]
    stamped = [
        table for table, row in rows if table in runner.links.related and coarse_stamps(world.tables[table], row)
    ]
    return len(stamped) > len(set(stamped))


def _on_another_date_than_utc(today: date) -> list[Environment]:
    """A test's `today` is that of its own zone, and the application's clock may be in UTC."""
    return [
        Environment(zone=FAR_EAST.zone, moment=f"{today + timedelta(1)}T01:00:00"),
        Environment(zone=FAR_WEST.zone, moment=f"{today}T23:00:00"),
    ]


def _replay_in(
    runner: FlowRunner, environment: Environment, cases: Sequence[FlowReplays], is_required: bool = False
) -> None:
    """Where a run is not required, it is ignored if the simulation itself explains why it went otherwise."""
    with runner.flows.chains.replaying_in(environment):
        for replays in (each for each in cases if each.is_steady):
            run = _run(runner, replays)
            first = replays.runs[0].raw
            if run is None or (not is_required and _is_upset_by_two_clocks(runner, environment, run.raw, first)):
                replays.is_steady = not is_required
            elif run.raw.behaviour != first.behaviour or sorted(run.raw.calls) != sorted(first.calls):
                replays.is_steady = False
                runner.upset_by[replays.case] = frozenset(replays.influences)
            else:
                replays.runs.append(run)


def _is_upset_by_two_clocks(runner: FlowRunner, environment: Environment, trial: FlowTrial, first: FlowTrial) -> bool:
    """The application's clock was moved, and that of the database or of a library which checks tokens was not."""
    if not (environment.minutes_later or environment.moment):
        return False
    if not trial.has_entered and not trial.errors:
        return True
    tables = [runner.world.tables[name] for name in runner.links.related]
    has_stamps = any(
        each.kind is ColumnKind.TIMESTAMP and each.has_default for table in tables for each in table.columns
    )
    is_reading = trial.behaviour == first.behaviour and not trial.changes
    return has_stamps and is_reading and _counts(runner, trial) != _counts(runner, first)


def _counts(runner: FlowRunner, trial: FlowTrial) -> int:
    """How many values the answer has, which tells whether rows have dropped out of it."""
    return str(gist(runner, trial, with_texts=False)).count(",")


def _run(runner: FlowRunner, replays: FlowReplays) -> Run | None:
    reading_first = [Send(each.runner.endpoint, each.case) for each in replays.effects.filling_caches]
    raw = runner.run(replays.case, in_detail=True, first=reading_first)
    if raw.prepared is None:
        return None
    prepared = replays.effects.with_created(runner, raw)
    with runner.flows.chains.surroundings():
        answered = KnownValues(runner, replays.case, raw.prepared)
        known = KnownValues(runner, replays.case, prepared) if prepared is not raw.prepared else answered
        options = RunOptions(in_detail=True)
        reads = [read.runner.send(read.case, prepared, options) for read in replays.effects.reads]
    changes = tuple(
        RowChange(each.table, each.before and known.in_row(each.before), each.after and known.in_row(each.after))
        for each in raw.changes
    )
    return Run(raw, answered.in_trial(raw), changes, tuple(each and known.in_trial(each) for each in reads), known)
