"""How Java spells declarations and texts. `render/kotlin` has the same for Kotlin, so both share one layout."""

from collections.abc import Mapping, Sequence

from autotest.render.junit import java_text
from autotest.render.junit.imports import Imports
from autotest.render.junit.java_text import indented
from autotest.render.junit.templating import class_source, fixed_helper

ARGUMENTS = "org.junit.jupiter.params.provider.Arguments"

_PARAMETERS_A_LINE = 4

Parameters = Mapping[str, str]  # the type of each, by its name


class Syntax:
    """Types and values are given as source."""

    end = ";"  # of a statement
    deeper = java_text.CONTINUATION_INDENT  # for the later lines of a statement
    keywords = java_text.KEYWORDS
    any_type = "Object"

    @property
    def continuation(self) -> str:
        return "\n" + self.deeper

    def wrapped(self, head: str, tail: str) -> str:
        return java_text.wrapped(head, tail, self.continuation)

    def long_call(self, name: str, lines: Sequence[str]) -> str:
        """A call whose arguments are given line by line."""
        return f"{name}({f',{self.continuation}'.join(lines)})"

    def nullable(self, type_name: str) -> str:
        return type_name

    def string(self, text: str, encoding: str) -> str:
        return java_text.string_literal(text, encoding)

    def json(self, text: str, encoding: str, language_level: int, *, is_target: bool = False) -> str:
        """A request's body. `is_target` says that a method is called on it."""
        return (java_text.json_call_target if is_target else java_text.json_literal)(text, encoding, language_level)

    def comment_text(self, text: str, encoding: str) -> str:
        return java_text.javadoc_text(text, encoding)

    def check(self, template: str, imports: Imports) -> str:
        """Rewords one of the templates in `expectations`."""
        return template

    def within(self, limit: str, statement: str, imports: Imports) -> str:
        """Fails the statement when the duration `limit` has passed."""
        assert_timeout = imports.member("org.junit.jupiter.api.Assertions", "assertTimeoutPreemptively")
        return f"{assert_timeout}({limit}, () -> {statement})"

    def variable(self, type_name: str, name: str) -> str:
        """The start of a local variable's declaration, up to its equals sign."""
        return f"{type_name} {name} ="

    def field(self, type_name: str, name: str, *, is_constant: bool = False) -> str:
        """The same for a private field that never changes."""
        return f"private {'static ' if is_constant else ''}final {type_name} {name} ="

    def late_field(self, visibility: str, type_name: str, name: str) -> str:
        """A field that Spring or a set-up method fills."""
        return f"{visibility} {type_name} {name};"

    def function(
        self, modifiers: str, name: str, parameters: Parameters, returns: str, statements: Sequence[str], returned: str
    ) -> str:
        """A method that returns something. The `modifiers` are Java's."""
        body = indented("\n".join([*statements, f"return {returned};"]))
        return f"{modifiers} {returns} {name}({', '.join(self._declared(parameters))}) {{\n{body}\n}}"

    def procedure_head(self, modifier: str, name: str, parameters: Parameters, *, throws: bool) -> str:
        """The start of a method that JUnit calls, up to its opening brace."""
        declared = self._declared(parameters)
        lines = (declared[start : start + _PARAMETERS_A_LINE] for start in range(0, len(declared), _PARAMETERS_A_LINE))
        listed = ",".join(self.continuation + ", ".join(line) for line in lines)
        return f"{modifier} void {name}({listed}){' throws Exception' if throws else ''} {{".lstrip()

    def listing(self, name: str, rows: Sequence[str], imports: Imports) -> str:
        """The method that gives a parameterized test its cases. Each row is the source of one case's arguments."""
        stream, arguments = imports.name("java.util.stream.Stream"), imports.name(ARGUMENTS)
        listed = ",".join(f"{self.continuation}{arguments}.of({row})" for row in rows)
        return self.function("static", name, {}, f"{stream}<{arguments}>", [], f"{stream}.of({listed})")

    def fixed_helper(self, name: str, imports: Imports, visibility: str) -> str:
        return fixed_helper(name, imports, visibility)

    def source(self, package: str, imports: Imports, head: Sequence[str], members: Sequence[str]) -> str:
        return class_source(package, imports, head, members)

    def _declared(self, parameters: Parameters) -> list[str]:
        return [f"{type_name} {name}" for name, type_name in parameters.items()]
