"""Spring Data REST: the base path of its controllers, and the endpoints that it makes for repositories."""

import re
from collections.abc import Iterator, Sequence

from autotest.graph.endpoints.paths import join_paths
from autotest.graph.index import keys
from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index
from autotest.graph.settings import setting
from autotest.graph.types.annotations import on_class, on_method
from autotest.graph.types.names import class_named
from autotest.graph.types.resolved import Member, Type, erased_signature, methods_of, supertypes, type_of
from autotest.libraries.known import DATA_REST_CONTROLLERS
from autotest.model.endpoint import Endpoint
from autotest.model.exported_repositories import EXPORTING, OPERATIONS, default_path

_WITH_ALL_OPERATIONS = (
    *("CrudRepository", "ListCrudRepository", "JpaRepository", "MongoRepository"),
    *("Neo4jRepository", "CassandraRepository", "ElasticsearchRepository", "KeyValueRepository"),
)
_PAGING = ("PagingAndSortingRepository", "ListPagingAndSortingRepository")
_REPOSITORIES = (*_WITH_ALL_OPERATIONS, *_PAGING, "Repository")
# Overrides of the library's own methods, which are no searches.
_INHERITED = re.compile(r"(find|save|delete|exists|count)(All)?(ById)?(InBatch|AndFlush)?|flush|get(Reference)?ById")


def base_path(index: Index, module: str) -> str:
    return (setting(index, module, "spring.data.rest.base-path") or "").rstrip("/")


def repository_files(index: Index) -> set[str]:
    """The files that may declare an exported repository."""
    found = set(index.paths(keys.annotated_with(EXPORTING[0])))
    pending = list(_REPOSITORIES) if any(module.has_data_rest for module in index.layout.modules) else []
    for name in pending:  # grows on the way
        for path in index.paths(keys.extending(name)):
            found.add(path)
            pending += set(map(simple_name, index.files[path].summary.class_names)).difference(pending)
    return found


def exported_endpoints(index: Index, repository: JavaClass) -> Iterator[Endpoint]:
    """Those of the collection, an item and the searches. There are none for a class that is not exported."""
    if repository.declaration.kind != "interface" or not _is_exported(index, repository):
        return
    bases = _bases(index, repository)
    if not bases:
        return
    module = repository.file.module
    own_path = annotation.text("path") if (annotation := on_class(index, repository, EXPORTING)) else ""
    path = join_paths(base_path(index, module.name), own_path or default_path(bases[0].arguments[0].simple_name))
    declared = [chain[0] for chain in methods_of(index, type_of(repository))]

    def endpoint(verb: str, rest: str, name: str, member: Member | None) -> Endpoint:
        is_own = member is not None and member.owner is repository
        return Endpoint(
            verb=verb,
            path=path + rest,
            controller=repository.name,
            method=name,
            module=module.name,
            file=repository.file.path,
            line=(member.method if member and is_own else repository.declaration).name_span.line,
            declaring_class=repository.name,
            parameter_types=erased_signature(member) if member else (),
            controller_file=repository.file.path,
            in_build=module.in_build,
            is_exported=True,
        )

    for verb, rest, name in OPERATIONS:
        overrides = [each for each in declared if each.method.name in (name, name.removesuffix("ById"))]
        is_there = overrides or _inherits(repository, bases, name)
        if is_there and not any(_is_hidden(index, each) for each in overrides):
            yield endpoint(verb, rest, name, next((each for each in overrides if each.method.name == name), None))
    for member in declared:
        name = member.method.name
        is_query = not _INHERITED.fullmatch(name) and not member.method.has_body and _bases(index, member.owner)
        if is_query and not _is_hidden(index, member):
            own_path = marked.text("path") if (marked := on_method(index, member, EXPORTING)) else ""
            yield endpoint("GET", join_paths("/search", own_path or name), name, member)


def without_shadowed(index: Index, endpoints: Sequence[Endpoint]) -> list[Endpoint]:
    """A controller takes a path from a repository for all verbs, and one of Spring Data REST's own for its verb."""
    if not any(each.is_exported for each in endpoints):
        return list(endpoints)
    taken = set()
    for each in endpoints:
        if not each.is_exported and (owner := class_named(index, each.controller, index.layout.module(each.module))):
            taken.add((each.verb if on_class(index, owner, DATA_REST_CONTROLLERS) else "ANY", _route(each)))
    return [
        each
        for each in endpoints
        if not each.is_exported or taken.isdisjoint({("ANY", _route(each)), (each.verb, _route(each))})
    ]


def _bases(index: Index, interface: JavaClass) -> list[Type]:
    """The library's repositories above it. A fragment, which the project implements by hand, has none."""
    above = (each for each in supertypes(index, type_of(interface)) if each.source is None)
    return [each for each in above if each.simple_name in _REPOSITORIES and each.arguments]


def _route(endpoint: Endpoint) -> tuple[str, str]:
    return endpoint.module, re.sub(r"\{[^/]*\}", "{}", endpoint.path)


def _is_exported(index: Index, repository: JavaClass) -> bool:
    module = repository.file.module
    annotation = on_class(index, repository, EXPORTING)
    if not (annotation or module.has_data_rest) or on_class(index, repository, ("NoRepositoryBean",)):
        return False
    strategy = (setting(index, module.name, "spring.data.rest.detection-strategy") or "").lower()
    is_public = "public" in repository.declaration.modifiers or repository.file.path.endswith(".kt")
    if strategy in ("all", "visibility"):
        return is_public or strategy == "all"
    return annotation.text("exported") != "false" if annotation else is_public and strategy != "annotated"


def _is_hidden(index: Index, member: Member) -> bool:
    annotation = on_method(index, member, EXPORTING)
    return annotation is not None and annotation.text("exported") == "false"


def _inherits(repository: JavaClass, bases: Sequence[Type], method: str) -> bool:
    """Since Spring Boot 3, a paging repository is no longer a CRUD repository too."""
    names = {each.simple_name for each in bases}
    is_before_boot_3 = (repository.file.module.boot_version or "").startswith(("1.", "2."))
    has_it_by_paging = not names.isdisjoint(_PAGING) and (is_before_boot_3 or method == "findAll")
    return has_it_by_paging or not names.isdisjoint(_WITH_ALL_OPERATIONS)
