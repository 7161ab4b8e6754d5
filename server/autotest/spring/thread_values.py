"""Finds what code reads from a thread's context, such as the current user, and the methods that put it there."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Instruction, InstructionKind, Method
from autotest.model.expressions import Expression, Static
from autotest.model.java_types import JavaType, decapitalized
from autotest.spring.reach import Reach

_WRITING_CALLS = ("set", "put", "push")
_CLEARING_CALLS = ("remove", "set", "clear")


@dataclass(frozen=True, slots=True)
class ThreadValue:
    """A value in a static `ThreadLocal`, which a test sets with its holder's own method."""

    owner: str
    field: str
    setter: str
    name: str
    type: JavaType
    getter: str  # where the holder has several values, the method that reads this one
    clean_up: Expression

    def is_read_by(self, reach: Reach) -> bool:
        if self.getter:
            return _runs(reach, self.owner, self.getter)
        return any((each.owner, each.name) == (self.owner, self.field) for each in _reads(reach))

    def is_set_by(self, reach: Reach) -> bool:
        return _runs(reach, self.owner, self.setter)


def thread_values(catalog: Catalog, reach: Reach, package: str | None) -> list[ThreadValue]:
    """The values that the reached code reads, and that a test in `package` can both set and clear."""
    fields = {(each.owner, each.name) for each in _reads(reach) if catalog.owns(each.owner)}
    return [
        value
        for owner, field in sorted(fields)
        if catalog.is_visible(owner, package)
        for value in _values_in(catalog, owner, field)
        if value.is_read_by(reach)
    ]


def _values_in(catalog: Catalog, owner: str, field: str) -> Iterator[ThreadValue]:
    info = catalog.find(owner)
    methods = [each for each in (info.methods if info else ()) if each.is_static and each.is_public]
    commands = [each for each in methods if each.returns.name == "void"]
    setters = [each for each in commands if len(each.parameters) == 1 and _makes(catalog, each, field, _WRITING_CALLS)]
    clearers = [each for each in commands if not each.parameters and _makes(catalog, each, field, _CLEARING_CALLS)]
    for setter in setters:
        java_type = setter.parameters[0].type.concrete()
        stem = setter.name.removeprefix("set")
        getter = f"get{stem}" if len(setters) > 1 else ""
        if clearers:
            clean_up = Static(owner, clearers[0].name)
        elif len(setters) == 1 and not java_type.is_primitive:
            clean_up = Static(owner, setter.name, (None,))
        else:
            continue
        name = catalog.parameter_names(setter)[0] or decapitalized(stem or java_type.simple_name)
        yield ThreadValue(
            owner, field, setter.name, decapitalized(stem) if getter else name, java_type, getter, clean_up
        )


def _makes(catalog: Catalog, method: Method, field: str, calls: Collection[str]) -> bool:
    """Whether the method, with the others of its class that it calls, reads the field and makes one of the calls."""
    code = catalog.code_of(method)
    reach = Reach(catalog, [code] if code else [], lambda name: name != method.owner)
    uses_field = any(each.name == field for each in _reads(reach))
    return uses_field and any(call.name in calls for call in reach.instructions(InstructionKind.CALL))


def _reads(reach: Reach) -> Iterator[Instruction]:
    return (each for each in reach.instructions(InstructionKind.GET_STATIC) if each.descriptor.endswith("ThreadLocal;"))


def _runs(reach: Reach, owner: str, method: str) -> bool:
    return any((code.owner, code.name) == (owner, method) for code in reach.methods)
