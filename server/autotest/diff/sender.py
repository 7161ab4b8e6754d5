"""Sends one message to a running revision, with the mocks' answers that it asks for."""

import copy
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from autotest.diff.questions import answer_saying, finds_a_row, has_same_criteria
from autotest.diff.routes import Route
from autotest.diff.scripts import Message
from autotest.jvm.protocol import CallKey, MockAnswers, Response, RunOptions, Step
from autotest.model.expressions import Expression, Factory, Literal, Static, filled_in, walk
from autotest.search.assertions.envelopes import Envelopes
from autotest.search.core.case import Case, LaterCalls, Path, Shape, Slot, Throws, Value, call_of
from autotest.search.core.runner import CaseRunner
from autotest.search.flows.chains import Prepared
from autotest.search.flows.database import Database
from autotest.search.flows.names import is_token
from autotest.search.flows.runner import FlowTrial
from autotest.search.flows.set_ups import Reading, Source, json_texts
from autotest.search.inputs.callers import SignIn
from autotest.search.inputs.clients import request_expression
from autotest.search.inputs.kinds import ValueKind

_SESSIONS = "autotest.worker.Sessions"
_NO_ACCESS_TOKEN = re.compile(r"(?i)refresh|type|expir|csrf")
_OTHER_FORM = "a mock's result has another form, so it cannot give the same answer"


class Unplayable(Exception):
    """Its text says why a script shows nothing in this revision."""


class Sender:
    """`runner_of` gives None for a route that the revision lacks. Without a database, repositories are mocks."""

    def __init__(self, runner_of: Callable[[Route], CaseRunner | None], database: Database | None) -> None:
        self._runner_of = runner_of
        self._database = database
        self._active: CaseRunner | None = None  # whose mocks' answers the worker holds
        self._envelopes: dict[Route, Envelopes] = {}

    def runner(self, route: Route) -> CaseRunner:
        runner = self._runner_of(route)
        if runner is None:
            raise Unplayable(f"{route.label} is not served")
        return runner

    def send(self, message: Message, prepared: Prepared, *, with_lines: bool = False) -> FlowTrial:
        """The database must be in the prepared state."""
        runner = self.runner(message.route)
        options = RunOptions(in_detail=True, with_lines=with_lines)
        given = message.given
        answers = runner.answers.changed(given)
        trial = self._run(runner, self._step(runner, message, prepared), message.route, given, answers, options)
        # A mock's answer can be set only once its call is known, and setting one may lead to further calls.
        for _ in {*_calls_set_in(given), *message.results}:
            given = _with_renamed_calls(runner, message, trial.calls)
            if runner.answers.changed(given) == answers:
                break
            answers = runner.answers.changed(given)
            if self._database:
                self._database.restore(prepared.state)
            trial = self._run(runner, self._step(runner, message, prepared), message.route, given, answers, options)
        has_new_calls = bool(message.known_calls) and not message.known_calls.issuperset(trial.calls)
        if has_new_calls and not _calls_set_in(given).issubset(trial.calls):
            raise Unplayable("the code asks its mocks other questions, so they cannot give the same answers")
        if not self._database and not all(_fits(runner, given, path) for path in given if path[0] in trial.calls):
            raise Unplayable(_OTHER_FORM)
        if self._database and not trial.is_lost:
            trial.changes = self._database.changes_since(prepared.state)
        return trial

    def made_up_for(self, route: Route, trial: FlowTrial) -> Iterator[str]:
        """The values in the answers that the mocks gave."""
        runner = self.runner(route)
        factories = dict(runner.context.fixtures.factories)
        pending = [answer for key in set(trial.calls) for answer in runner.answers.sequence(key, trial.case)]
        for expression in pending:  # grows while it is read
            for node in walk(expression):
                if isinstance(node, str | Literal):
                    yield node if isinstance(node, str) else node.text
                elif isinstance(node, Factory) and node.name in factories:
                    pending.append(factories.pop(node.name)[1])

    def _run(
        self,
        runner: CaseRunner,
        step: Step,
        route: Route,
        given: Case,
        changed: Mapping[CallKey, Sequence[Expression]],
        options: RunOptions,
    ) -> FlowTrial:
        context = runner.context
        if self._active is not runner:
            self._active = runner
            context.executor.reset()
        if route not in self._envelopes:
            self._envelopes[route] = Envelopes(context, runner.handler.method)
        factories = context.fixtures.factories
        answers = MockAnswers(
            changed, runner.answers.learn, lambda: {name: each[1] for name, each in factories.items()}
        )
        observation = context.executor.run(runner.clock.after_set_up((step,)), answers, options)
        return FlowTrial(context, self._envelopes[route], given, observation)

    def _step(self, runner: CaseRunner, message: Message, prepared: Prepared) -> Step:
        dialect = runner.context.module.dialect
        request = copy.copy(message.request)
        values = {placeholder: prepared.value_of(carried) for placeholder, carried in request.carried.items()}
        sign_in = runner.caller.build(message.given)
        if self._database:
            sign_in = SignIn(processors=sign_in.processors if dialect.has_security_test else ())
        credential = message.credential
        token = _token_in(prepared.made[message.signed_in_by].response, credential.reading) if credential else ""
        if token is None or None in values.values():
            raise Unplayable("an earlier answer lacks the token or the value that its requests need")
        if credential and credential.reading.source is Source.SESSION:
            sign_in = SignIn(processors=(Static(_SESSIONS, "of", (token,)), *sign_in.processors))
        elif credential and credential.reading.source is Source.COOKIE:
            name, _, value = token.partition("=")
            request.cookies = [*request.cookies, (name, value)]
        elif credential:
            request.headers = [*request.headers, (credential.header, credential.prefix + token)]
        return Step(
            client=dialect.client,
            before=(*runner.clock.statements(message.given), *sign_in.before),
            request=filled_in(request_expression(runner.context, request, sign_in), values),
            handler=runner.handler.entry_point,
        )


