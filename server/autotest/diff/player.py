"""Plays scripts in one running revision, and writes down their outcomes."""

import contextlib
import dataclasses
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from autotest.diff.differences import noise_between, with_loose_order
from autotest.diff.outcomes import Keys, Line, Outcome, body_of, headers_of, plain, stored_by
from autotest.diff.routes import Route
from autotest.diff.scripts import Message, Script, key_in
from autotest.diff.sender import Sender, Unplayable
from autotest.jvm.protocol import Environment, HashOrder
from autotest.jvm.thrown import StopKind
from autotest.search.core.case import Case
from autotest.search.core.runner import CaseRunner
from autotest.search.flows.chains import Chains, Prepared
from autotest.search.flows.runner import Flows, FlowTrial
from autotest.search.flows.set_ups import Send
from autotest.search.flows.world import World

_NO_ANSWER = {StopKind.HANG: "no answer", StopKind.RUNAWAY: "no answer", StopKind.MEMORY: "out of memory"}
# For the second run. The clock moves so little that a token stays valid for a library that reads the real one.
_OTHER_DRAWS = (0.13, 0.71, 0.37, 0.89, 0.53)
_SHUFFLES = 8  # two shuffled rows, or two with random keys, are as often in one order as in the other
_SECOND_RUNS = (
    Environment(minutes_later=1, order=HashOrder.REVERSED, draws=_OTHER_DRAWS),
    Environment(order=HashOrder.ROTATED),
)


