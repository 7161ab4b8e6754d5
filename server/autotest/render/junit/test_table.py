"""Writes the validation cases of one endpoint as one parameterized test, with a line for each."""

import dataclasses
from collections.abc import Callable, Hashable, Sequence

from autotest.model.expressions import Call, Expression, Helper
from autotest.model.java_types import capitalized
from autotest.render.junit.java_text import indented
from autotest.render.junit.json_body import name_at
from autotest.render.junit.method_body import JavaFile, MethodBody, Parameter
from autotest.render.junit.names import display_name, test_name
from autotest.render.junit.shared_request import JSON_FIELD, PARAMETER
from autotest.render.junit.test_method import NamedScenario
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.assertions.scenario import InvalidInput, Scenario

CASES_SUFFIX = "_cases"  # after the test's name, that of the method which lists its cases

_PARAMS = "org.junit.jupiter.params"
_CONDITION = "an input is invalid"
_MOST_LISTED_INPUTS = 3  # in the name of an endpoint's second table
_OWN_TO_A_CASE = ("purpose", "conditions", "steps", "invalid_input", "bits", "lines")  # of a scenario's fields

_Columns = dict[str, list[Expression]]  # by the parameter's name


def with_tables(stem: str, tests: Sequence[NamedScenario]) -> list[NamedScenario]:
    """Joins those of one endpoint's tests that differ only in the invalid input and in texts that they expect."""
    groups: dict[Hashable, list[NamedScenario]] = {}
    for test in tests:
        groups.setdefault(_likeness(test.scenario) or test.name, []).append(test)
    taken = {test.name for test in tests}
    joined = []
    for group in groups.values():
        scenario = _worded(group[0].scenario, _CONDITION)
        if test_name(stem, scenario, ()) in taken:
            labels = dict.fromkeys(each.slot.label for test in group for each in test.scenario.conditions)
            inputs = " or ".join(labels) if len(labels) <= _MOST_LISTED_INPUTS else "another input"
            scenario = _worded(scenario, f"{inputs} is invalid")
        name = test_name(stem, scenario, taken) if len(group) > 1 else None
        if name is None:
            joined += group
        else:
            taken.add(name)
            table = NamedScenario(name, display_name(scenario), scenario, singles=tuple(group))
            joined.append(dataclasses.replace(table, request=group[0].request, values=group[0].values))
    return joined


def table_members(
    body: MethodBody, test: NamedScenario, paragraphs_of: Callable[[Scenario], list[list[str]]]
) -> list[str]:
    """The source of the test, and of the method that lists its cases. The paragraphs are written with `body`."""
    file = body.file
    scenarios = [single.scenario for single in test.singles]
    inputs = [each.invalid_input for each in scenarios if each.invalid_input]
    columns: _Columns = {}

    def column(noun: str, values: list[Expression]) -> Parameter:
        name = next((name for name in columns if columns[name] == values), None) or body.new_variable(noun)
        columns[name] = values
        return Parameter(name)

    column("condition", [each.summary for each in scenarios])
    field = column("field", [each.field for each in inputs])
    value = Parameter(body.new_variable("value"))
    columns[value] = [each.value for each in inputs]
    by_position = zip(*(each.steps[-1].checks for each in scenarios), strict=True)
    checks = tuple(_with_parameters(alike, column) for alike in by_position)
    step = dataclasses.replace(test.scenario.steps[-1], request=_request(inputs[0], field, value), checks=checks)
    scenario = dataclasses.replace(test.scenario, steps=(step,))
    paragraphs = paragraphs_of(dataclasses.replace(test, scenario=scenario).as_written())

    name = file.imports.name
    parameters = dict.fromkeys(columns, "String")
    parameters[value] = file.syntax.nullable(file.syntax.any_type if inputs[0].is_in_json else "String")
    method = [
        f'@{name(f"{_PARAMS}.ParameterizedTest")}(name = "{{0}}")',
        f'@{name(f"{_PARAMS}.provider.MethodSource")}("{test.name}{CASES_SUFFIX}")',
        f"@{name('org.junit.jupiter.api.DisplayName')}({file.string(test.display_name)})",
        file.syntax.procedure_head("", test.name, parameters, throws=True),
        indented("\n\n".join("\n".join(paragraph) for paragraph in paragraphs if paragraph)),
        "}",
    ]
    return ["\n".join(method), _cases_method(file, test.name, columns)]


def _worded(scenario: Scenario, wording: str) -> Scenario:
    conditions = tuple(dataclasses.replace(each, wording=wording) for each in scenario.conditions)
    return dataclasses.replace(scenario, conditions=conditions)


def _likeness(scenario: Scenario) -> Hashable:
    """What the tests of one table share; None for a test that can be in none."""
    invalid = scenario.invalid_input
    if invalid is None or len(scenario.steps) > 1 or scenario.rows or scenario.dirties_context:
        return None
    step = scenario.steps[0]
    checks = [(each.kind, len(each.subject), isinstance(each.expected, str) or each.expected) for each in step.checks]
    request = (invalid.valid_request, invalid.is_in_json, step.before, step.is_async)
    rest = (getattr(scenario, each.name) for each in dataclasses.fields(scenario) if each.name not in _OWN_TO_A_CASE)
    return repr((request, checks, *rest))


def _with_parameters(alike: Sequence[Check], column: Callable[[str, list[Expression]], Parameter]) -> Check:
    first = alike[0]
    subject = tuple(
        parts[0] if len(set(parts)) == 1 else column("path" if first.is_about_json else "name", list(parts))
        for parts in zip(*(each.subject for each in alike), strict=True)
    )
    if all(each.expected == first.expected for each in alike):
        return Check(first.kind, subject, first.expected)
    noun = "errorCode" if first.kind is CheckKind.FIELD_ERROR else "expected"
    if first.is_about_json and subject == first.subject:
        noun += capitalized(name_at(subject[0]))
    return Check(first.kind, subject, column(noun, [each.expected for each in alike]))


def _request(invalid: InvalidInput, field: Parameter, value: Parameter) -> Expression:
    change = Helper(JSON_FIELD if invalid.is_in_json else PARAMETER, (field, value), None)
    return Call(invalid.valid_request, "with", (change,))


def _cases_method(file: JavaFile, test: str, columns: _Columns) -> str:
    body = file.new_body()
    rows = [body.arguments(row) for row in zip(*columns.values(), strict=True)]
    return file.syntax.listing(test + CASES_SUFFIX, rows, file.imports)