def _token_in(response: Response, reading: Reading) -> str | None:
    """A token that this side has moved or renamed still signs the caller in, so that the other endpoints can run."""
    token = reading.of(response)
    if token is not None or reading.source is not Source.JSON:
        return token
    texts = [(path.rpartition(".")[2], text) for path, text in json_texts(response.body)]
    namesakes = {text for name, text in texts if name == reading.argument.rpartition(".")[2]}
    tokens = {text for name, text in texts if is_token(name) and not _NO_ACCESS_TOKEN.search(name)}
    found = namesakes or tokens
    return found.pop() if len(found) == 1 else None


def _fits(runner: CaseRunner, given: Case, path: Path) -> bool:
    """Whether this side's answer has a place for the value. An `Optional` and its bare content have other places."""
    key = call_of(path[0])
    assert key is not None
    answer, value = runner.answers.answer(key), given[path]
    if given.value_of(answer.slot) is Shape.UNSTUBBED:
        return True
    if len(path) > 1:
        return any(slot.path[:2] == path[:2] for case in (given, Case()) for slot in answer.slots(case))
    if isinstance(value, Shape):
        return value in (answer.slot.default, *(option.value for option in answer.slot.options))
    return isinstance(value, Throws) or answer.slot.kind is not ValueKind.SHAPE


def _calls_set_in(case: Case) -> set[CallKey]:
    return {key for path in case if (key := call_of(path[0]))}


def _with_renamed_calls(runner: CaseRunner, message: Message, calls: Collection[CallKey]) -> Case:
    """The message's values, where a call that took the place of another gets that one's answer."""
    gone = [key for key in message.calls if key not in calls]
    new = [key for key in dict.fromkeys(calls) if key not in message.known_calls]
    renamed = dict(zip(gone, new, strict=False))

    def moved(path: Path) -> Path:
        key = call_of(path[0])
        if key is None or key not in renamed:
            return path
        return (LaterCalls(renamed[key]) if isinstance(path[0], LaterCalls) else renamed[key], *path[1:])

    values = {moved(path): value for path, value in message.given.items()}
    for old, key in renamed.items():
        answer = runner.answers.answer(key)
        kind, result = message.results.get(old, (answer.slot.kind, ""))
        if kind is not answer.slot.kind and not answer.call.is_write and not isinstance(result, Throws):
            values = {path: value for path, value in values.items() if call_of(path[0]) != key}
            values[answer.slot.path] = _in_another_form(result, old, key, answer.slot)
    return Case(values)


def _in_another_form(result: Value, old: CallKey, new: CallKey, slot: Slot) -> Value:
    """As when `existsBySku` has become `findBySku`. Even their usual answers may disagree."""
    is_found = finds_a_row(result)
    value = None if is_found is None else answer_saying(slot, is_found)
    if value is None or not has_same_criteria(old.method_name, new.method_name):
        raise Unplayable(_OTHER_FORM)
    return value
