"""The statements of one method, written from expression trees."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from autotest.model import expressions as tree
from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType, capitalized, decapitalized
from autotest.render.junit.imports import Imports
from autotest.render.junit.java_text import KEYWORDS, string_literal

MOCKITO = "org.mockito.Mockito"
_ORDINALS = ("", "other", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_LONG_REPETITION = 20


@dataclass(slots=True)
class JavaFile:
    """What the methods of one file share."""

    imports: Imports
    encoding: str
    language_level: int
    fields: Collection[str] = ()
    helpers: dict[str, Expression] = field(default_factory=dict)  # those used, by name


class Block:
    def __init__(self, file: JavaFile) -> None:
        self.file, self.imports = file, file.imports
        self.lines: list[str] = []
        self._names = {*file.fields, *KEYWORDS, "call", "result"}
        self._chained: dict[str, str] = {}

    def text(self, node: Expression) -> str:
        """An object that needs statements becomes a local variable first."""
        imports = self.imports
        match node:
            case None | tree.Unstubbed():
                return "null"
            case str():
                return self._string(node)
            case tree.Literal():
                return _literal(node)
            case tree.ClassOf():
                return f"{imports.name(node.name)}.class"
            case tree.Constant():
                return f"{imports.name(node.owner)}.{node.name}"
            case tree.New():
                return (
                    f"new {imports.name(node.owner)}{'<>' if node.is_generic else ''}({self.arguments(node.arguments)})"
                )
            case tree.Static():
                callee = (
                    imports.member(node.owner, node.name)
                    if node.is_imported
                    else f"{imports.name(node.owner)}.{node.name}"
                )
                return f"{callee}({self.arguments(node.arguments)})"
            case tree.Call():
                return f"{self.text(node.target)}.{node.name}({self.arguments(node.arguments)})"
            case tree.ArrayOf():
                return f"new {imports.name(node.element)}[] {{{self.arguments(node.items)}}}"
            case tree.Factory():
                return self.helper(node.name, node) + "()"
            case tree.Helper():
                return f"{self.helper(node.name, node)}({self.arguments(node.arguments)})"
            case tree.Edited(base=tree.Argument()):
                return f"{self.helper(f'with{node.type.simple_name}Id', node)}({self.text(node.base)})"
            case tree.Edited():
                return self._local(node)
            case tree.Member():
                return node.name
            case tree.Argument():
                return f"call.{f'<{imports.type(node.type)}>' if node.type else ''}getArgument({node.index})"
            case tree.ChainedMock():
                return self.chained_mock(node.name, node.type)
        raise ValueError(f"{node!r} has no place in a written test")

    def arguments(self, nodes: tuple[Expression, ...]) -> str:
        return ", ".join(map(self.text, nodes))

    def helper(self, name: str, definition: Expression = None) -> str:
        self.file.helpers.setdefault(name, definition)
        return name

    def chained_mock(self, name: str, java_type: JavaType) -> str:
        if name not in self._chained:
            self._chained[name] = variable = self.variable(name)
            declared = self.imports.name(java_type.name)
            self.lines.append(f"{declared} {variable} = {self.imports.member(MOCKITO, 'mock')}({declared}.class);")
        return self._chained[name]

    def variable(self, noun: str) -> str:
        noun = decapitalized(re.sub(r"\W", "", noun))
        candidates = (ordinal + capitalized(noun) if ordinal else noun for ordinal in _ORDINALS)
        name = next((name for name in candidates if name not in self._names), f"{noun}{len(self._names)}")
        self._names.add(name)
        return name

    def edit(self, variable: str, edit: tree.Edit) -> None:
        values = self.arguments(edit.values)
        if edit.way == "reflect":
            setter = self.imports.name("org.springframework.test.util.ReflectionTestUtils") + ".setField"
            self.lines.append(
                f'{setter}({variable}, "{edit.member}", {"(Object) null" if values == "null" else values});'
            )
        else:
            forms = {"call": f"({values})", "add": f"().add({values})", "field": f" = {values}"}
            self.lines.append(f"{variable}.{edit.member}{forms[edit.way]};")

    def _local(self, node: tree.Edited) -> str:
        variable = self.variable(node.type.simple_name)
        made = self.text(node.base)
        self.lines.append(f"{self.imports.type(node.type)} {variable} = {made};")
        for edit in node.edits:
            self.edit(variable, edit)
        return variable

    def _string(self, text: str) -> str:
        run = len(text) - len(text.rstrip(text[-1:]))
        if run < _LONG_REPETITION:
            return string_literal(text, self.file.encoding)
        letter, start = string_literal(text[-1], self.file.encoding), text[:-run]
        repeated = f"{letter}.repeat({run})"
        if self.file.language_level < 11:
            repeated = f'String.join("", {self.imports.name("java.util.Collections")}.nCopies({run}, {letter}))'
        return f"{string_literal(start, self.file.encoding)} + {repeated}" if start else repeated


def _literal(node: tree.Literal) -> str:
    if node.primitive == "char":
        return "'" + string_literal(node.text, "ascii")[1:-1].replace("'", "\\'") + "'"
    if node.primitive in ("short", "byte"):
        return f"({node.primitive}) {node.text}"
    is_whole_double = node.primitive == "double" and node.text.lstrip("-").isdigit()
    return node.text + (".0" if is_whole_double else {"long": "L", "float": "f"}.get(node.primitive, ""))
