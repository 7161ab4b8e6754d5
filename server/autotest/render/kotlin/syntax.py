"""How Kotlin spells declarations and texts."""

import re
from collections.abc import Sequence

from autotest.kotlin.names import KEYWORDS, escaped
from autotest.render.junit.imports import Imports
from autotest.render.junit.java_text import LINE_WIDTH, indented, is_writable, json_lines, string_literal
from autotest.render.junit.syntax import ARGUMENTS, Parameters, Syntax
from autotest.render.junit.templating import class_source, kotlin_helper

_TEMPLATE_START = re.compile(r"\$(?=[^\W\d]|[{`\\])")  # a Unicode escape may spell a letter
_RAW_QUOTES = '"""'
_LONGEST_INLINE_CALL = 90  # characters, which leaves room for the statement around it
# Kotlin infers no type argument from nothing, and `is` is one of its keywords.
_IN_CHECKS = {
    ".is(": ".`is`(",
    "{is}": "{equalTo}",
    "{hasSize}": "{hasSize}<Any>",
    "{hasProperty}": "{hasProperty}<Any>",
}
_TEXT_BODY = "expectBody(String.class)"


def call(head: str, arguments: Sequence[str], *, may_break: bool = False) -> str:
    """The call on one line, or with a line for each argument if one of them has several, or if it is long."""
    one_line = f"{head}({', '.join(arguments)})"
    is_long = may_break and len(one_line) > _LONGEST_INLINE_CALL and len(arguments) > 1
    if not is_long and not any("\n" in argument for argument in arguments):
        return one_line
    return _one_a_line(head, arguments)


def _one_a_line(head: str, arguments: Sequence[str]) -> str:
    return "\n".join([f"{head}(", *(indented(f"{argument},") for argument in arguments), ")"])


def block(head: str, statements: Sequence[str]) -> str:
    """`head` and a lambda."""
    text = "\n".join(statements)
    one_line = f"{head} {{ {text} }}" if text else f"{head} {{ }}"
    return one_line if "\n" not in text and len(one_line) <= LINE_WIDTH else f"{head} {{\n{indented(text)}\n}}"


class KotlinSyntax(Syntax):
    """Leaves out the types and the modifiers that Kotlin does not need."""

    end = ""
    deeper = " " * 4
    keywords = KEYWORDS | {"it"}
    any_type = "Any"

    def __init__(self, has_mockk: bool) -> None:
        self._has_mockk = has_mockk

    def wrapped(self, head: str, tail: str) -> str:
        joint = head.rpartition("\n")[2] + tail.partition("\n")[0]
        return head + tail if len(joint) <= LINE_WIDTH else f"{head}\n{indented(tail.lstrip())}"

    def long_call(self, name: str, lines: Sequence[str]) -> str:
        return _one_a_line(name, lines)

    def nullable(self, type_name: str) -> str:
        return f"{type_name}?"

    def string(self, text: str, encoding: str) -> str:
        return _TEMPLATE_START.sub(r"\\$", string_literal(text, encoding))

    def json(self, text: str, encoding: str, language_level: int, *, is_target: bool = False) -> str:
        lines = json_lines(text)
        fits_raw_string = _RAW_QUOTES not in text and all(is_writable(letter, encoding) for letter in "".join(lines))
        if not lines or not fits_raw_string:
            return self.string(text, encoding)
        lines = [_TEMPLATE_START.sub("${'$'}", line) for line in lines]
        if len(lines) == 1:
            return _RAW_QUOTES + lines[0] + _RAW_QUOTES
        return "\n".join([_RAW_QUOTES, *lines, f"{_RAW_QUOTES}.trimIndent()"])

    def comment_text(self, text: str, encoding: str) -> str:
        return super().comment_text(text, encoding).replace("/*", "/&#42;")  # Kotlin's comments nest

    def check(self, template: str, imports: Imports) -> str:
        if _TEXT_BODY in template:
            expect_body = imports.member("org.springframework.test.web.reactive.server", "expectBody")
            template = template.replace(_TEXT_BODY, f"{expect_body}<String>()")
        for java, kotlin in _IN_CHECKS.items():
            template = template.replace(java, kotlin)
        return template

    def within(self, limit: str, statement: str, imports: Imports) -> str:
        return block(f"{imports.member('org.junit.jupiter.api', 'assertTimeoutPreemptively')}({limit})", [statement])

    def variable(self, type_name: str, name: str) -> str:
        return f"val {name} ="

    def field(self, type_name: str, name: str, *, is_constant: bool = False) -> str:
        return f"private val {name} ="

    def late_field(self, visibility: str, type_name: str, name: str) -> str:
        return f"{visibility} lateinit var {escaped(name)}: {type_name}"

    def function(
        self, modifiers: str, name: str, parameters: Parameters, returns: str, statements: Sequence[str], returned: str
    ) -> str:
        head = f"{_visibility(modifiers)} fun {name}({', '.join(self._declared(parameters))})".lstrip()
        if statements:
            body = indented("\n".join([*statements, f"return {returned}"]))
            return f"{head}: {returns} {{\n{body}\n}}"
        if not returned.startswith(f"{returns}("):
            head += f": {returns}"
        is_chain = returned.partition("\n")[2].startswith((f"{self.deeper}.", f"{self.deeper}{{"))
        return f"{head} =\n{indented(returned)}" if is_chain else self.wrapped(f"{head} =", f" {returned}")

    def procedure_head(self, modifier: str, name: str, parameters: Parameters, *, throws: bool) -> str:
        declared = self._declared(parameters)
        return call(f"{_visibility(modifier)} fun {name}".lstrip(), declared, may_break=True) + " {"

    def listing(self, name: str, rows: Sequence[str], imports: Imports) -> str:
        cases = (indented(f"{imports.name(ARGUMENTS)}.of({row}),") for row in rows)
        return "\n".join([f"fun {name}() = listOf(", *cases, ")"])

    def fixed_helper(self, name: str, imports: Imports, visibility: str) -> str:
        return kotlin_helper(name, imports, _visibility(visibility), self._has_mockk)

    def source(self, package: str, imports: Imports, head: Sequence[str], members: Sequence[str]) -> str:
        return class_source(escaped(package), imports, head, members, end="")

    def _declared(self, parameters: Parameters) -> list[str]:
        return [f"{escaped(name)}: {type_name}" for name, type_name in parameters.items()]


def _visibility(java_modifiers: str) -> str:
    return " ".join(each for each in java_modifiers.split() if each in ("private", "protected"))
