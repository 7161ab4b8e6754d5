"""Writes one scenario as a test method: the stubs, each request with its checks, and then the verifications."""

from dataclasses import dataclass, field, replace

from autotest.render.junit.java_text import indented
from autotest.render.junit.method_body import JavaFile, MethodBody, SharedValues
from autotest.render.junit.mockito import JAVA_MOCKITO, Mocking, add_assertions
from autotest.render.junit.shared_request import SharedRequest
from autotest.render.junit.steps import HANG_SECONDS, may_hang, step_statements
from autotest.search.assertions.scenario import Scenario
from autotest.spring.dialect import Dialect


@dataclass(frozen=True, slots=True)
class NamedScenario:
    """A scenario with the name of its test method, and the sentence that describes it."""

    name: str
    display_name: str
    scenario: Scenario
    former_name: str = ""  # that earlier releases gave this test
    singles: tuple["NamedScenario", ...] = ()  # of a parameterized test: each of its cases as a test of its own
    request: SharedRequest | None = None  # that it may send with its differences
    values: SharedValues = field(default_factory=SharedValues)

    @property
    def shared_names(self) -> list[str]:
        """Of the fields and methods that it may share. Each comes before those whose declarations may use it."""
        return [*self.values.names, *([self.request.name] if self.request else [])]

    def as_written(self) -> Scenario:
        """The scenario, with the shared request in its last step."""
        if self.request is None:
            return self.scenario
        *earlier, last = self.scenario.steps
        return replace(self.scenario, steps=(*earlier, replace(last, request=self.request.told(last.request))))


def test_method(file: JavaFile, dialect: Dialect, test: NamedScenario, mocking: Mocking = JAVA_MOCKITO) -> str:
    """The source of the method, with its annotations."""
    paragraphs = test_paragraphs(file.new_body(test.values), dialect, mocking, test.as_written())
    return test_source(file, dialect, test, paragraphs)


def test_paragraphs(body: MethodBody, dialect: Dialect, mocking: Mocking, scenario: Scenario) -> list[list[str]]:
    """The statements of a test, in groups."""
    paragraphs = []
    for row in scenario.rows:
        body.keep(row.value, row.type)
    mocking.add_stubs(body, scenario)
    for step in scenario.steps:
        for statement in step.before:
            body.add_statement(statement)
        # Writing the request can add local variables, which belong with the set-up before it.
        statements = step_statements(body, dialect, step)
        paragraphs += [body.take_lines(), statements]
    for verification in scenario.verifications:
        mocking.add_verification(body, verification)
    for row in scenario.rows:
        add_assertions(body, body.expression(row.value), row.type, row.checks)
    return [*paragraphs, body.take_lines()]


def test_source(file: JavaFile, dialect: Dialect, test: NamedScenario, paragraphs: list[list[str]]) -> str:
    """The method with these statements, and an empty line between their paragraphs."""
    modifier = "public" if dialect.is_junit4 else ""
    signature = file.syntax.procedure_head(modifier, test.name, {}, throws=not dialect.is_reactive)
    text = "\n\n".join("\n".join(paragraph) for paragraph in paragraphs if paragraph)
    return "\n".join([*_annotations(file, dialect, test), signature, indented(text), "}"])


def _annotations(file: JavaFile, dialect: Dialect, test: NamedScenario) -> list[str]:
    name = file.imports.name
    if dialect.is_junit4:  # it has no display names, and takes a time limit as an attribute
        limit = f"(timeout = {HANG_SECONDS}_000)" if any(map(may_hang, test.scenario.steps)) else ""
        sentence = file.syntax.comment_text(test.display_name, file.encoding)
        lines = [f"/** {sentence} */", f"@{name('org.junit.Test')}{limit}"]
    else:
        title = file.string(test.display_name)
        lines = [f"@{name('org.junit.jupiter.api.Test')}", f"@{name('org.junit.jupiter.api.DisplayName')}({title})"]
    if test.scenario.dirties_context:
        lines.append("@" + name("org.springframework.test.annotation.DirtiesContext"))
    return lines
