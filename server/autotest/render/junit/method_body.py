"""The statements of one method, written from expression trees."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from autotest.model import expressions as tree
from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType, capitalized, decapitalized
from autotest.render.junit.imports import Imports
from autotest.render.junit.java_text import CONTINUATION, string_literal
from autotest.render.junit.syntax import Syntax

MOCKITO = "org.mockito.Mockito"
INVOCATION = "call"  # the parameter of the lambda that computes a mock's answer
ASYNC_RESULT = "result"
LONG_REPETITION = 20  # from this many equal letters or words on, a text is built by repeating one
_LONGEST_REPEATED_WORD = 12

REFLECTION = "org.springframework.test.util.ReflectionTestUtils"
_ORDINALS = ("other", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_FIRST_LEVEL_WITH_REPEAT = 11
_LONG_BUILDER = 100  # characters
LONG_RUN = re.compile(rf"(.{{1,{_LONGEST_REPEATED_WORD}}}?)\1{{{LONG_REPETITION - 1},}}", re.DOTALL)
_NUMBER_SUFFIXES = {"long": "L", "float": "f"}


class Parameter(str):
    """The name of a test method's parameter, where a text would otherwise stand."""


@dataclass(slots=True)
class JavaFile:
    """What the methods of one file share."""

    imports: Imports
    encoding: str
    language_level: int
    reserved_names: Collection[str] = ()  # such as the class's fields, which a local variable must not hide
    helpers: dict[str, Expression] = field(default_factory=dict)  # those called so far, each with one of its calls
    fields: dict[str, str] = field(default_factory=dict)  # the declarations of the shared values used so far, by name
    syntax: Syntax = field(default_factory=Syntax)

    def new_body(self, shared: "SharedValues | None" = None) -> "MethodBody":
        return MethodBody(self, shared)

    def string(self, text: str) -> str:
        return self.syntax.string(text, self.encoding)


@dataclass(frozen=True, slots=True)
class SharedValues:
    """What a method takes from its class, in place of spelling it out."""

    fields: frozenset[tree.Local] = frozenset()
    callers: Mapping[Expression, tree.Local] = field(default_factory=dict)  # each with one of the `fields`
    objects: Mapping[tree.Edited, str] = field(default_factory=dict)  # each with the method that makes it
    captors: Mapping[str, JavaType] = field(default_factory=dict)  # what each captures, by its name
    constants: Mapping[str, str] = field(default_factory=dict)  # the name of each text

    @property
    def names(self) -> list[str]:
        """Each comes before those whose declarations may use it."""
        return [*self.constants.values(), *(each.name for each in self.fields), *self.captors, *self.objects.values()]


