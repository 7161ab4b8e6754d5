"""Reads what Spring injects into one class."""

import dataclasses
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import STATIC, ClassInfo, Method, Variable
from autotest.model.java_types import ARRAY, JavaType, parse_type

_INJECTING = ("Autowired", "Resource", "Inject", "PersistenceContext")
# Spring fills these with the beans of their last type argument, and is content with none.
_GATHERING = ("List", "Set", "Collection", "Map", "Optional", "ObjectProvider", "ObjectFactory", "Provider", ARRAY)


@dataclass(frozen=True, slots=True)
class Dependency:
    """A bean that some code needs."""

    type: JavaType
    name: str = ""  # of the field or parameter
    qualifier: str = ""
    is_gathered: bool = False  # it takes every bean of the type, or none


def injection_points(catalog: Catalog, class_name: str, is_made_by_hand: bool = False) -> list[Variable]:
    """Returns the fields and parameters that Spring fills, with beans or with `@Value`.

    An object is made by hand when a `@Bean` method calls its constructor, so Spring fills only fields and setters.
    """
    info = catalog.find(class_name)
    if info is None:
        return []
    points = [
        field for field in info.fields if field.annotations.has(*_INJECTING, "Value") and not field.modifiers & STATIC
    ]
    if not is_made_by_hand:
        for constructor in _injected_constructors(info):
            points += _parameters(constructor)
    for method in info.methods:
        if method.annotations.has(*_INJECTING, "Bean", "Value") and catalog.owns(method.owner):
            points += _parameters(method)
    return points


def dependency_at(point: Variable) -> Dependency:
    """Returns the bean that an injection point asks for."""
    annotations = point.annotations
    qualifier = annotations.text("Qualifier") or annotations.text("Resource", "name") or annotations.text("Named")
    if point.type.simple_name in _GATHERING and point.type.arguments:
        element = point.type.argument(len(point.type.arguments) - 1)
        return Dependency(element, point.name, qualifier, is_gathered=True)
    wanted = point.type if point.type.is_exact else parse_type(point.erased)
    return Dependency(wanted, point.name, qualifier)


def _injected_constructors(info: ClassInfo) -> list[Method]:
    marked = [constructor for constructor in info.constructors if constructor.annotations.has(*_INJECTING)]
    if marked:
        return marked
    # The only constructor of a settings class takes properties, not beans.
    if len(info.constructors) == 1 and not info.annotations.has("ConfigurationProperties"):
        return list(info.constructors)
    return []


def _parameters(method: Method) -> list[Variable]:
    """A setter's annotations apply to its parameters. Those of a `@Bean` method apply to what it makes."""
    if method.annotations.has("Bean"):
        return list(method.parameters)
    return [
        dataclasses.replace(parameter, annotations=parameter.annotations.joined(method.annotations))
        for parameter in method.parameters
    ]
