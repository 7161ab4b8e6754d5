"""Turns a chain of set-ups into the statements of a test. Their helpers are in flow_helpers.java.jinja."""

import dataclasses
from collections.abc import Mapping

from autotest.jvm.protocol import AsyncState
from autotest.model.expressions import Call, Expression, Helper, Member, New, integer, walk
from autotest.model.java_types import capitalized
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.assertions.mock_use import MockUse
from autotest.search.assertions.scenario import Matcher, MatcherKind, ScenarioStep, Stub
from autotest.search.core.case import Carried, Case
from autotest.search.core.trial import Trial
from autotest.search.flows.chains import Prepared
from autotest.search.flows.runner import FlowRunner, Flows
from autotest.search.flows.scenario import Assignment, Exchange, Statement, Variable, WrittenSetUp
from autotest.search.flows.set_ups import Cell, Cells, Find, Insert, Reading, Send, SetUp, Source, Update
from autotest.search.flows.world import Chain, Planned

_SIGN_IN = "signIn"  # the variable for the response to signing in


class Writer:
    """Writes the set-ups of one module."""

    def __init__(self, flows: Flows, literals: LiteralWriter, caller_class: str) -> None:
        self.literals = literals
        self._flows = flows
        self._world = flows.world
        self._caller_class = caller_class

    def set_ups(self, chain: Chain, prepared: Prepared) -> tuple[WrittenSetUp, ...]:
        written = (self._set_up(planned, prepared) for planned in chain)
        return tuple(each for each in written if each.statements)

    def step(self, runner: FlowRunner, case: Case, trial: Trial, checks: tuple[Check, ...]) -> ScenarioStep:
        """The case's request, with the test's variables in it."""
        step = runner.written_step(case, self.spelled(runner.request_of(case).carried))
        return ScenarioStep(step.request, checks, step.before, trial.response.async_state is AsyncState.COMPLETED)

    def spelled(self, carried: Mapping[str, Carried]) -> dict[str, Expression]:
        return {placeholder: self.value(each) for placeholder, each in carried.items()}

    def value(self, cell: Cell, inside: str = "") -> Expression:
        """`inside` names the person whose own set-up is being written, and who is no variable there yet."""
        carried = self._world.resolved(cell) if isinstance(cell, Carried) else cell
        if not isinstance(carried, Carried):
            return str(carried)
        if carried.source not in self._world:
            return Member(key_variable(carried.source))
        set_up = self._world[carried.source]
        if carried.column.startswith("$"):
            return Call(Member(set_up.name), "read", (carried.column,))
        if carried.column:
            key = self.value(Carried(set_up.name), inside)
            return Helper("stored", (set_up.table, carried.column, self._key_name(set_up.table), key), None)
        if _is_caller(set_up) and set_up.name != inside:
            return Call(Member(set_up.name), "id")
        return Member(key_variable(set_up.name))

    def key(self, reading: Reading, table: str, constants: Mapping[str, str], response: str) -> Expression:
        """How a test learns the key of the row that the request with this response stored."""
        if reading.source is Source.COLUMN:
            found_by = (reading.argument, constants[reading.argument])
            return Helper("stored", (table, self._key_name(table), *found_by), None)
        if reading.source is Source.NEWEST:
            return Helper("newest", (table, self._key_name(table)), None)
        return _read(reading, Member(response))

    def _set_up(self, planned: Planned, prepared: Prepared) -> WrittenSetUp:
        set_up = planned.set_up
        statements = self._statements(planned, prepared)
        last = statements[-1] if statements else None
        result = last.variable if isinstance(last, Assignment) else None
        used = self._variables_in(set_up, statements)
        calls = (key for trial in prepared.made[set_up.name].trials for key in trial.calls)
        fields = {mock.field for mock in self._flows.context.plan.plain_mocks}
        mocks = tuple(dict.fromkeys(key.mock for key in calls if key.mock in fields))
        if planned.changed or (len(statements) == 1 and isinstance(set_up.actions[0], Find | Insert)):
            return WrittenSetUp("", (), tuple(statements), result, (), mocks)
        if set_up.like and set_up.like in self._world:
            original = self._world[set_up.like]
            borrowed = prepared.having(original.name, prepared.made[set_up.name])
            shared = self._set_up(Planned(original, Case()), borrowed)
            if len(shared.parameters) == len(used) and self._calls_alike(original, set_up):
                return dataclasses.replace(shared, arguments=used)
        return WrittenSetUp(self._method_name(set_up), used, tuple(statements), result, used, mocks)

    def _calls_alike(self, one: SetUp, other: SetUp) -> bool:
        """A constant key or a caller without a credential is spelled out in a step, and not passed to it."""
        differing = {self._world.origin(name) for name in set(one.needs) ^ set(other.needs)}
        return not any("" in each.constants or (each.person and not _is_caller(each)) for each in differing)

    def _statements(self, planned: Planned, prepared: Prepared) -> list[Statement]:
        set_up = planned.set_up
        trials = iter(prepared.made[set_up.name].trials)
        has_key = bool(set_up.table and self._world.tables.key_column(set_up.table)) and not set_up.previous
        key = Variable(key_variable(set_up.name)) if has_key and "" not in set_up.constants else None
        statements: list[Statement] = []
        for index, action in enumerate(set_up.actions):
            own_key = key if index == 0 else None
            if isinstance(action, Send):
                case = Case({**action.case, **planned.changed})
                statements += self._sending(set_up, Send(action.endpoint, case), next(trials), index, own_key)
            elif own_key or not isinstance(action, Find):
                call = self._database_call(set_up, action)
                statements.append(Assignment(own_key, call) if own_key else call)
        if _is_caller(set_up):
            statements.append(Assignment(Variable(set_up.name, is_caller=True), self._caller(set_up)))
        return statements

    def _sending(self, set_up: SetUp, action: Send, trial: Trial, index: int, key: Variable | None) -> list[Statement]:
        runner = self._flows.runner(action.endpoint)
        checks = [Check(CheckKind.STATUS, expected=integer(trial.status))]
        if trial.envelope and not isinstance(code := trial.envelope.code, bool):
            checks.append(
                Check(CheckKind.JSON, (trial.envelope.path,), code if isinstance(code, str) else integer(code))
            )
        stubs = tuple(map(_for_any_arguments, MockUse(runner, self.literals, [trial]).stubs()))
        step = self.step(runner, action.case, trial, tuple(checks))
        if key is None or set_up.key is None:
            return [Exchange(step, stubs, _SIGN_IN if set_up.person and index > 0 else "")]
        response = f"{set_up.name}Response"
        value = self.key(set_up.key, set_up.table, set_up.constants, response)
        return [Exchange(step, stubs, response if Member(response) in walk(value) else ""), Assignment(key, value)]

    def _database_call(self, set_up: SetUp, action: Insert | Update | Find) -> Expression:
        def flat(cells: Cells) -> list[Expression]:
            return [part for column, cell in cells for part in (column, self.value(cell, set_up.name))]

        if isinstance(action, Insert):
            return Helper("insertRow", (action.table, *flat(action.values)), None)
        if isinstance(action, Update):
            return Helper("updateRow", (action.table, *flat((action.key, *action.values))), None)
        found_by = flat(((action.column, action.value),))
        return Helper("stored", (action.table, self._key_name(action.table), *found_by), None)

    def _caller(self, set_up: SetUp) -> Expression:
        credential = set_up.person.credential if set_up.person else None
        assert credential is not None
        has_key = self._world.tables.key_column(set_up.table) is not None
        key = self.value(Carried(set_up.name), set_up.name) if has_key else None
        response = None if credential.reading.source is Source.CONSTANT else Member(_SIGN_IN)
        caller = New(self._caller_class, (key, response))
        if not credential.is_header:
            return caller
        return Call(caller, "sending", (credential.header, credential.prefix, _read(credential.reading, response)))

    def _variables_in(self, set_up: SetUp, statements: list[Statement]) -> tuple[Variable, ...]:
        """Those of earlier set-ups that the statements use, in the order of their first use."""
        of_needs = {}
        for name in set_up.needs:
            origin = self._world.origin(name)
            variable = Variable(origin.name, True) if _is_caller(origin) else Variable(key_variable(origin.name))
            of_needs[variable.name] = variable
        expressions = [
            each.step.request if isinstance(each, Exchange) else each.value if isinstance(each, Assignment) else each
            for each in statements
        ]
        used = [node.name for each in expressions for node in walk(each) if isinstance(node, Member)]
        variables = [of_needs[name] for name in dict.fromkeys(used) if name in of_needs]
        return tuple(sorted(variables, key=lambda each: not each.is_caller))

    def _method_name(self, set_up: SetUp) -> str:
        """As in `givenSecondOrder`, `givenPaidOrder` and `signInAlice`."""
        return ("signIn" if _is_caller(set_up) else "given") + capitalized(set_up.name)

    def _key_name(self, table: str) -> str:
        column = self._world.tables.key_column(table)
        return column.name if column else ""


def key_variable(name: str) -> str:
    return f"{name}Id"


def _is_caller(set_up: SetUp) -> bool:
    return set_up.person is not None and set_up.person.credential is not None


def _read(reading: Reading, response: Expression) -> Expression:
    match reading.source:
        case Source.JSON:
            return Helper("read", (response, reading.argument), None)
        case Source.BODY:
            return Call(Call(response, "getResponse"), "getContentAsString")
        case Source.HEADER:
            return Call(Call(response, "getResponse"), "getHeader", (reading.argument,))
        case Source.LOCATION:
            return Helper("idInLocation", (response,), None)
    return reading.argument


def _for_any_arguments(stub: Stub) -> Stub:
    """A shared step is called with other keys and callers than those of the run that showed its stubs."""
    matchers = (Matcher(MatcherKind.ANY, each.parameter_type, may_be_null=True) for each in stub.matchers)
    return dataclasses.replace(stub, matchers=tuple(matchers))
