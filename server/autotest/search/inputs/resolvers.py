"""Recognises the handler parameters that the application fills by itself, and that no request needs to carry."""

from collections.abc import Collection, Sequence

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import InstructionKind, Variable
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import Handler
from autotest.search.inputs.code_hints import named_inputs_of
from autotest.search.inputs.kinds import InputName
from autotest.spring.reach import Reach

_RESOLVED_BY_SPRING = ("AuthenticationPrincipal", "Value", "CurrentSecurityContext")
_RESOLVERS = (
    "org.springframework.web.method.support.HandlerMethodArgumentResolver",
    "org.springframework.web.reactive.result.method.HandlerMethodArgumentResolver",
)


def is_resolved_by_application(catalog: Catalog, parameter: Variable) -> bool:
    """Whether Spring, or one of the project's argument resolvers, supplies the parameter."""
    if catalog.expanded(parameter.annotations).has(*_RESOLVED_BY_SPRING):
        return True
    return any(_resolves(catalog, named, parameter) for named in _classes_by_resolver(catalog).values())


def inputs_for_other_handlers(context: SearchContext, handler: Handler) -> set[InputName]:
    """What is fetched from a request only by the resolvers that none of the handler's parameters needs."""
    catalog = context.catalog
    idle = [
        resolver
        for resolver, named in _classes_by_resolver(catalog).items()
        if named and not _may_resolve(catalog, named, handler.parameters)
    ]
    of_idle = Reach(catalog, (code for name in idle for code in catalog.code(name)), context.is_mocked).methods
    others = Reach(catalog, (code for code in context.web_reach.methods if code not in of_idle), context.is_mocked)
    return set(named_inputs_of(of_idle)) - set(named_inputs_of((*handler.reach.methods, *others.methods)))


def _resolves(catalog: Catalog, named: Collection[str], parameter: Variable) -> bool:
    if any(annotation.name in named for annotation in parameter.annotations):
        return True
    # A resolver that names an annotation takes its type only together with that annotation.
    names_an_annotation = any(catalog.is_a(name, "Annotation") for name in named)
    return not names_an_annotation and parameter.type.name in named


def _may_resolve(catalog: Catalog, named: Collection[str], parameters: Sequence[Variable]) -> bool:
    for parameter in parameters:
        mentioned = [annotation.name for annotation in catalog.expanded(parameter.annotations)]
        for part in parameter.type.parts():
            info = catalog.find(part.name) if catalog.owns(part.name) else None
            mentioned += info.supertypes if info else [part.name]
        if any(name in named for name in mentioned):
            return True
    return False


def _classes_by_resolver(catalog: Catalog) -> dict[str, set[str]]:
    """The classes that each of the project's resolvers names when it is asked whether it supports a parameter."""
    return {
        resolver: {
            each.owner
            for code in catalog.code(resolver)
            if code.name == "supportsParameter"
            for each in code.instructions
            if each.kind is InstructionKind.CLASS
        }
        for interface in _RESOLVERS
        for resolver in catalog.subtypes(interface)
    }
