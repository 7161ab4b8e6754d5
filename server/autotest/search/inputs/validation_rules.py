"""Whether Spring validates a handler's parameter, and in which groups."""

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Annotations, Variable
from autotest.model.java_types import simple_name
from autotest.search.core.handler import Handler
from autotest.search.inputs.constraint_annotations import DEFAULT_GROUP
from autotest.search.inputs.kinds import Place

# The versions of Spring that have this class validate single parameters without @Validated on the controller.
_METHOD_VALIDATION = "org.springframework.web.method.annotation.HandlerMethodValidationException"
_PLACES_OF_OBJECTS = (Place.BODY, Place.FORM, Place.PART)


def is_marked_valid(parameter: Variable) -> bool:
    return parameter.annotations.has("Valid", "Validated")


def is_validated(catalog: Catalog, handler: Handler, place: Place, parameter: Variable) -> bool:
    return (place in _PLACES_OF_OBJECTS and is_marked_valid(parameter)) or _is_validated_with_method(
        catalog, handler, place, parameter
    )


def validation_groups(catalog: Catalog, handler: Handler, place: Place, parameter: Variable) -> tuple[str, ...]:
    """Their simple names. The binder takes them from the parameter, and method validation from the method or class."""
    if _is_validated_with_method(catalog, handler, place, parameter):
        return _groups_in(catalog, handler.annotations)
    return _groups_in(catalog, parameter.annotations)


def _is_validated_with_method(catalog: Catalog, handler: Handler, place: Place, parameter: Variable) -> bool:
    """The binder validates an object, but neither single values nor the entries of a list."""
    if place in _PLACES_OF_OBJECTS:
        is_list = catalog.is_a(parameter.type.name, "Collection")
        if not is_list or not (parameter.annotations.has("Valid") or parameter.element_annotations.has("Valid")):
            return False
    return handler.annotations.has("Validated") or catalog.find(_METHOD_VALIDATION) is not None


def _groups_in(catalog: Catalog, annotations: Annotations) -> tuple[str, ...]:
    groups: list[str] = []
    for group in annotations.attribute("Validated", "value", ()):
        if info := catalog.find(group):
            groups += map(simple_name, info.supertypes)
    return tuple(groups) or (DEFAULT_GROUP,)
