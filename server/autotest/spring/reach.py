"""Follows calls through the project's compiled code."""

import functools
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ABSTRACT, Code, Instruction, InstructionKind

# These touch every field of a class, and so say nothing about what a request uses.
_BOILERPLATE = frozenset({"equals", "hashCode", "toString", "canEqual"})


class Reach:
    """The project's methods that the `roots` can call, directly or not.

    It does not enter the classes for which `is_opaque` holds, such as mocked ones. A virtual call does not go to the
    classes in `unrelated`, unless there is no other class that it could go to.
    """

    def __init__(
        self, catalog: Catalog, roots: Iterable[Code], is_opaque: Callable[[str], bool], unrelated: Collection[str] = ()
    ) -> None:
        self._catalog = catalog
        self._is_opaque = is_opaque
        self._unrelated = unrelated
        self.methods = self._walk(roots)  # nearest to the roots first

    @functools.cached_property
    def classes(self) -> frozenset[str]:
        """The classes of which more is reached than constructors and static initialisers."""
        return frozenset(method.owner for method in self.methods if not method.name.startswith("<"))

    def instructions(self, *kinds: InstructionKind) -> Iterator[Instruction]:
        """Yields the reached instructions of these kinds."""
        for method in self.methods:
            for instruction in method.instructions:
                if instruction.kind in kinds:
                    yield instruction

    def pairs(self) -> Iterator[tuple[Instruction, Instruction]]:
        """Yields each instruction with the next: a constant with the call that takes it, or a call with its cast."""
        for method in self.methods:
            yield from itertools.pairwise(method.instructions)

    def _walk(self, roots: Iterable[Code]) -> list[Code]:
        methods = list(dict.fromkeys(roots))
        seen = set(methods)
        followed = set()
        for method in methods:  # grows while it is read
            for instruction in method.instructions:
                reference = (instruction.kind, instruction.owner, instruction.name, instruction.descriptor)
                if not self._catalog.owns(instruction.owner) or reference in followed:
                    continue
                followed.add(reference)
                for target in self._targets(instruction):
                    if target not in seen:
                        seen.add(target)
                        methods.append(target)
        return methods

    def _targets(self, instruction: Instruction) -> Iterator[Code]:
        """Yields the methods that the instruction may cause to run."""
        kind = instruction.kind
        owner = instruction.owner
        if kind in (InstructionKind.STATIC_CALL, InstructionKind.GET_STATIC):
            yield from (code for code in self._catalog.code(owner) if code.name == "<clinit>")
        if instruction.name in _BOILERPLATE or self._is_opaque(owner):
            return
        if kind is InstructionKind.NEW and self._is_called_by_libraries(owner):
            yield from self._catalog.code(owner)
        elif kind in (InstructionKind.STATIC_CALL, InstructionKind.CALL):
            for receiver in self._receivers(instruction):
                if not self._is_opaque(receiver) and (code := self._resolve(receiver, instruction)):
                    yield code

    def _receivers(self, call: Instruction) -> list[str]:
        is_virtual = call.kind is InstructionKind.CALL and call.name != "<init>"
        if not is_virtual:
            return [call.owner]
        subtypes = self._catalog.subtypes(call.owner)
        related = [name for name in subtypes if name not in self._unrelated]
        return [call.owner, *(related or subtypes)]

    def _is_called_by_libraries(self, name: str) -> bool:
        """The project creates anonymous classes and validators, but the calls to them are not in its code."""
        is_anonymous = name.rpartition("$")[2].isdigit()
        return is_anonymous or self._catalog.is_a(name, "Validator")

    def _resolve(self, receiver: str, call: Instruction) -> Code | None:
        """Returns the receiver's own or inherited body for the call, if that is in the project."""
        if not self._catalog.owns(receiver):
            return None
        for code in self._catalog.code(receiver):
            if code.name == call.name and code.descriptor == call.descriptor and not code.modifiers & ABSTRACT:
                return code
        for parent in self._catalog.headers[receiver].supertypes:
            if inherited := self._resolve(parent, call):
                return inherited
        return None


def own_instructions(catalog: Catalog, class_name: str) -> Iterator[Instruction]:
    """Yields the instructions of all the methods that the class itself declares."""
    for code in catalog.code(class_name):
        yield from code.instructions


def code_with_inherited(catalog: Catalog, class_name: str) -> list[Code]:
    """Returns the methods of the class and of its supertypes in the project, without `equals` and the like."""
    info = catalog.find(class_name)
    if info is None:
        return []
    return [code for owner in info.supertypes for code in catalog.code(owner) if code.name not in _BOILERPLATE]
