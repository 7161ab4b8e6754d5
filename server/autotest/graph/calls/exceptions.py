"""The exceptions that can leave a handler, and what answers each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from autotest.graph.calls.methods import MethodRef, Throw, behaviour_of
from autotest.graph.calls.reach import controller_of, entry_points, reached_from
from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index, passing
from autotest.graph.types.annotations import ADVICE, SPRING, Applied, find_annotation, in_ancestry, on_class
from autotest.graph.types.names import ancestry, class_named, resolve_class
from autotest.graph.types.resolved import Member, methods_of, parameter_types, type_of
from autotest.model.endpoint import Endpoint

_LOWEST_PRECEDENCE = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Thrown:
    exception: str
    file: str
    line: int
    handler: str | None = None  # ApiErrors.notFound
    handler_file: str | None = None
    handler_line: int | None = None
    status: str | None = None  # where @ResponseStatus declares it: NOT_FOUND


class _Handler(NamedTuple):
    handles: tuple[str, ...]
    member: Member


def exceptions_of(index: Index, endpoint: Endpoint) -> tuple[Thrown, ...]:
    """Those that the project's code throws, or that a method at the boundary declares."""
    controller = controller_of(index, endpoint)
    holders = [controller, *_advice_for(index, controller)] if controller and not endpoint.is_functional else []
    escaping = _escaping(index, entry_points(index, endpoint))
    return tuple(
        _answered(index, file, throw, holders)
        for file, throw in sorted(escaping, key=lambda each: (each[0], each[1].line))
    )


def _escaping(index: Index, starts: tuple[MethodRef, ...]) -> set[tuple[str, Throw]]:
    reached = reached_from(index, starts)[::-1]
    leaving = {each: {(each.file, throw) for throw in behaviour_of(index, each).throws} for each in reached}
    is_growing = True
    while is_growing:  # more than two rounds only where methods call each other
        is_growing = False
        for caller in reached:
            for call in behaviour_of(index, caller).calls:
                fresh = leaving[call.target] - leaving[caller] if call.target else ()
                if uncaught := {each for each in fresh if set(call.caught).isdisjoint(each[1].lineage)}:
                    leaving[caller] |= uncaught
                    is_growing = True
    return {each for start in starts for each in leaving[start]}


def _answered(index: Index, file: str, throw: Throw, holders: list[JavaClass]) -> Thrown:
    """The first class with a fitting handler wins, and in it the handler of the nearest superclass."""
    for holder in holders:
        fitting = (each.member for name in throw.lineage for each in _handlers(index, holder) if name in each.handles)
        if member := next(fitting, None):
            owner, method, _ = member
            status = _status(find_annotation(index, owner, method.annotations, ("ResponseStatus",), SPRING))
            label = f"{owner.declaration.simple_name}.{method.name}"
            return Thrown(throw.name, file, throw.line, label, owner.file.path, method.name_span.line, status)
    declared = class_named(index, throw.name, index.files[file].module)
    status = _status(in_ancestry(index, declared, ("ResponseStatus",), SPRING)) if declared else None
    return Thrown(throw.name, file, throw.line, status=status)


def _status(annotation: Applied | None) -> str | None:
    return next(iter(annotation.words("value", "code")), "INTERNAL_SERVER_ERROR") if annotation else None


@passing
def _handlers(index: Index, holder: JavaClass) -> list[_Handler]:
    handlers = []
    for member, *_ in methods_of(index, type_of(holder)):
        if mark := find_annotation(index, member.owner, member.method.annotations, ("ExceptionHandler",), SPRING):
            taken = tuple(each.simple_name for each in parameter_types(index, member))
            handlers.append(_Handler(mark.words("value", "exception") or taken, member))
    return handlers


def _advice_for(index: Index, controller: JavaClass) -> list[JavaClass]:
    return sorted(_applying_advice(index, controller), key=lambda advice: _order(index, advice))


def _applying_advice(index: Index, controller: JavaClass) -> Iterator[JavaClass]:
    related = index.layout.related(controller.file.module.name)
    names = list(ADVICE)
    for name in names:
        for candidate in index.classes(f"annotated:{name}"):
            mark = on_class(index, candidate, ADVICE, SPRING)
            if mark and candidate.declaration.kind == "annotation" and simple_name(candidate.name) not in names:
                names.append(simple_name(candidate.name))
            elif (
                mark
                and candidate.is_concrete
                and candidate.file.module.name in related
                and _selects(index, mark, controller)
            ):
                yield candidate


def _selects(index: Index, advice: Applied, controller: JavaClass) -> bool:
    def classes(attribute: str) -> list[JavaClass | None]:
        return [
            resolve_class(index, constants.scope, code.type.name)
            for constants, code in advice.elements(attribute)
            if code.type
        ]

    packages = [
        *advice.texts("value", "basePackages"),
        *(each.file.facts.package for each in classes("basePackageClasses") if each),
    ]
    types, annotations = classes("assignableTypes"), advice.words("annotations")
    return (
        not (packages or types or annotations)
        or any(controller.name.startswith(f"{package}.") for package in packages)
        or any(each in ancestry(index, controller) for each in types)
        or in_ancestry(index, controller, {*annotations, *(["RestController"] if "Controller" in annotations else [])})
        is not None
    )


def _order(index: Index, advice: JavaClass) -> int:
    mark = on_class(index, advice, ("Order", "Priority"))
    written = mark.text("value") if mark else ""
    if "HIGHEST_PRECEDENCE" in written:
        return -_LOWEST_PRECEDENCE
    return int(written) if written.removeprefix("-").isdecimal() else _LOWEST_PRECEDENCE
