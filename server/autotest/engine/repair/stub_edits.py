"""Writes a stub or a verification for another method, so that the mock tells of the same data as before."""

import enum
import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from autotest.engine.repair.java_names import arguments_of, package_in, source_name
from autotest.engine.repair.mock_uses import MockUse, mock_uses
from autotest.engine.repair.successors import Successor
from autotest.engine.repair.written_types import factory_types, returned_type, variable_types
from autotest.java.syntax import SyntaxNode, field_text, text_of
from autotest.jvm.classes import ClassInfo, Method
from autotest.kotlin.names import escaped
from autotest.model.java_types import PRIMITIVES, capitalized, decapitalized, simple_name
from autotest.model.test_naming import qualified_name
from autotest.render.merge.class_outline import is_kotlin, read_outline
from autotest.render.merge.editing import (
    TextEdit,
    edited,
    enclosing,
    importing,
    line_break_before,
    nodes_in,
    syntax_of,
    without_idle_imports,
)
from autotest.render.merge.rewrites import statements_of
from autotest.search.derived_queries import Condition

_MOCKITO, _MOCKITO_KOTLIN, _MOCKK = "org.mockito.Mockito", "org.mockito.kotlin", "io.mockk"
_LISTS = re.compile(r"(List\.of|Arrays\.asList|Collections\.(singleton|empty)List|new ArrayList<>)\(")
_KOTLIN_LISTS = re.compile(r"(listOf|emptyList|mutableListOf|arrayListOf)[(<]")
_OTHER_VALUES = {"String": '"other"', "long": "-1L", "int": "-1", "UUID": "new java.util.UUID(0, 0)"}
_ANY_ROW = ""  # the old answer said only that there is one


class Holder(enum.Enum):
    """How a method hands back what it found."""

    BOOLEAN = enum.auto()
    COUNT = enum.auto()
    OPTIONAL = enum.auto()
    LIST = enum.auto()
    PLAIN = enum.auto()


_HOLDERS = {"boolean": Holder.BOOLEAN, "long": Holder.COUNT, "int": Holder.COUNT, "Optional": Holder.OPTIONAL}
_HOLDERS |= dict.fromkeys(("List", "Collection", "Iterable"), Holder.LIST)


def holder_of(method: Method, entity: ClassInfo | None) -> Holder | None:
    returns = method.returns
    if entity and returns.name == entity.name:
        return Holder.PLAIN
    return _HOLDERS.get(PRIMITIVES.get(returns.name, returns.simple_name))


class CannotWrite(Exception):
    """The old stub does not say enough for the new one."""


