"""What Kotlin's source says of compiled members: which accessors are properties, and what a value's place asks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from autotest.jvm import kotlin
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import VARARGS, Annotations, Method
from autotest.model import expressions as tree
from autotest.model.expressions import Expression
from autotest.model.java_types import ARRAY, OBJECT, STRING, JavaType, decapitalized

_ACCESSOR = re.compile(r"(?P<kind>get|set|is)(?P<stem>[^a-z].*)")
_PLAIN_STEM = re.compile(r"[A-Z][a-z]\w*")  # of others, Kotlin's name for Java's property is hard to foresee
_NO_MARKS = Annotations()
# The methods of the JDK that Kotlin shows as properties, by a supertype of their class.
_MAPPED = {"size": ("Collection", "Map"), "length": ("CharSequence",), "name": ("Enum",), "ordinal": ("Enum",)}


@dataclass(frozen=True, slots=True)
class Place:
    """Where a value goes: a parameter, a property or a result."""

    type: JavaType = OBJECT
    marks: Annotations = _NO_MARKS
    is_typed: bool = False  # whether the compiler can infer the value's type arguments from it

    @staticmethod
    def of(java_type: JavaType, marks: Annotations = _NO_MARKS) -> "Place":
        return Place(java_type, marks, is_typed=java_type != OBJECT)

    @property
    def value_class(self) -> str:
        """The class around the value in the source, where the compiled code has the bare value."""
        name = self.marks.text(kotlin.VALUE)
        return "" if name == self.type.name else name

    @property
    def is_read_only(self) -> bool:
        return bool(kotlin.nullability(self.marks)) and not self.marks.has(kotlin.MUTABLE)


@dataclass(frozen=True, slots=True)
class Property:
    """What an accessor stands for."""

    name: str
    place: Place


class Members:
    """Looks members up as far as writing their use needs it. What it does not find is written as in Java."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    def type_of(self, node: Expression) -> JavaType:
        match node:
            case str():
                return STRING
            case tree.New() | tree.Constant():
                return JavaType(node.owner)
            case tree.Factory() | tree.Edited() | tree.Local() | tree.ChainedMock() | tree.Argument():
                return node.type or OBJECT
            case tree.Static() | tree.Call():
                method = self.called_by(node)
                return method.returns.concrete() if method else OBJECT
        return OBJECT

    def called_by(self, node: tree.New | tree.Static | tree.Call) -> Method | None:
        """The overload that the arguments fit best."""
        info = self.catalog.find(self.type_of(node.target).name if isinstance(node, tree.Call) else node.owner)
        if info is None:
            return None
        named = info.constructors if isinstance(node, tree.New) else info.methods_named(node.name)
        count = len(node.arguments)
        fitting = [each for each in named if len(each.parameters) == count]
        fitting += [each for each in named if each.modifiers & VARARGS and len(each.parameters) <= count + 1]
        return max(fitting, key=lambda method: self._fit(method, node.arguments), default=None)

    def places_in(self, method: Method | None, count: int, outer: Place) -> list[Place]:
        """Of the arguments of a call whose own place is `outer`."""
        if method is None or not method.parameters:
            return [Place(is_typed=True)] * count
        places = []
        for index in range(count):
            parameter = method.parameters[min(index, len(method.parameters) - 1)]
            is_generic = any(part.is_variable for part in parameter.type.parts())
            place = Place(is_typed=outer.is_typed) if is_generic else Place.of(parameter.type, parameter.annotations)
            places.append(place)
        return places

    def accessed_by(self, owner: JavaType, method_name: str, arity: int) -> Property | None:
        """The property, where Kotlin reads or writes one in place of this call."""
        info = self.catalog.find(owner.name)
        method = next(iter(info.methods_named(method_name, arity)), None) if info else None
        if info is None or method is None:
            return None
        if arity == 0 and info.is_a(*_MAPPED.get(method_name, ())):
            return Property(method_name, Place.of(method.returns))
        accessor = _ACCESSOR.fullmatch(kotlin.source_name(method_name))
        if accessor is None or method.is_static or arity != (accessor["kind"] == "set"):
            return None
        declaring = self.catalog.find(method.owner)
        if declaring and kotlin.is_kotlin(declaring):
            is_function = bool(kotlin.nullability(method.annotations))
            return None if is_function else self._kotlin_property(owner, method, accessor)
        stem = accessor["stem"]
        getter = next((each for name in ("get", "is") for each in info.methods_named(name + stem, 0)), None)
        if getter is None or not _PLAIN_STEM.fullmatch(stem) or (arity and not _is_setter_for(method, getter)):
            return None
        name = getter.name if getter.name.startswith("is") else decapitalized(stem)
        return Property(name, Place.of(getter.returns, getter.annotations))

    def field(self, owner: JavaType, name: str) -> Place | None:
        info = self.catalog.find(owner.name)
        found = next((each for each in info.fields if each.name == name), None) if info else None
        return Place.of(found.type, found.annotations) if found else None

    def _kotlin_property(self, owner: JavaType, method: Method, accessor: re.Match[str]) -> Property:
        stem = accessor["stem"]
        names = [accessor[0]] if accessor["kind"] == "is" else [stem[0].lower() + stem[1:], f"is{stem}", stem]
        stored = (Property(name, place) for name in names if (place := self.field(owner, name)))
        declared = method.parameters[0].type if method.parameters else method.returns
        return next(stored, Property(names[0], Place.of(declared)))

    def _fit(self, method: Method, arguments: Sequence[Expression]) -> int:
        given = (ARRAY if isinstance(each, tree.ArrayOf) else self.type_of(each).name for each in arguments)
        return sum(name == parameter.type.name for name, parameter in zip(given, method.parameters, strict=False))


def _is_setter_for(setter: Method, getter: Method) -> bool:
    return setter.returns.name == "void" and setter.parameters[0].type == getter.returns