class MethodBody:
    """Collects the statements of a method, and names its local variables."""

    def __init__(self, file: JavaFile, shared: SharedValues | None = None) -> None:
        self.file = file
        self.shared = shared or SharedValues()
        self.imports = file.imports
        self.syntax = file.syntax
        self.lines: list[str] = []
        self._taken_names = {*file.reserved_names, *file.syntax.keywords, INVOCATION, ASYNC_RESULT}
        self._claimed_names: set[str] = set()
        self._chained_mocks: dict[str, str] = {}
        self._locals: dict[tree.Local, str] = {}
        self._kept: dict[int, str] = {}  # by the identity of a node, since two equal ones make two objects

    def expression(self, node: Expression) -> str:
        """The source of an expression. An object that needs statements first becomes a local variable in `lines`."""
        imports = self.imports
        if id(node) in self._kept:
            return self._kept[id(node)]
        match node:
            case None | tree.Unstubbed():
                return "null"
            case Parameter():
                return str(node)
            case str():
                return self._string(node)
            case tree.Literal():
                return primitive_literal(node)
            case tree.ClassOf():
                return f"{imports.name(node.name)}.class"
            case tree.Constant():
                return f"{imports.name(node.owner)}.{node.name}"
            case tree.New():
                diamond = "<>" if node.is_generic else ""
                return f"new {imports.name(node.owner)}{diamond}({self.arguments(node.arguments)})"
            case tree.Static(is_imported=True):
                return f"{imports.member(node.owner, node.name)}({self.arguments(node.arguments)})"
            case tree.Static():
                return f"{imports.name(node.owner)}.{node.name}({self.arguments(node.arguments)})"
            case tree.Call(name="concat"):
                return f"{self.expression(node.target)} + {self.arguments(node.arguments)}"
            case tree.Call(target=str(text)) if LONG_RUN.search(text):
                return f"({self.expression(text)}).{node.name}({self.arguments(node.arguments)})"
            case tree.Call():
                return f"{self.expression(node.target)}.{node.name}({self.arguments(node.arguments)})"
            case tree.ArrayOf():
                return f"new {imports.name(node.element)}[] {{{self.arguments(node.items)}}}"
            case tree.Factory():
                return f"{self.use_helper(node.name, node)}()"
            case tree.Helper():
                return f"{self.use_helper(node.name, node)}({self.arguments(node.arguments)})"
            case tree.Edited(base=tree.Argument()):  # inside a lambda, where there is no room for statements
                helper = self.use_helper(f"with{node.type.simple_name}Id", node)
                return f"{helper}({self.expression(node.base)})"
            case tree.Edited():
                return self._shared_object(node) or self._edited_local(node)
            case tree.Local():
                return self._local(node)
            case tree.Member():
                return node.name
            case tree.Argument():
                type_argument = f"<{imports.type(node.type)}>" if node.type else ""
                return f"{INVOCATION}.{type_argument}getArgument({node.index})"
            case tree.ChainedMock():
                return self.chained_mock(node.name, node.type)
        raise ValueError(f"{node!r} has no place in a written test")

    def arguments(self, nodes: tuple[Expression, ...]) -> str:
        return ", ".join(map(self.expression, nodes))

    def read(self, value: str, java_type: JavaType, getters: Sequence[str]) -> str:
        """The source that calls the getters in a chain, starting from `value` of that type."""
        return value + "".join(f".{getter}()" for getter in getters)

    def returned(self, node: Expression) -> str:
        """The source of what a factory returns. A long builder gets a line for each call."""
        start, calls = split_chain(node)
        parts = [self.expression(start), *(f"{call.name}({self.arguments(call.arguments)})" for call in calls)]
        one_line = ".".join(parts)
        is_builder = isinstance(start, tree.Static) and start.name == "builder"
        return f"{CONTINUATION}.".join(parts) if is_builder and len(one_line) >= _LONG_BUILDER else one_line

    def add_statement(self, node: Expression) -> None:
        statement = self.expression(node) + self.syntax.end
        self.lines.append(statement)

    def add_edit(self, variable: str, java_type: JavaType, edit: tree.Edit) -> None:
        """Adds the statement that changes one property of the variable's object, which is of that type."""
        values = self.arguments(edit.values)
        if edit.way == "reflect":
            if len(edit.values) == 1 and is_null(edit.values[0]):
                values = "(Object) null"  # a bare null would fit several overloads
            self.lines.append(f'{self.imports.name(REFLECTION)}.setField({variable}, "{edit.member}", {values});')
        elif edit.way == "call":
            self.lines.append(f"{variable}.{edit.member}({values});")
        elif edit.way == "link":
            entry = self.new_variable("entry")
            self.lines.append(f"{variable}.{edit.member}().forEach({entry} -> {entry}.{edit.back}().add({variable}));")
        elif edit.way == "add":
            self.lines.append(f"{variable}.{edit.member}().add({values});")
        else:
            self.lines.append(f"{variable}.{edit.member} = {values};")

    def take_lines(self) -> list[str]:
        """Returns the statements so far, and starts a new paragraph."""
        lines = self.lines
        self.lines = []
        return lines

    def use_helper(self, name: str, call: Expression = None) -> str:
        """Notes that the file needs this helper method, and returns its name."""
        self.file.helpers.setdefault(name, call)
        return name

    def chained_mock(self, name: str, java_type: JavaType) -> str:
        """The variable for a mock that another mock returns. It is declared at its first use."""
        if name not in self._chained_mocks:
            variable = self.new_variable(name)
            self._chained_mocks[name] = variable
            declared = self.imports.name(java_type.name)
            self.lines.append(f"{declared} {variable} = {self.imports.member(MOCKITO, 'mock')}({declared}.class);")
        return self._chained_mocks[name]

    def new_variable(self, noun: str) -> str:
        """An unused name: `order`, then `otherOrder`, `thirdOrder` and so on."""
        noun = decapitalized(re.sub(r"\W", "", noun))
        candidates = [noun, *(ordinal + capitalized(noun) for ordinal in _ORDINALS)]
        numbered = f"{noun}{len(self._taken_names)}"
        name = next((name for name in candidates if name not in self._taken_names), numbered)
        self._taken_names.add(name)
        return name

    def claim_variable(self, reserved_name: str) -> str:
        """The name that was kept free for this use, or a new one if an earlier step has claimed it."""
        if reserved_name in self._claimed_names:
            return self.new_variable(reserved_name)
        self._claimed_names.add(reserved_name)
        self._taken_names.add(reserved_name)
        return reserved_name

    def keep(self, node: Expression, java_type: JavaType) -> None:
        """Declares a variable, which from now on stands for this very node."""
        edited = node if isinstance(node, tree.Edited) else tree.Edited(node, (), java_type)
        self._kept[id(node)] = self._edited_local(edited)

    def use_field(self, local: tree.Local) -> None:
        """Takes this value from the class's field of its name, and declares no variable for it."""
        self._locals[local] = local.name

    def _local(self, node: tree.Local) -> str:
        if node not in self._locals and node in self.shared.fields:
            self.use_field(node)
            declaration = self.syntax.field(self.imports.type(node.type), node.name)
            value = self.expression(node.value) + self.syntax.end
            self.file.fields[node.name] = self.syntax.wrapped(declaration, f" {value}")
        elif node not in self._locals:
            value = self.expression(node.value)
            self._locals[node] = self.new_variable(node.name)
            declaration = self.syntax.variable(self.imports.type(node.type), self._locals[node])
            self.lines.insert(0, f"{declaration} {value}{self.syntax.end}")
        return self._locals[node]

    def _edited_local(self, node: tree.Edited) -> str:
        shared = self._shared_object(node)
        if isinstance(node.base, tree.Local):
            variable = self._local(node.base)
        else:
            variable = self.new_variable(node.type.simple_name)
            initial_value = shared or self.expression(node.base)
            self.lines.append(f"{self.imports.type(node.type)} {variable} = {initial_value};")
        for edit in () if shared else node.edits:
            self.add_edit(variable, node.type, edit)
        return variable

    def _shared_object(self, node: tree.Edited) -> str:
        name = self.shared.objects.get(node)
        return f"{self.use_helper(name, node)}()" if name else ""

    def _string(self, text: str) -> str:
        """A long run of one letter or word, as in a text that breaks a size limit, is not spelled out."""
        if name := self.shared.constants.get(text):
            declaration = self.syntax.field("String", name, is_constant=True)
            self.file.fields[name] = f"{declaration} {self.file.string(text)}{self.syntax.end}"
            return name
        parts = []
        start = 0
        for run in LONG_RUN.finditer(text):
            parts += [self.file.string(text[start : run.start()]), self._repeated(run[1], len(run[0]) // len(run[1]))]
            start = run.end()
        parts.append(self.file.string(text[start:]))
        return " + ".join(part for part in parts if part != '""') or '""'

    def _repeated(self, text: str, count: int) -> str:
        literal = self.file.string(text)
        if self.file.language_level >= _FIRST_LEVEL_WITH_REPEAT:
            return f"{literal}.repeat({count})"
        return f'String.join("", {self.imports.name("java.util.Collections")}.nCopies({count}, {literal}))'


def is_null(node: Expression) -> bool:
    """Whether the expression is written as `null`."""
    return node is None or isinstance(node, tree.Unstubbed)


def split_chain(node: Expression) -> tuple[Expression, list[tree.Call]]:
    """The start of a chain of method calls, and the calls in the order in which they are written."""
    calls: list[tree.Call] = []
    while isinstance(node, tree.Call):
        calls.insert(0, node)
        node = node.target
    return node, calls


def primitive_literal(node: tree.Literal) -> str:
    if node.primitive == "char":
        escaped = string_literal(node.text, "ascii")[1:-1].replace("'", "\\'")
        return f"'{escaped}'"
    if node.primitive in ("short", "byte"):
        return f"({node.primitive}) {node.text}"
    if node.primitive == "double" and node.text.lstrip("-").isdigit():
        return f"{node.text}.0"
    return node.text + _NUMBER_SUFFIXES.get(node.primitive, "")
