"""The statements of one Kotlin function, written from expression trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeGuard

from autotest.jvm import kotlin
from autotest.jvm.classes import VARARGS, Method
from autotest.kotlin.names import escaped
from autotest.model import expressions as tree
from autotest.model.expressions import Expression
from autotest.model.java_types import ARRAY, BOXES, OBJECT, PRIMITIVES, STRING, JavaType, capitalized, parse_type
from autotest.render.junit.expectations import HAMCREST
from autotest.render.junit.helper_methods import Factories
from autotest.render.junit.method_body import LONG_RUN, REFLECTION, JavaFile, MethodBody, SharedValues, is_null
from autotest.render.kotlin.collections import FLOWS, Collected, collected
from autotest.render.kotlin.imports import KotlinImports
from autotest.render.kotlin.members import Members, Place
from autotest.render.kotlin.objects import construction_of
from autotest.render.kotlin.syntax import block, call

_UNTYPED = Place()
_TYPED = Place(is_typed=True)
_SMALLEST_LONG = str(-(2**63))  # Kotlin reads the digits before the sign, and they are too many
_MOCKK_ARGUMENTS = ("firstArg", "secondArg", "thirdArg")


@dataclass(slots=True, kw_only=True)
class KotlinFile(JavaFile):
    """What the functions of one file share."""

    imports: KotlinImports
    members: Members
    factories: Factories
    has_mockk: bool
    has_mockito_kotlin: bool

    def new_body(self, shared: SharedValues | None = None) -> "KotlinBody":
        return KotlinBody(self, shared)


class KotlinBody(MethodBody):
    """An object's changes go into `apply`, so it needs no variable unless the test checks it later."""

    file: KotlinFile
    imports: KotlinImports

    def expression(self, node: Expression) -> str:
        return self.value(node, _UNTYPED)

    def returned(self, node: Expression) -> str:
        return self.value(node, _TYPED)

    def value(self, node: Expression, place: Place) -> str:
        """The source of an expression that goes into this place."""
        if id(node) in self._kept:
            return self._kept[id(node)]
        if place.value_class and not is_null(node):
            return f"{self.imports.name(place.value_class)}({self.value(node, _TYPED)})"
        if items := collected(node, place):
            return self._collection(items, place)
        match node:
            case tree.Literal():
                return self._literal(node)
            case tree.ClassOf():
                return self._class_literal(node.name)
            case tree.Constant():
                owner = self.imports.owner(node.owner)
                return (
                    owner
                    if node.name == "INSTANCE" and self._is_object(node.owner)
                    else f"{owner}.{escaped(node.name)}"
                )
            case tree.Edited(base=tree.Argument()):
                return f"{self.use_helper(f'with{node.type.simple_name}Id', node)}({self.value(node.base, _TYPED)})"
            case tree.Edited() | tree.New() | tree.Call(target=tree.New(), name="newInstance"):
                return self._object(node, place)
            case tree.Static():
                return self._static(node, place)
            case tree.Call():
                return self._call(node)
            case tree.ArrayOf():
                return self._array(node)
            case tree.Member():
                return escaped(node.name)
            case tree.Argument():
                return self._argument(node, place)
            case tree.ChainedMock():
                return self.chained_mock(node.name, place.type if place.type.name == node.type.name else node.type)
        return super().expression(node)

    def read(self, value: str, java_type: JavaType, getters: Sequence[str]) -> str:
        members = self.file.members
        dot = "."
        for getter in getters:
            if found := members.accessed_by(java_type, getter, 0):
                value += dot + escaped(found.name)
                place = found.place
            else:
                value += f"{dot}{escaped(getter)}()"
                method = members.called_by(tree.Call(tree.Argument(0, java_type), getter))
                place = Place.of(method.returns, method.annotations) if method else _UNTYPED
            dot = "?." if place.marks.has(kotlin.NULLABLE, "Nullable") else dot
            java_type = place.type.concrete()
        return value

    def add_edit(self, variable: str, java_type: JavaType, edit: tree.Edit) -> None:
        statement = self._edit(variable, java_type, edit)
        self.lines.append(statement)

    def chained_mock(self, name: str, java_type: JavaType) -> str:
        if name not in self._chained_mocks:
            self._chained_mocks[name] = self.new_variable(name)
            self.lines.append(f"val {self._chained_mocks[name]} = {self.new_mock(java_type)}")
        return self._chained_mocks[name]

    def new_mock(self, java_type: JavaType) -> str:
        mocked = self.imports.type(java_type)
        if self.file.has_mockk:
            return f"{self.imports.member('io.mockk', 'mockk')}<{mocked}>(relaxed = true)"
        return f"{self.mockito_function('mock')}<{mocked}>()"

    def mockito_function(self, name: str) -> str:
        """One of mockito-kotlin's, or else our helper of the same name."""
        if self.file.has_mockito_kotlin:
            return self.imports.member("org.mockito.kotlin", name)
        return self.use_helper(name)

    def _edited_local(self, node: tree.Edited) -> str:
        value = self.value(node if node.edits else node.base, Place.of(node.type))
        variable = self.new_variable(node.type.simple_name)
        declared = f": {self.imports.type(node.type)}" if node.type.arguments else ""
        self.lines.append(f"val {variable}{declared} = {value}")
        return variable

    def _repeated(self, text: str, count: int) -> str:
        return f"{self.file.string(text)}.repeat({count})"

    def _object(self, node: tree.Edited | tree.New | tree.Call, place: Place) -> str:
        if isinstance(node, tree.Edited) and (shared := self._shared_object(node)):
            return shared
        members = self.file.members
        made = construction_of(node, members.catalog, self.file.factories)
        if made is None:
            if isinstance(node, tree.Edited):
                return self._applied(self._spelled_out(node.base, node.type), node.type, node.edits)
            return self._new(node, place) if isinstance(node, tree.New) else self._call(node)
        java_type = JavaType(made.class_name)
        values = {
            name: self.value(each, members.field(java_type, name) or _TYPED) for name, each in made.arguments.items()
        }
        is_named = len(values) > 1 or made.original
        arguments = [f"{escaped(name)} = {value}" if is_named else value for name, value in values.items()]
        head = f"{self.expression(made.original)}.copy" if made.original else self.imports.name(made.class_name)
        return self._applied(call(head, arguments, may_break=True), java_type, made.edits)

    def _spelled_out(self, base: Expression, java_type: JavaType) -> str:
        """Before `apply`, nothing tells the compiler a new object's type arguments."""
        if isinstance(base, tree.New) and java_type.arguments:
            made = self.imports.type(JavaType(base.owner, java_type.arguments))
            return call(made, self._arguments_of(base, _TYPED))
        return self.expression(base)

    def _applied(self, value: str, java_type: JavaType, edits: Sequence[tree.Edit]) -> str:
        if not edits:
            return value
        return value + block(".apply", [self._edit("this", java_type, edit) for edit in edits])

    def _edit(self, variable: str, java_type: JavaType, edit: tree.Edit) -> str:
        members = self.file.members

        def member(name: str) -> str:
            is_implicit = (
                variable == "this" and name not in self._taken_names - self.syntax.keywords
            )  # a local variable would hide it
            return escaped(name) if is_implicit else f"{variable}.{escaped(name)}"

        if edit.way == "reflect":
            arguments = [variable, self.file.string(edit.member), *map(self.expression, edit.values)]
            return call(f"{self.imports.name(REFLECTION)}.setField", arguments)
        if edit.way == "field":
            return (
                f"{member(edit.member)} = {self.value(edit.values[0], members.field(java_type, edit.member) or _TYPED)}"
            )
        if edit.way == "link":  # only Java classes get one
            return f"{member(edit.member)}().forEach {{ it.{edit.back}().add({variable}) }}"
        if edit.way == "add":
            getter = members.accessed_by(java_type, edit.member, 0)
            collection = member(getter.name) if getter else f"{member(edit.member)}()"
            if getter and getter.place.marks.has(kotlin.NULLABLE):
                collection += "!!"
            return call(f"{collection}.add", [self.value(each, _TYPED) for each in edit.values])
        if found := members.accessed_by(java_type, edit.member, len(edit.values)):
            return f"{member(found.name)} = {self.value(edit.values[0], found.place)}"
        setting = tree.Call(tree.Argument(0, java_type), edit.member, edit.values)
        return call(member(kotlin.source_name(edit.member)), self._arguments_of(setting, _TYPED))

    def _new(self, node: tree.New, place: Place) -> str:
        info = self.file.members.catalog.find(node.owner)
        variables = len(info.variables) if info and not node.arguments else 0
        head = self.imports.owner(node.owner) + _unknown_types(variables, place)
        return call(head, self._arguments_of(node, place), may_break=True)

    def _static(self, node: tree.Static, place: Place) -> str:
        method = self.file.members.called_by(node)
        if (node.owner, node.name) == (HAMCREST, "is"):
            head = self.imports.member(HAMCREST, "equalTo")
        elif node.is_imported:
            head = self.imports.member(node.owner, node.name)
        elif node.owner.endswith("Kt"):
            head = self.imports.top_level(node.owner, node.name)
        else:
            head = f"{self.imports.owner(node.owner)}.{escaped(node.name)}"
        variables = len(method.variables) if method and not node.arguments else 0
        return call(head + _unknown_types(variables, place), self._arguments_of(node, place))

    def _call(self, node: tree.Call) -> str:
        members = self.file.members
        target, owner = self.expression(node.target), members.type_of(node.target)
        if node.name == "concat":
            return f"{target} + {self.arguments(node.arguments)}"
        if isinstance(node.target, str) and LONG_RUN.search(node.target):
            target = f"({target})"
        if not node.arguments and (found := members.accessed_by(owner, node.name, 0)) and owner != STRING:
            return f"{target}.{escaped(found.name)}"
        name = "toByteArray" if (owner, node.name) == (STRING, "getBytes") else kotlin.source_name(node.name)
        return target + call(f".{escaped(name)}", self._arguments_of(node, _TYPED))

    def _arguments_of(self, node: tree.New | tree.Static | tree.Call, place: Place) -> list[str]:
        method = self.file.members.called_by(node)
        nodes = _without_array_of_varargs(method, node.arguments)
        places = self.file.members.places_in(method, len(nodes), place)
        return [self.value(each, own) for each, own in zip(nodes, places, strict=True)]

    def _collection(self, made: Collected, place: Place) -> str:
        items = [self.value(each, Place(is_typed=place.is_typed)) for each in made.items]
        if made.is_map:
            items = [f"{key} to {value}" for key, value in zip(items[::2], items[1::2], strict=True)]
        function = self.imports.top_level(FLOWS, made.function) if made.function == "flowOf" else made.function
        variables = 0 if items else 1 + made.is_map
        return call(function + _unknown_types(variables, place), items, may_break=True)

    def _array(self, node: tree.ArrayOf) -> str:
        if node.element in BOXES:  # a byte needs no conversion here
            items = [each.text if _is_small_number(each) else self.expression(each) for each in node.items]
            return call(f"{node.element}ArrayOf", items)
        element = self.imports.type(parse_type(node.element))
        return call(f"arrayOf<{element}>", [self.value(each, _TYPED) for each in node.items])

    def _argument(self, node: tree.Argument, place: Place) -> str:
        declared = f"<{self.imports.type(node.type or OBJECT)}>" if node.type or not place.is_typed else ""
        if not self.file.has_mockk:
            return f"it.getArgument{declared}({node.index})"
        is_named = node.index < len(_MOCKK_ARGUMENTS)
        return f"{_MOCKK_ARGUMENTS[node.index]}{declared}()" if is_named else f"arg{declared}({node.index})"

    def _literal(self, node: tree.Literal) -> str:
        if _is_small_number(node):
            digits = f"({node.text})" if node.text.startswith("-") else node.text
            return f"{digits}.to{capitalized(node.primitive)}()"
        return "Long.MIN_VALUE" if node == tree.Literal("long", _SMALLEST_LONG) else super().expression(node)

    def _class_literal(self, name: str) -> str:
        if name.endswith(ARRAY):
            return f"{self.imports.name(name)}::class.java"
        return f"{self.imports.name(name)}::class.{'javaObjectType' if name in PRIMITIVES else 'java'}"

    def _is_object(self, class_name: str) -> bool:
        info = self.file.members.catalog.find(class_name)
        return class_name == "kotlin.Unit" or (info is not None and kotlin.is_object(info))


def _unknown_types(count: int, place: Place) -> str:
    """The type arguments of a call from which the compiler can infer none."""
    return f"<{', '.join(['Any'] * count)}>" if count and not place.is_typed else ""


def _is_small_number(node: Expression) -> TypeGuard[tree.Literal]:
    return isinstance(node, tree.Literal) and node.primitive in ("short", "byte")


def _without_array_of_varargs(method: Method | None, nodes: tuple[Expression, ...]) -> tuple[Expression, ...]:
    if method and method.modifiers & VARARGS and len(nodes) == len(method.parameters):
        *first, last = nodes
        return (*first, *last.items) if isinstance(last, tree.ArrayOf) else nodes
    return nodes
