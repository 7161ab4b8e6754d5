"""Recognises the handler parameters that the application fills by itself, and that no request needs to carry."""

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import InstructionKind, Variable

_RESOLVED_BY_SPRING = ("AuthenticationPrincipal", "Value", "CurrentSecurityContext")
_RESOLVERS = (
    "org.springframework.web.method.support.HandlerMethodArgumentResolver",
    "org.springframework.web.reactive.result.method.HandlerMethodArgumentResolver",
)


def is_resolved_by_application(catalog: Catalog, parameter: Variable) -> bool:
    """Whether Spring, or one of the project's argument resolvers, supplies the parameter."""
    if catalog.expanded(parameter.annotations).has(*_RESOLVED_BY_SPRING):
        return True
    supported = _classes_named_by_resolvers(catalog)
    if any(annotation.name in supported for annotation in parameter.annotations):
        return True
    # A resolver that names an annotation takes its type only together with that annotation.
    names_an_annotation = any(catalog.is_a(name, "Annotation") for name in supported)
    return not names_an_annotation and parameter.type.name in supported


def _classes_named_by_resolvers(catalog: Catalog) -> set[str]:
    resolvers = [name for interface in _RESOLVERS for name in catalog.subtypes(interface)]
    named: set[str] = set()
    for resolver in resolvers:
        for code in catalog.code(resolver):
            if code.name == "supportsParameter":
                named.update(each.owner for each in code.instructions if each.kind is InstructionKind.CLASS)
    return named
