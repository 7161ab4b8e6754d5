"""The project's compiled methods that some starting points can call."""

import functools
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ABSTRACT, Code, Instruction

_BOILERPLATE = frozenset({"equals", "hashCode", "toString", "canEqual"})


class Reach:
    """Stops at the classes that `is_opaque` names, which are mocked. A call goes to no override in `unrelated`."""

    def __init__(
        self, catalog: Catalog, roots: Iterable[Code], is_opaque: Callable[[str], bool], unrelated: Collection[str] = ()
    ) -> None:
        self._unrelated = unrelated
        self._catalog = catalog
        self._is_opaque = is_opaque
        self.methods = list(dict.fromkeys(roots))  # nearest first
        seen = set(self.methods)
        followed: set[tuple[str, ...]] = set()
        for method in self.methods:
            for step in method.steps:
                if catalog.owns(step.owner) and step[:4] not in followed:
                    followed.add(step[:4])
                    targets = [code for code in dict.fromkeys(self._targets(step)) if code not in seen]
                    seen.update(targets)
                    self.methods += targets

    @functools.cached_property
    def classes(self) -> frozenset[str]:
        return frozenset(method.owner for method in self.methods if not method.name.startswith("<"))

    def steps(self, *kinds: str) -> Iterator[Instruction]:
        return (step for method in self.methods for step in method.steps if step.kind in kinds)

    def pairs(self) -> Iterator[tuple[Instruction, Instruction]]:
        """Each step with the next: a constant with the call that takes it, or a call with its cast."""
        return (pair for method in self.methods for pair in itertools.pairwise(method.steps))

    def _targets(self, step: Instruction) -> Iterator[Code]:
        if step.kind in ("static", "getstatic"):
            yield from (code for code in self._catalog.code(step.owner) if code.name == "<clinit>")
        if step.name in _BOILERPLATE or self._is_opaque(step.owner):
            return
        if step.kind == "new" and self._is_called_by_libraries(step.owner):
            yield from self._catalog.code(step.owner)
        elif step.kind in ("static", "call"):
            is_virtual = step.kind == "call" and step.name != "<init>"
            subtypes = self._catalog.subtypes(step.owner) if is_virtual else ()
            for receiver in (step.owner, *([name for name in subtypes if name not in self._unrelated] or subtypes)):
                if not self._is_opaque(receiver) and (code := self._inherited(receiver, step)):
                    yield code

    def _is_called_by_libraries(self, name: str) -> bool:
        return name.rpartition("$")[2].isdigit() or self._catalog.is_a(name, "Validator")

    def _inherited(self, receiver: str, call: Instruction) -> Code | None:
        for code in self._catalog.code(receiver):
            if code.name == call.name and code.descriptor == call.descriptor and not code.modifiers & ABSTRACT:
                return code
        parents = self._catalog.headers[receiver].supertypes if self._catalog.owns(receiver) else []
        return next(filter(None, (self._inherited(parent, call) for parent in parents)), None)


def code_with_inherited(catalog: Catalog, class_name: str) -> list[Code]:
    info = catalog.find(class_name)
    owners = info.supertypes if info else ()
    return [code for owner in owners for code in catalog.code(owner) if code.name not in _BOILERPLATE]