class Player:
    """With `flows` it plays on their database, where the states that a search has kept are then lost.

    `file_of` names the changed file that holds a class, and `started` is when the revision was started.
    """

    def __init__(
        self,
        runner_of: Callable[[Route], CaseRunner | None],
        flows: Flows | None,
        file_of: Callable[[str], str | None],
        started: float,
        shuffled_rows: Callable[[int], contextlib.AbstractContextManager[object]] = contextlib.nullcontext,
    ) -> None:
        self._shuffled_rows = shuffled_rows
        self._sender = Sender(runner_of, flows.chains.database if flows else None)
        self._file_of = file_of
        self._started = started
        self._messages: dict[str, Message] = {}
        self._lines: dict[object, frozenset[Line]] = {}  # by the probes that give them
        self._chains: Chains | None = None
        if flows:
            self._chains = Chains(World(flows.world.tables), flows.chains.database, flows.context.executor, self._send)

    def play(self, script: Script, environment: Environment | None = None) -> Outcome:
        self._messages |= script.earlier
        try:
            return self._play(script, environment or Environment())
        except Unplayable as cause:
            return Outcome(problem=str(cause))

    def with_noise(self, script: Script, first: Outcome) -> Outcome:
        """Plays the script again from its first step, with other keys, draws and times, to see what those decide."""
        if first.problem or isinstance(first.status, str):
            return first
        for environment in _SECOND_RUNS:
            second = self.play(script, environment)
            if (second.problem, second.status, second.code) == ("", first.status, first.code):
                return dataclasses.replace(first, noise=noise_between(first, second))
        return Outcome(problem="the same request gets another status from one run to the next")

    def with_shuffled_rows(self, script: Script, first: Outcome) -> Iterator[Outcome]:
        """Finds the lists that follow from where rows lie or from random keys. Each outcome rests on one more run."""
        known = first
        for seed in range(_SHUFFLES):
            draws = tuple((each + seed / _SHUFFLES) % 1 for each in _OTHER_DRAWS) if seed else ()
            with contextlib.suppress(Unplayable):
                run = self._play(script, Environment(draws=draws), shuffle=seed)
                known = with_loose_order(known, run) if run.status == first.status else known
            yield known

    def _play(self, script: Script, environment: Environment, *, shuffle: int | None = None) -> Outcome:
        def rows() -> contextlib.AbstractContextManager[object]:
            return contextlib.nullcontext() if shuffle is None else self._shuffled_rows(shuffle)

        with self._after_chain(script, environment) as prepared:
            with rows():
                before = [self._read(each, prepared) for each in script.reads]
                trial = self._sender.send(script.message, prepared)
            if trial.stopped_by in _NO_ANSWER:
                return Outcome(status=_NO_ANSWER[trial.stopped_by])
            if trial.stopped_by:
                raise Unplayable(f"the guard stopped a request ({trial.stopped_by})")
            after = []
            if script.reads:
                with rows():  # again, since a row that the request wrote may lie anywhere too
                    after = [self._read(each, prepared) for each in script.reads]
        sent = list(zip(script.messages, [*_trials_of(prepared), trial], strict=True))
        keys = Keys(self._key_names(prepared, sent))
        journals = self._chains.world.journals if self._chains else ()
        urls = [each.shown.url for each in script.reads]
        return Outcome(
            status=trial.status or 500,  # as a server answers an exception that escapes
            code=trial.envelope.code if trial.envelope else None,
            is_success=trial.is_success,
            violations=tuple(f"{each.field} {each.code}" for each in trial.errors),
            parts={
                "body": keys.in_json(body_of(trial)),
                "headers": keys.in_texts(headers_of(trial)),
                "stored": keys.in_texts(stored_by(trial.changes, journals)),
                "calls": keys.in_texts(self._calls(script.route, trial, are_questions=False)),
                "reads": keys.in_json(dict(zip(urls, after, strict=True))),
            },
            earlier={
                "reads": keys.in_json(dict(zip(urls, before, strict=True))),
                **{each.key: keys.in_texts(stored_by(ran.changes, journals)) for each, ran in sent[:-1]},
            },
            asked=self._calls(script.route, trial, are_questions=True),
            made_up=frozenset(text for each, ran in sent for text in self._sender.made_up_for(each.route, ran)),
            period=(self._started, time.time()),
            lines=self._lines_run(script, trial) if environment == Environment() else frozenset(),
        )

    @contextlib.contextmanager
    def _after_chain(self, script: Script, environment: Environment) -> Iterator[Prepared]:
        executor = self._sender.runner(script.route).context.executor
        if self._chains is None:
            with executor.simulating(environment):
                yield Prepared()
            return
        with self._chains.replaying_in(environment):
            prepared = self._enter(script, len(script.chain))
            if prepared is None:
                raise Unplayable(f"its requests first need {self._failing_step(script)}, which fails")
            with self._chains.surroundings():
                yield prepared

    def _enter(self, script: Script, length: int) -> Prepared | None:
        assert self._chains is not None
        try:
            return self._chains.enter(script.chain[:length])
        except KeyError:  # a step names a table or a column that this revision lacks
            return None

    def _failing_step(self, script: Script) -> str:
        failing = next((each for end, each in enumerate(script.chain, 1) if not self._enter(script, end)), None)
        set_up = (failing or script.chain[-1]).set_up
        labels = [each.endpoint.label for each in set_up.actions if isinstance(each, Send)]
        return " and ".join(labels) or f"a row in {set_up.table}"

    def _send(self, _route: Route, case: Case, prepared: Prepared) -> FlowTrial | None:
        try:
            return self._sender.send(self._messages[key_in(case)], prepared)
        except Unplayable:
            return None

    def _read(self, message: Message, prepared: Prepared) -> Any:
        try:
            trial = self._sender.send(message, prepared)
        except Unplayable:
            return None
        return body_of(trial) if trial.is_success else trial.status

    def _key_names(self, prepared: Prepared, sent: list[tuple[Message, FlowTrial]]) -> dict[str, str]:
        """A set-up's row is named after it, and any other new row by its place among them."""
        if self._chains is None:
            return {}
        names = {made.key: f"<{name}Id>" for name, made in reversed(list(prepared.made.items())) if made.key}
        generated = {made.key for made in prepared.made.values() if made.row and len(made.key or "") > 4}
        for number, (_, trial) in enumerate(sent, 1):
            counts: Counter[str] = Counter()
            for change in trial.changes:
                key = self._chains.world.tables.key_of(change.table, change.after or {})
                if key and change.before is None:
                    generated.add(key)
                    counts[change.table] += 1
                    suffix = counts[change.table] if counts[change.table] > 1 else ""
                    names.setdefault(key, f"<newId{suffix}>" if number == len(sent) else f"<step{number}Id{suffix}>")
        given = " ".join(f"{each.shown.url} {each.request.body}" for each, _ in sent)
        return {key: name for key, name in names.items() if key in generated and (key.isdecimal() or key not in given)}

    def _calls(self, route: Route, trial: FlowTrial, *, are_questions: bool) -> dict[str, list[Any]]:
        """The arguments of each call, by method. Where repositories are mocks too, all but writes are questions."""
        answers = self._sender.runner(route).answers
        calls: dict[str, list[Any]] = {}
        for key, arguments in zip(trial.calls, trial.observation.arguments, strict=False):
            call = answers.answer(key).call
            if not call.is_on_spy and are_questions is not bool(self._chains or call.is_write):
                calls.setdefault(key.method_name, []).append([plain(each) for each in arguments])
        return calls

    def _lines_run(self, script: Script, trial: FlowTrial) -> frozenset[Line]:
        """Working out lines is slow, so it is done once for each way through the changed files."""
        probes = trial.observation.coverage.probes
        way = frozenset((name, each.hits) for name, each in probes.items() if self._file_of(name))
        if way and way not in self._lines:
            with self._after_chain(script, Environment()) as prepared:
                lines = self._sender.send(script.message, prepared, with_lines=True).observation.coverage.lines
            files = {name: self._file_of(name) for name in lines}
            self._lines[way] = frozenset((file, line) for name, file in files.items() if file for line in lines[name])
        return self._lines.get(way, frozenset())


def _trials_of(prepared: Prepared) -> Iterator[FlowTrial]:
    for made in prepared.made.values():
        yield from (trial for trial in made.trials if isinstance(trial, FlowTrial))
