"""Writes a flow as a test method, and a set-up as the named step that tests share."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from autotest.model.expressions import Expression, Helper
from autotest.render.junit.java_text import indented
from autotest.render.junit.method_body import MOCKITO, JavaFile, MethodBody, SharedValues
from autotest.render.junit.mockito import ASSERTJ, JAVA_MOCKITO, Mocking
from autotest.render.junit.steps import step_statements
from autotest.render.junit.test_method import NamedScenario, test_source
from autotest.render.junit.test_table import table_members
from autotest.search.assertions.checks import CheckKind
from autotest.search.assertions.scenario import Scenario
from autotest.search.dates.spelling import TODAY
from autotest.search.flows.scenario import Assignment, Exchange, FlowScenario, Statement, Variable, WrittenSetUp
from autotest.spring.dialect import Dialect

_MVC_RESULT = "org.springframework.test.web.servlet.MvcResult"
_BEFORE = "before"  # the variable for the database's contents
_LONGEST_CALL = 100  # characters; a longer one gets a line for each column and its value
_TAKES_COLUMNS = ("insertRow", "updateRow", "assertStored")


@dataclass(frozen=True, slots=True)
class FlowMethods:
    """Writes the methods of one file."""

    file: JavaFile
    dialect: Dialect
    caller_class: str
    database_class: str
    mocking: Mocking = JAVA_MOCKITO

    def test(self, test: NamedScenario) -> list[str]:
        """The method, and that of its cases if it is parameterized."""
        body = self.new_body(test.values)
        if test.singles:
            return table_members(body, test, functools.partial(self._paragraphs, body))
        return [test_source(self.file, self.dialect, test, self._paragraphs(body, test.as_written()))]

    def _paragraphs(self, body: MethodBody, scenario: Scenario) -> list[list[str]]:
        assert isinstance(scenario, FlowScenario)
        arranging = [line for set_up in scenario.set_ups for line in self._arranging(body, set_up)]
        self.mocking.add_stubs(body, scenario)
        end = body.syntax.end
        step = scenario.steps[-1]
        expects_nothing_stored = any(check.kind is CheckKind.NOTHING_STORED for check in step.checks)
        if expects_nothing_stored:
            acting = [f"{body.use_helper('failureOf')}(mvc, {body.expression(step.request)}){end}"]
        else:
            acting = self._statement(body, Exchange(step, result=scenario.result), is_paragraph=True)
        arranging += body.take_lines()
        checking = [line for each in scenario.afterwards for line in self._statement(body, each)]
        if scenario.changes_nothing or expects_nothing_stored:
            contents = f"{body.imports.name(self.database_class)}.contents()"
            if scenario.journals:
                contents = body.expression(Helper("contentsWithout", scenario.journals, None))
            arranging.append(f"{body.syntax.variable('Object', _BEFORE)} {contents}{end}")
            checking.append(f"{body.imports.member(ASSERTJ, 'assertThat')}({contents}).isEqualTo({_BEFORE}){end}")
        for verification in scenario.verifications:
            self.mocking.add_verification(body, verification)
        checking += body.take_lines()
        return [_without_unused_variables(arranging, [*acting, *checking]), acting, checking]

    def step(self, set_up: WrittenSetUp, visibility: str) -> str:
        """Steps are always Java."""
        body = self.new_body()
        *statements, last = set_up.statements
        lines = [line for each in statements for line in self._statement(body, each)]
        if isinstance(last, Assignment):
            value = self._expression(body, last.value)
            ending = [f"return {value};"]
        else:
            lines += self._statement(body, last)
            ending = []
        lines += self._forgetting_calls(body, set_up) + ending
        parameters = ", ".join(f"{self._type(each)} {each.name}" for each in set_up.parameters)
        returned = self._type(set_up.result) if set_up.result else "void"
        text = indented("\n".join(lines))
        return f"{visibility} {returned} {set_up.method}({parameters}) throws Exception {{\n{text}\n}}"

    def new_body(self, shared: SharedValues | None = None) -> MethodBody:
        body = self.file.new_body(shared)
        body.use_field(TODAY)
        return body

    def _arranging(self, body: MethodBody, set_up: WrittenSetUp) -> list[str]:
        if not set_up.method:
            lines = [line for each in set_up.statements for line in self._statement(body, each)]
            return lines + self._forgetting_calls(body, set_up)
        call = f"{set_up.method}({', '.join(each.name for each in set_up.arguments)}){body.syntax.end}"
        return [f"{self._declaration(set_up.result)} {call}" if set_up.result else call]

    def _statement(self, body: MethodBody, statement: Statement, is_paragraph: bool = False) -> list[str]:
        """Unless it is a paragraph of its own, the lines begin with the variables that it needs."""
        syntax = body.syntax
        if isinstance(statement, Exchange):
            for stub in statement.stubs:
                self.mocking.add_stub(body, stub)
            for before in statement.step.before:
                body.add_statement(before)
            lines = step_statements(body, self.dialect, statement.step, is_kept=bool(statement.result))
            if statement.result:
                declaration = syntax.variable(body.imports.name(_MVC_RESULT), statement.result)
                sending = lines[-1].removesuffix(syntax.end)
                lines[-1] = f"{declaration} {sending}{syntax.continuation}.andReturn(){syntax.end}"
        elif isinstance(statement, Assignment):
            lines = [f"{self._declaration(statement.variable)} {self._expression(body, statement.value)}{syntax.end}"]
        else:
            lines = [self._expression(body, statement) + syntax.end]
        return lines if is_paragraph else [*body.take_lines(), *lines]

    def _expression(self, body: MethodBody, node: Expression) -> str:
        text = body.expression(node)
        if not isinstance(node, Helper) or node.name not in _TAKES_COLUMNS or len(text) <= _LONGEST_CALL:
            return text
        table, *others = map(body.expression, node.arguments)
        pairs = [f"{column}, {value}" for column, value in zip(others[::2], others[1::2], strict=True)]
        return body.syntax.long_call(node.name, [table, *pairs])

    def _forgetting_calls(self, body: MethodBody, set_up: WrittenSetUp) -> list[str]:
        """A test's verifications count only the calls that its own request causes."""
        return [
            f"{body.imports.member(MOCKITO, 'clearInvocations')}({mock}){body.syntax.end}"
            for mock in set_up.called_mocks
        ]

    def _declaration(self, variable: Variable) -> str:
        return self.file.syntax.variable(self._type(variable), variable.name)

    def _type(self, variable: Variable) -> str:
        return self.file.imports.name(self.caller_class) if variable.is_caller else "String"


def _without_unused_variables(lines: Sequence[str], later: Sequence[str]) -> list[str]:
    """A row that only has to be there is made without keeping its key."""
    kept: list[str] = []
    for line in reversed(lines):
        declared = re.match(r"(?:String|TestCaller|MvcResult|val) (\w+) = ", line)
        code = re.sub(r'""".*?"""|"(?:\\.|[^"\\\n])*"', "", "\n".join([*kept, *later]), flags=re.DOTALL)
        if not declared or re.search(rf"\b{declared[1]}\b", code):
            kept.insert(0, line)
        elif not re.match(r"(read|stored|newest|idInLocation)\(", line[declared.end() :]):
            kept.insert(0, re.sub(r"\n *\.andReturn\(\)(?=;?$)", "", line[declared.end() :]))
    return kept
