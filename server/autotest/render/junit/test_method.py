"""One scenario as a test method: arrange, request and expect, verify."""

import re
from dataclasses import dataclass

from autotest.model.expressions import Call, Expression
from autotest.render.junit.block import Block, JavaFile
from autotest.render.junit.expectations import flux_expectations, mvc_matcher
from autotest.render.junit.java_text import javadoc_text, json_literal, string_literal
from autotest.render.junit.mockito import ASSERTIONS, write_stub, write_verification
from autotest.search.assertions.scenario import Scenario
from autotest.spring.dialect import Dialect

_SHORT_REQUEST = 90
_CONTINUED = "\n" + " " * 8
_HANG_SECONDS = 10
_LONG_RUN = re.compile(r"([A-Za-z0-9])\1{19,}")
_PLACEHOLDER = "<many>"


@dataclass(frozen=True, slots=True)
class NamedScenario:
    name: str
    display_name: str
    scenario: Scenario


def test_method(file: JavaFile, dialect: Dialect, test: NamedScenario) -> str:
    block, scenario = Block(file), test.scenario
    for stub in scenario.stubs:
        write_stub(block, stub)
    for statement in scenario.before:
        block.lines.append(f"{block.text(statement)};")
    exchange = _exchange(block, dialect, scenario)
    arranged, block.lines = block.lines, []
    for verification in scenario.verifications:
        write_verification(block, verification)
    body = "\n\n".join("\n".join(part) for part in (arranged, exchange, block.lines) if part)
    throws = "" if dialect.is_reactive else " throws Exception"
    head = [
        *_annotations(file, dialect, test),
        f"{'public ' if dialect.is_junit4 else ''}void {test.name}(){throws} {{",
    ]
    return "\n".join([*head, indented(body), "}"])


def indented(text: str) -> str:
    return "\n".join("    " + line if line else line for line in text.split("\n"))


def _annotations(file: JavaFile, dialect: Dialect, test: NamedScenario) -> list[str]:
    name, may_hang = file.imports.name, any(check.kind == "ends" for check in test.scenario.checks)
    if dialect.is_junit4:
        limit = f"(timeout = {_HANG_SECONDS}_000)" if may_hang else ""
        lines = [f"/** {javadoc_text(test.display_name, file.encoding)} */", f"@{name('org.junit.Test')}{limit}"]
    else:
        title = string_literal(test.display_name, file.encoding)
        lines = [f"@{name('org.junit.jupiter.api.Test')}", f"@{name('org.junit.jupiter.api.DisplayName')}({title})"]
    if test.scenario.dirties_context:
        lines.append("@" + name("org.springframework.test.annotation.DirtiesContext"))
    return lines


def _exchange(block: Block, dialect: Dialect, scenario: Scenario) -> list[str]:
    checks, imports = scenario.checks, block.imports
    kinds = {check.kind: check for check in checks}
    if dialect.is_reactive:
        calls = [*_chain(block, scenario.request), "exchange()", *flux_expectations(block, checks)]
        rest = (call.replace("\n", _CONTINUED + " " * 8) for call in calls[2:])
        return [f"{_CONTINUED}.".join([".".join(calls[:2]), *rest]) + ";"]
    request = _request(block, scenario.request)
    if raised := kinds.get("raised") or kinds.get("not_raised"):
        lines = [f"Throwable failure = {block.helper('failureOf')}(mvc, {request});"]
        that, exception = imports.member(ASSERTIONS, "assertThat"), block.text(raised.expected)
        if raised.kind == "not_raised":
            return [*lines, f"{that}({exception}.isInstance(failure)).isFalse();"]
        message = f"{_CONTINUED}.hasMessage({block.text(kinds['message'].expected)})" if "message" in kinds else ""
        return [*lines, f"{that}(failure).isInstanceOf({exception}){message};"]
    lines = []
    if scenario.is_async:
        result = imports.name("org.springframework.test.web.servlet.MvcResult")
        lines.append(f"{result} result = mvc.perform({request}).andReturn();")
        request = (
            imports.member("org.springframework.test.web.servlet.request.MockMvcRequestBuilders", "asyncDispatch")
            + "(result)"
        )
    performed = f"mvc.perform({request})" + "".join(
        f"{_CONTINUED}.andExpect({mvc_matcher(block, check)})" for check in checks
    )
    if "ends" in kinds and not dialect.is_junit4:
        limit = f"{imports.name('java.time.Duration')}.ofSeconds({_HANG_SECONDS})"
        in_time = imports.member("org.junit.jupiter.api.Assertions", "assertTimeoutPreemptively")
        performed = f"{in_time}({limit}, () -> {performed})"
    return [*lines, performed + ";"]


def _request(block: Block, request: Expression) -> str:
    calls = _chain(block, request)
    inline = ".".join(calls)
    if len(inline) <= _SHORT_REQUEST and "\n" not in inline:
        return inline
    deeper = _CONTINUED + " " * 8
    return f"{deeper}.".join(call.replace("\n", deeper + " " * 8) for call in calls)


def _chain(block: Block, node: Expression) -> list[str]:
    if not isinstance(node, Call):
        return [block.text(node)]
    start = _chain(block, node.target)
    if node.name in ("content", "bodyValue") and isinstance(body := node.arguments[0], str):
        return [*start, f"{node.name}({_body(block, body)})"]
    return [*start, f"{node.name}({block.arguments(node.arguments)})"]


def _body(block: Block, body: str) -> str:
    """A very long value in a JSON body is filled in, and not spelled out."""
    long_run = _LONG_RUN.search(body)
    literal = json_literal(
        body.replace(long_run[0], _PLACEHOLDER) if long_run else body, block.file.encoding, block.file.language_level
    )
    if long_run is None:
        return literal
    whole = literal if literal.startswith('"""') or "\n" not in literal else f"({literal})"
    return f'{whole}.replace("{_PLACEHOLDER}", {block.text(long_run[0])})'
