"""Writes one step of a scenario: the statements that send its request and check the response."""

import re

from autotest.model.expressions import Call, Expression
from autotest.render.junit.expectations import mock_mvc_matcher, web_test_client_expectations
from autotest.render.junit.java_text import LINE_WIDTH
from autotest.render.junit.method_body import ASYNC_RESULT, LONG_REPETITION, MethodBody, split_chain
from autotest.render.junit.mockito import ASSERTJ
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.assertions.scenario import ScenarioStep
from autotest.spring.dialect import Dialect

FAILURE = "failure"  # the variable for the exception that a request ends in
HANG_SECONDS = 10  # after which the test that reproduces a hang gives up

_SERVLET_TESTS = "org.springframework.test.web.servlet"
_LONGEST_INLINE_REQUEST = 90  # characters; this much still fits on the line of `mvc.perform(`
_BODY_METHODS = ("content", "bodyValue")
_LONG_RUN = re.compile(rf"([A-Za-z0-9])\1{{{LONG_REPETITION - 1},}}")


def step_statements(body: MethodBody, dialect: Dialect, step: ScenarioStep, *, is_kept: bool = False) -> list[str]:
    """The statements of the request and its checks. Any variables that they need are added to `body`.

    `is_kept` says that the last statement will be assigned to a variable.
    """
    if dialect.is_reactive:
        return [_web_test_client_statement(body, step)]
    request = _mock_mvc_request(body, step.request)
    if exception := _find(step, CheckKind.RAISED) or _find(step, CheckKind.NOT_RAISED):
        return _exception_statements(body, request, exception, _find(step, CheckKind.RAISED_MESSAGE))
    return _mock_mvc_statements(body, dialect, request, step, may_join=not is_kept and not may_hang(step))


def returned_request(body: MethodBody, request: Expression) -> str:
    """A request of MockMvc as it follows `return`."""
    return _one_call_a_line(body, _request_calls(body, request))


def may_hang(step: ScenarioStep) -> bool:
    """Whether the step needs a time limit."""
    return _find(step, CheckKind.ENDS) is not None


def _find(step: ScenarioStep, kind: CheckKind) -> Check | None:
    return next((check for check in step.checks if check.kind is kind), None)


def _web_test_client_statement(body: MethodBody, step: ScenarioStep) -> str:
    calls = [*_request_calls(body, step.request), "exchange()", *web_test_client_expectations(body, step.checks)]
    client_and_verb = ".".join(calls[:2])
    return _one_call_a_line(body, [client_and_verb, *calls[2:]]) + body.syntax.end


def _exception_statements(body: MethodBody, request: str, exception: Check, message: Check | None) -> list[str]:
    failure = body.claim_variable(FAILURE)
    end = body.syntax.end
    sending = f"{body.syntax.variable('Throwable', failure)} {body.use_helper('failureOf')}(mvc, {request}){end}"
    assert_that = body.imports.member(ASSERTJ, "assertThat")
    exception_class = body.expression(exception.expected)
    if exception.kind is CheckKind.NOT_RAISED:  # then the failure may be null
        return [sending, f"{assert_that}({exception_class}.isInstance({failure})).isFalse(){end}"]
    assertion = f"{assert_that}({failure}).isInstanceOf({exception_class})"
    if message:
        assertion += f"{body.syntax.continuation}.hasMessage({body.expression(message.expected)})"
    return [sending, assertion + end]


def _mock_mvc_statements(
    body: MethodBody, dialect: Dialect, request: str, step: ScenarioStep, may_join: bool
) -> list[str]:
    imports, syntax = body.imports, body.syntax
    statements = []
    if step.is_async:
        result = body.claim_variable(ASYNC_RESULT)
        result_type = imports.name(f"{_SERVLET_TESTS}.MvcResult")
        statements.append(f"{syntax.variable(result_type, result)} mvc.perform({request}).andReturn(){syntax.end}")
        dispatch = imports.member(f"{_SERVLET_TESTS}.request.MockMvcRequestBuilders", "asyncDispatch")
        request = f"{dispatch}({result})"
    statement = f"mvc.perform({request})"
    expectations = [f".andExpect({mock_mvc_matcher(body, check)})" for check in step.checks]
    is_short = len(expectations) == 1 and len(f"{statement}{expectations[0]};") <= LINE_WIDTH and "\n" not in statement
    statement = ("" if is_short and may_join else syntax.continuation).join([statement, *expectations])
    if may_hang(step) and not dialect.is_junit4:
        limit = f"{imports.name('java.time.Duration')}.ofSeconds({HANG_SECONDS})"
        statement = syntax.within(limit, statement, imports)
    return [*statements, statement + syntax.end]


def _mock_mvc_request(body: MethodBody, request: Expression) -> str:
    calls = _request_calls(body, request)
    one_line = ".".join(calls)
    if len(one_line) <= _LONGEST_INLINE_REQUEST and "\n" not in one_line:
        return one_line
    return _one_call_a_line(body, calls, depth=2)


def _one_call_a_line(body: MethodBody, calls: list[str], depth: int = 1) -> str:
    """Joins a chain of calls. The later lines of one call, as of a JSON body, go one level deeper."""
    line_break = "\n" + body.syntax.deeper * depth
    return f"{line_break}.".join(call.replace("\n", line_break + body.syntax.deeper) for call in calls)


def _request_calls(body: MethodBody, request: Expression) -> list[str]:
    start, calls = split_chain(request)
    written = [body.expression(start)]
    for call in calls:
        if call.name in _BODY_METHODS:
            arguments = request_body(body, call.arguments[0])
        elif call.name == "with":
            arguments = body.expression(body.shared.callers.get(call.arguments[0], call.arguments[0]))
        else:
            arguments = body.arguments(call.arguments)
        written.append(f"{call.name}({arguments})")
    return written


def request_body(body: MethodBody, content: Expression) -> str:
    """A very long value in a JSON body is filled in when the test runs, as relative dates are."""
    file = body.file
    text, replacements = split_chain(content)
    if not isinstance(text, str):
        return body.expression(content)
    runs = dict.fromkeys(match[0] for match in _LONG_RUN.finditer(text))
    placeholders = {run: f"<many{number + 1 if number else ''}>" for number, run in enumerate(runs)}
    text = _LONG_RUN.sub(lambda match: placeholders[match[0]], text)
    replacements[:0] = [Call(text, "replace", (placeholder, run)) for run, placeholder in placeholders.items()]
    if not replacements:
        return body.syntax.json(text, file.encoding, file.language_level)
    calls = [f".{call.name}({body.arguments(call.arguments)})" for call in replacements]
    return body.syntax.json(text, file.encoding, file.language_level, is_target=True) + "\n".join(calls)
