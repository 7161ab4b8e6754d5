"""Declares the method that a controller would have for an endpoint which Spring Data REST makes for a repository."""

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import PUBLIC, Annotation, Annotations, ClassInfo, Method, Variable
from autotest.model.endpoint import Endpoint
from autotest.model.exported_repositories import EXPORTING, ITEM, OPERATIONS, default_path
from autotest.model.java_types import JavaType

ENTRY_POINT = "Spring Data REST"  # the worker reports this in place of a method
_REPOSITORY = "org.springframework.data.repository.Repository"
_PAGEABLE = JavaType("org.springframework.data.domain.Pageable")
_PAGING_TYPES = ("Pageable", "Sort")


def exported_method(catalog: Catalog, repository: ClassInfo, endpoint: Endpoint) -> Method:
    """It has the annotations of the repository's own method, such as an access rule."""
    entity, key = _entity_and_key(repository)
    own = repository.methods_named(endpoint.method)
    parameters: list[Variable] = []
    if all(each.method != endpoint.method for each in OPERATIONS):
        parameters += _search_parameters(catalog, own[0]) if own else ()
    elif endpoint.path.endswith(ITEM):
        parameters.append(_parameter("id", key, "PathVariable"))
    elif endpoint.verb == "GET" and repository.is_a("PagingAndSortingRepository"):
        parameters.append(_parameter("pageable", _PAGEABLE))
    if endpoint.method == "save":
        parameters.append(_parameter("body", entity, "RequestBody"))
    annotations = own[0].annotations if own else Annotations()
    return Method(endpoint.method, repository.name, PUBLIC, entity, tuple(parameters), annotations, {}, ())


def item_links(catalog: Catalog, repository: ClassInfo, endpoint: Endpoint) -> dict[str, tuple[str, JavaType]]:
    """By entity, how a link to one starts and the type of its key. A body refers to another entity by its link."""
    base = endpoint.path.rpartition(_path_of(repository))[0]
    links = {}
    for name in filter(catalog.owns, catalog.headers):
        other = catalog.find(name) if catalog.headers[name].modifiers & PUBLIC else None
        if other and other.is_interface and _REPOSITORY in other.supertypes:
            annotation = other.annotations.get(*EXPORTING)
            entity, key = _entity_and_key(other)
            if annotation is None or annotation.get("exported", True):
                links[entity.name] = (f"{base}{_path_of(other)}/", key)
    return links


def _entity_and_key(repository: ClassInfo) -> tuple[JavaType, JavaType]:
    declared = repository.supertypes[_REPOSITORY]
    return declared.argument(0).concrete(), declared.argument(1).concrete()


def _path_of(repository: ClassInfo) -> str:
    own = next(filter(None, (repository.annotations.text(name, "path") for name in EXPORTING)), "")
    return f"/{own.strip('/')}" if own else default_path(_entity_and_key(repository)[0].simple_name)


def _search_parameters(catalog: Catalog, query: Method) -> list[Variable]:
    parameters = []
    for name, each in zip(catalog.parameter_names(query), query.parameters, strict=True):
        source = "" if each.type.simple_name in _PAGING_TYPES else "RequestParam"
        parameters.append(_parameter(each.annotations.text("Param") or name, each.type, source, each.annotations))
    return parameters


def _parameter(name: str, java_type: JavaType, source: str = "", others: tuple[Annotation, ...] = ()) -> Variable:
    annotations = Annotations([*([Annotation(source)] if source else ()), *others])
    return Variable(name, java_type, annotations, Annotations(), java_type.name)
