"""Finds the exceptions that can leave a handler, and the @ExceptionHandler that answers each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from autotest.graph.calls.behaviour import behaviour_of
from autotest.graph.calls.methods import MethodRef, Throw
from autotest.graph.calls.reach import controller_of, reached_from
from autotest.graph.endpoints.handlers import entry_points
from autotest.graph.index import keys
from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index, cached_until_edit
from autotest.graph.types.annotations import ADVICE, SPRING, MergedAnnotation, in_ancestry, on_class, on_method
from autotest.graph.types.names import ancestry, class_named, resolve_class
from autotest.graph.types.resolved import Member, methods_of, parameter_types, type_of
from autotest.model.endpoint import Endpoint

_LOWEST_PRECEDENCE = 2**31 - 1  # Spring's Ordered.LOWEST_PRECEDENCE, the order of advice that states none


@dataclass(frozen=True, slots=True)
class Thrown:
    """An exception that can leave a handler: where it is thrown, and what answers it."""

    exception: str
    file: str
    line: int
    handler: str | None = None  # ApiErrors.notFound
    handler_file: str | None = None
    handler_line: int | None = None
    status: str | None = None  # where @ResponseStatus declares it: NOT_FOUND


class _ThrowSite(NamedTuple):
    file: str
    throw: Throw


class _ExceptionHandler(NamedTuple):
    exceptions: tuple[str, ...]  # simple names
    member: Member


def exceptions_of(index: Index, endpoint: Endpoint) -> tuple[Thrown, ...]:
    """The exceptions that the project's code throws, or that a method at a boundary declares."""
    controller = controller_of(index, endpoint)
    handler_classes = []
    if controller and not endpoint.is_functional:
        advice = sorted(_advice_for(index, controller), key=lambda each: _order_of(index, each))
        handler_classes = [controller, *advice]
    sites = _uncaught(index, entry_points(index, endpoint))
    in_order = sorted(sites, key=lambda site: (site.file, site.throw.line))
    return tuple(_with_its_handler(index, site, handler_classes) for site in in_order)


def _uncaught(index: Index, starts: tuple[MethodRef, ...]) -> set[_ThrowSite]:
    """Passes each method's exceptions up to its callers until nothing changes."""
    callees_first = reached_from(index, starts)[::-1]
    leaving = {}
    for method in callees_first:
        leaving[method] = {_ThrowSite(method.file, throw) for throw in behaviour_of(index, method).throws}
    has_changed = True
    while has_changed:
        has_changed = False
        for caller in callees_first:
            for call in behaviour_of(index, caller).calls:
                if call.target is None:
                    continue
                new_sites = leaving[call.target] - leaving[caller]
                uncaught = {site for site in new_sites if not site.throw.is_caught_by(call.caught)}
                if uncaught:
                    leaving[caller] |= uncaught
                    has_changed = True
    return {site for start in starts for site in leaving[start]}


def _with_its_handler(index: Index, site: _ThrowSite, handler_classes: list[JavaClass]) -> Thrown:
    file, throw = site
    member = _find_handler(index, throw, handler_classes)
    if member is None:
        declared = class_named(index, throw.name, index.files[file].module)
        annotation = in_ancestry(index, declared, ("ResponseStatus",), SPRING) if declared else None
        return Thrown(throw.name, file, throw.line, status=_status(annotation))
    return Thrown(
        throw.name,
        file,
        throw.line,
        handler=f"{member.owner.simple_name}.{member.method.name}",
        handler_file=member.owner.file.path,
        handler_line=member.method.name_span.line,
        status=_status(on_method(index, member, ("ResponseStatus",), SPRING)),
    )


def _find_handler(index: Index, throw: Throw, handler_classes: list[JavaClass]) -> Member | None:
    """The first class with a fitting handler wins, and in it the handler of the exception's nearest superclass."""
    for owner in handler_classes:
        for name in throw.lineage:
            for handler in _handlers_in(index, owner):
                if name in handler.exceptions:
                    return handler.member
    return None


def _status(response_status: MergedAnnotation | None) -> str | None:
    if response_status is None:
        return None
    names = response_status.simple_names("value", "code")
    return names[0] if names else "INTERNAL_SERVER_ERROR"


@cached_until_edit
def _handlers_in(index: Index, owner: JavaClass) -> list[_ExceptionHandler]:
    handlers = []
    for member, *_ in methods_of(index, type_of(owner)):
        if annotation := on_method(index, member, ("ExceptionHandler",), SPRING):
            listed = annotation.simple_names("value", "exception")
            parameters = tuple(each.simple_name for each in parameter_types(index, member))
            handlers.append(_ExceptionHandler(listed or parameters, member))
    return handlers


def _advice_for(index: Index, controller: JavaClass) -> Iterator[JavaClass]:
    related = index.layout.related(controller.file.module.name)
    annotation_names = list(ADVICE)
    for name in annotation_names:  # grows by the project's composed annotations
        for candidate in index.classes(keys.annotated_with(name)):
            advice = on_class(index, candidate, ADVICE, SPRING)
            if advice is None:
                continue
            if candidate.declaration.kind == "annotation":
                if simple_name(candidate.name) not in annotation_names:
                    annotation_names.append(simple_name(candidate.name))
                continue
            is_bean = candidate.is_concrete and candidate.file.module.name in related
            if is_bean and _applies_to(index, advice, controller):
                yield candidate


def _applies_to(index: Index, advice: MergedAnnotation, controller: JavaClass) -> bool:
    """Advice without selectors applies to every controller. Otherwise any one selector is enough."""
    packages = list(advice.texts("value", "basePackages"))
    packages += [each.file.facts.package for each in _classes_in(index, advice, "basePackageClasses") if each]
    types = _classes_in(index, advice, "assignableTypes")
    annotations = set(advice.simple_names("annotations"))
    if not (packages or types or annotations):
        return True
    if any(controller.name.startswith(f"{package}.") for package in packages):
        return True
    if any(each in ancestry(index, controller) for each in types):
        return True
    if "Controller" in annotations:
        annotations.add("RestController")
    return in_ancestry(index, controller, annotations) is not None


def _classes_in(index: Index, annotation: MergedAnnotation, attribute: str) -> list[JavaClass | None]:
    """None stands for a library's class."""
    elements = annotation.elements(attribute)
    return [resolve_class(index, constants.scope, code.type.name) for constants, code in elements if code.type]


def _order_of(index: Index, advice: JavaClass) -> int:
    annotation = on_class(index, advice, ("Order", "Priority"))
    if annotation is None:
        return _LOWEST_PRECEDENCE
    if "HIGHEST_PRECEDENCE" in annotation.text("value"):
        return -_LOWEST_PRECEDENCE
    order = annotation.integer("value")
    return _LOWEST_PRECEDENCE if order is None else order
