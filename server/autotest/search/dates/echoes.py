"""Asserts a request's relative date where it comes back: in the response, or in what a mock is given.

Such a value differs from replay to replay, and would be asserted only by its shape.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from autotest.jvm.protocol import CallKey, Snapshot
from autotest.model.expressions import Expression
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.assertions.json_paths import json_values
from autotest.search.assertions.scenario import ArgumentCheckKind, Matcher, MatcherKind, Scenario
from autotest.search.assertions.surroundings import FAR_EAST, FAR_WEST
from autotest.search.core.case import Case
from autotest.search.core.runner import CaseRunner
from autotest.search.dates.spelling import as_object, as_text

_LOCAL_TYPES = ("java.time.LocalDate", "java.time.LocalDateTime")


class _Passed(NamedTuple):
    """An argument of a mock's only call, or a property of it."""

    call: CallKey
    position: int
    getters: tuple[str, ...] = ()


_Echoes = Mapping[str | _Passed, Expression]  # a text is a JSON path


def with_echoed_dates(runner: CaseRunner, case: Case, scenario: Scenario) -> Scenario:
    """The scenario with exact checks of the echoes that show in every time zone."""
    if not scenario.outcome.is_success or not runner.request.build(case).dates or not runner.budget.allows():
        return scenario
    echoes = dict(_echoes(runner, case))
    for environment in (FAR_EAST, FAR_WEST):
        if echoes:
            with runner.context.executor.simulating(environment):
                echoes = {place: date for place, date in _echoes(runner, case) if echoes.get(place) == date}
    stubs = (replace(each, matchers=_exact(each.call.key, each.matchers, echoes)) for each in scenario.stubs)
    verified = (replace(each, matchers=_exact(each.call.key, each.matchers, echoes)) for each in scenario.verifications)
    checks = (_exact_check(check, echoes) for check in scenario.steps[-1].checks)
    return replace(scenario, stubs=tuple(stubs)).expecting(tuple(checks), tuple(verified))


def _echoes(runner: CaseRunner, case: Case) -> Iterator[tuple[str | _Passed, Expression]]:
    dates: dict[tuple[str, str | None], Expression] = {}  # by the type and the text of their values
    for moment in runner.request.build(case).dates.values():
        # A compared date counts from the test's one `today`, as the request's do.
        objects = (as_object(replace(moment, is_compared=True), moment.today or moment.day, t) for t in _LOCAL_TYPES)
        for expression in (as_text(moment), *objects):
            if value := runner.context.executor.evaluate(expression):
                dates.setdefault((value.type, value.text), expression)

    trial = runner.run(case, in_detail=True)
    for path, text in json_values(trial.json):
        if isinstance(text, str) and (date := dates.get(("java.lang.String", text))):
            yield path, date
    for key, arguments in zip(trial.calls, trial.observation.arguments, strict=False):
        for place, passed in _passed_values(key, arguments) if trial.calls.count(key) == 1 else ():
            if passed and (date := dates.get((passed.type, passed.text))):
                yield place, date


def _passed_values(key: CallKey, arguments: tuple[Snapshot | None, ...]) -> Iterator[tuple[_Passed, Snapshot | None]]:
    for position, argument in enumerate(arguments):
        yield _Passed(key, position), argument
        if argument and argument.getters:
            yield from ((_Passed(key, position, (getter,)), value) for getter, value in argument.getters.items())


def _exact_check(check: Check, echoes: _Echoes) -> Check:
    if check.kind is CheckKind.JSON_IS_STRING and check.subject[0] in echoes:
        return Check(CheckKind.JSON, check.subject, echoes[check.subject[0]])
    return check


def _exact(key: CallKey, matchers: tuple[Matcher, ...], echoes: _Echoes) -> tuple[Matcher, ...]:
    exact = []
    for position, matcher in enumerate(matchers):
        if matcher.kind is MatcherKind.ANY and (date := echoes.get(_Passed(key, position))):
            exact.append(Matcher(MatcherKind.EXACT, matcher.parameter_type, date))
            continue
        checks = []
        for check in matcher.checks:
            date = echoes.get(_Passed(key, position, check.getters))
            is_echo = date and check.kind is ArgumentCheckKind.NOT_NULL
            checks.append(replace(check, kind=ArgumentCheckKind.EQUALS, expected=date) if is_echo else check)
        exact.append(replace(matcher, checks=tuple(checks)))
    return tuple(exact)