@dataclass(slots=True)
class StubEdits:
    """Gathers changes to `file`, which is one of the `files`."""

    files: Mapping[str, str]
    file: str
    _edits: list[TextEdit] = field(default_factory=list)
    _imports: set[tuple[str, bool]] = field(default_factory=set)  # each with whether it is static
    _variables: set[tuple[str, str]] = field(default_factory=set)  # the new ones, by member

    def result(self) -> str:
        text = edited(self._text, self._edits)
        for name, is_static in sorted(self._imports):
            text = importing(text, name, is_static=is_static)
        return without_idle_imports(text, self._text)

    def retarget(self, use: MockUse, new: Successor, entity: ClassInfo | None, breaking: Condition | None) -> bool:
        """Returns whether the stub answers with a row. That meets each dropped condition but the `breaking` one."""
        stubbed = {(each.member, each.mock, each.method) for each in mock_uses(self._text) if each.is_stub}
        is_answered = new.method.name != use.method and (use.member, use.mock, new.method.name) in stubbed
        if use.is_stub and is_answered and not new.dropped:
            start = use.statement.start_byte - len(line_break_before(self._text, use.statement))
            self._edits.append(TextEdit(start, use.statement.end_byte, ""))
            return False
        edits = [TextEdit.replacing(use.name, new.method.name)]
        listed = use.call.child_by_field_name("arguments")
        if listed and new.arguments != tuple(range(len(use.arguments))):
            edits.append(TextEdit.replacing(listed, f"({', '.join(text_of(use.arguments[i]) for i in new.arguments)})"))
        set_up: list[str] = []
        holder = holder_of(new.method, entity)
        for answer in use.answers:
            was, rows = self._rows_of(use, answer, entity)
            if was is None or holder is None or (was is holder and not new.dropped):
                continue
            if holder not in (Holder.BOOLEAN, Holder.COUNT):
                rows = [self._meeting(use, row, entity, new.dropped, breaking, set_up) for row in rows]
            if was is not holder or rows:
                edits.append(TextEdit.replacing(answer, self._held(holder, rows, new.method)))
        if set_up:
            line_break = line_break_before(self._text, use.statement)
            start = use.statement.start_byte
            edits.append(TextEdit(start, start, "".join(line + line_break for line in set_up)))
        self._edits += edits
        return bool(set_up)

    def add_echo(self, test: str, mock: str, method: str) -> None:
        """Has a call such as `save` return its argument, as the real one does."""
        declaration = next(
            each for each in nodes_in(syntax_of(self._text), "method_declaration") if field_text(each, "name") == test
        )
        stub = self._echo(f"{mock}.{method}(any())")
        if stubs := [use.statement for use in mock_uses(self._text) if use.member == test and use.is_stub]:
            end = stubs[-1].end_byte
            self._edits.append(TextEdit(end, end, line_break_before(self._text, stubs[-1]) + stub))
        elif statements := statements_of(declaration):
            start, line_break = statements[0].start_byte, line_break_before(self._text, statements[0])
            self._edits.append(TextEdit(start, start, stub + line_break.rstrip(" \t") + line_break))

    def _echo(self, call: str) -> str:
        """In the words of the library that the file uses."""
        outline = read_outline(self._text)
        owners = {each.owner for each in outline.imports}
        if _MOCKK in owners:
            self._imports.add((f"{_MOCKK}.every", True))
            return f"every {{ {call} }} answers {{ firstArg() }}"
        if _MOCKITO_KOTLIN in owners:
            self._imports |= {(f"{_MOCKITO_KOTLIN}.whenever", True), (f"{_MOCKITO_KOTLIN}.any", True)}
            return f"whenever({call}).thenAnswer {{ it.arguments[0] }}"
        names = {*(each.simple_name for each in outline.imports), *(each.name for each in outline.members)}
        if not (self._is_kotlin and "any" in names):  # Kotlin tests may have a helper of that name
            self._imports.add(("org.mockito.ArgumentMatchers.any", True))
        if self._is_kotlin:
            self._imports.add(("org.mockito.BDDMockito.given", True))
            return f"given({call}).willAnswer {{ it.arguments[0] }}"
        self._imports.add((f"{_MOCKITO}.when", True))
        return f"when({call}).thenAnswer(call -> call.getArgument(0));"

    @property
    def _is_kotlin(self) -> bool:
        return is_kotlin(self._text)

    @property
    def _text(self) -> str:
        return self.files[self.file]

    def _rows_of(self, use: MockUse, answer: SyntaxNode, entity: ClassInfo | None) -> tuple[Holder | None, list[str]]:
        text = text_of(answer)
        inner = arguments_of(answer)
        if text in ("true", "false"):
            return Holder.BOOLEAN, [_ANY_ROW] if text == "true" else []
        if use.method.startswith("count") and re.fullmatch(r"[01]L?", text):
            return Holder.COUNT, [_ANY_ROW] * int(text[0])
        if text.startswith("Optional."):
            return Holder.OPTIONAL, list(map(text_of, inner))
        if _LISTS.match(text) or _KOTLIN_LISTS.match(text):
            is_copy = text.startswith("new") and inner
            return self._rows_of(use, inner[0], entity) if is_copy else (Holder.LIST, list(map(text_of, inner)))
        if text == "null":
            return Holder.PLAIN, []
        member = enclosing(answer, "method_declaration")
        variables = variable_types(member, factory_types(self.files.values())) if member else {}
        is_variable = entity and variables.get(text) == simple_name(entity.name)
        if is_variable or (entity and text.removesuffix("()") in self._factories(entity)):
            return Holder.PLAIN, [text]
        return None, []

    def _held(self, holder: Holder, rows: list[str], method: Method) -> str:
        if holder is Holder.BOOLEAN:
            return "true" if rows else "false"
        if holder is Holder.COUNT:
            return f"{len(rows)}{'L' if method.returns.simple_name.lower() == 'long' else ''}"
        if holder is Holder.LIST and self._is_kotlin:
            return f"listOf({', '.join(rows)})"
        if holder is Holder.LIST:
            self._imports.add(("java.util.Arrays", False))
            return f"Arrays.asList({', '.join(rows)})"
        if holder is Holder.OPTIONAL:
            self._imports.add(("java.util.Optional", False))
            return f"Optional.of({rows[0]})" if rows else "Optional.empty()"
        return rows[0] if rows else "null"

    def _meeting(
        self,
        use: MockUse,
        row: str,
        entity: ClassInfo | None,
        conditions: tuple[Condition, ...],
        breaking: Condition | None,
        set_up: list[str],
    ) -> str:
        """The row as the old query promised it. Adds to `set_up` the statements that make it so."""
        if row and not conditions:
            return row
        if entity is None:
            raise CannotWrite
        row = row or self._any_row(entity)
        if conditions and not row.isidentifier():
            variable = self._new_variable(use, entity)
            if self._is_kotlin:
                set_up.append(f"val {variable} = {row}")
            else:
                self._imports.add((source_name(entity.name), False))
                set_up.append(f"{simple_name(entity.name)} {variable} = {row};")
            row = variable
        for condition in conditions:
            value = _value_for(use, condition, entity, is_met=condition != breaking)
            set_up.append(self._setting(row, entity, condition.subject, value))
        return row

    def _setting(self, row: str, entity: ClassInfo, name: str, value: str) -> str:
        has_setter = entity.methods_named(setter := f"set{capitalized(name)}", 1)
        if not has_setter:
            self._imports.add(("org.springframework.test.util.ReflectionTestUtils", False))
        setting = f'ReflectionTestUtils.setField({row}, "{name}", '
        if self._is_kotlin:
            value = value.removeprefix("new ")
            return f"{row}.{escaped(name)} = {value}" if has_setter else f"{setting}{value})"
        return f"{row}.{setter}({value});" if has_setter else f"{setting}{'(Object) ' * (value == 'null')}{value});"

    def _any_row(self, entity: ClassInfo) -> str:
        # The plain factory has the shortest name. The others make a row with another id or state.
        for name, file in sorted(self._factories(entity).items(), key=lambda each: len(each[0])):
            text = self.files[file]
            if file != self.file and "abstract" not in read_outline(text).header.modifiers:
                self._imports.add((qualified_name(package_in(text), f"{read_outline(text).header.name}.{name}"), True))
            return f"{name}()"
        if self._is_kotlin:  # a mock of a data class would be null where its types forbid that
            raise CannotWrite
        self._imports |= {(f"{_MOCKITO}.mock", True), (source_name(entity.name), False)}
        return f"mock({simple_name(entity.name)}.class)"

    def _factories(self, entity: ClassInfo) -> dict[str, str]:
        """The helpers that make one, each with its file."""
        return {
            field_text(method, "name"): file
            for file, text in self.files.items()
            for method in nodes_in(syntax_of(text), "method_declaration")
            if returned_type(method) == simple_name(entity.name) and field_text(method, "parameters") == "()"
        }

    def _new_variable(self, use: MockUse, entity: ClassInfo) -> str:
        taken = variable_types(enclosing(use.call, "method_declaration") or use.call)
        plain = simple_name(entity.name)
        names = itertools.chain(
            [decapitalized(plain), f"found{plain}"], (f"found{plain}{n}" for n in itertools.count(2))
        )
        name = next(each for each in names if each not in taken and (use.member, each) not in self._variables)
        self._variables.add((use.member, name))
        return name


def _value_for(use: MockUse, condition: Condition, entity: ClassInfo, is_met: bool) -> str:
    declared = next((each.type for each in entity.fields if each.name == condition.subject), None)
    if declared is None or not condition.is_equality():
        raise CannotWrite
    wanted = condition.constant()
    if wanted is None:
        argument = use.arguments[condition.arguments[0]]
        if re.match(r"any\w*\(|nullable\(|\w+\.capture\(", text_of(argument)):
            raise CannotWrite
        wanted = text_of(arguments_of(argument)[0] if field_text(argument, "name") == "eq" else argument)
    if is_met:
        return wanted
    if wanted in ("true", "false"):
        return "false" if wanted == "true" else "true"
    if declared.name.startswith("java.time."):
        return f"{declared.name}.now()"
    return _OTHER_VALUES.get(PRIMITIVES.get(declared.name, declared.simple_name), "null")
