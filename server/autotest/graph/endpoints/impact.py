"""Finds the files that an endpoint's behaviour depends on, and the endpoints that a change can affect.

When in doubt it names too many rather than too few, because what it leaves out is not tested again.
"""

from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from autotest.graph.calls.behaviour import behaviour_of
from autotest.graph.calls.injection import is_bean
from autotest.graph.calls.methods import DeclarationRef, methods_around, reference_to_own
from autotest.graph.calls.reach import reached_from
from autotest.graph.endpoints.file_references import files_named_by_declarations, referenced_closure
from autotest.graph.endpoints.handlers import endpoints_calling, reached_by
from autotest.graph.endpoints.registry import all_endpoints
from autotest.graph.index import keys
from autotest.graph.index.store import Index, cached_project_wide
from autotest.graph.types.names import subtypes
from autotest.model.build_file_names import GRADLE, GRADLE_SCRIPTS, POM_FILE, is_gradle_setting
from autotest.model.endpoint import Endpoint
from autotest.model.layout import is_inside

# Shared code is what Spring applies to every request without any controller naming it.
_SHARED_ANNOTATIONS = (
    *("Configuration", "AutoConfiguration", "SpringBootApplication", "ControllerAdvice", "RestControllerAdvice"),
    *("Aspect", "WebFilter", "JsonComponent", "JacksonComponent", "EnableWebSecurity", "EnableWebFluxSecurity"),
    *("RepositoryEventHandler", "Projection"),
)
_SHARED_SUPERTYPES = (
    *("Filter", "OncePerRequestFilter", "GenericFilterBean", "WebFilter", "HandlerInterceptor", "WebMvcConfigurer"),
    *("HandlerInterceptorAdapter", "AsyncHandlerInterceptor", "HandlerMethodArgumentResolver", "WebFluxConfigurer"),
    *("Converter", "GenericConverter", "ConverterFactory", "Formatter", "HandlerExceptionResolver", "SimpleModule"),
    *("WebExceptionHandler", "AbstractErrorWebExceptionHandler", "UserDetailsService", "PermissionEvaluator"),
    *("RequestMappingHandlerMapping", "BeanPostProcessor", "ApplicationListener", "StpInterface"),
    "AbstractRepositoryEventListener",
)
_BUILD_FILES = (POM_FILE, *GRADLE_SCRIPTS, "lombok.config")


def files_behind(index: Index, endpoint: Endpoint) -> tuple[str, ...]:
    """Every main source and settings file that can change what the endpoint's controller does."""
    own = referenced_closure(index, [endpoint.controller_file or endpoint.file])
    return tuple(sorted(own | _files_behind_shared_code(index, endpoint.module)))


def endpoints_affected(index: Index, changes: Mapping[str, Collection[int] | None]) -> tuple[Endpoint, ...]:
    """The endpoints that the changed lines can affect. None in place of a file's lines means the whole file."""
    affected: set[Endpoint] = set()
    for file, lines in changes.items():
        affected |= _affected_by(index, file, lines)
    return tuple(endpoint for endpoint in all_endpoints(index) if endpoint in affected)


def _affected_by(index: Index, file: str, lines: Collection[int] | None) -> set[Endpoint]:
    is_module_script = PurePosixPath(file).name in GRADLE_SCRIPTS and not is_inside(file, "buildSrc")
    if index.layout.build_tool == GRADLE and is_gradle_setting(file) and not is_module_script:
        return set(all_endpoints(index))  # a catalog or a shared script, which any module may use
    if PurePosixPath(file).name in _BUILD_FILES:
        return _affected_by_build_file(index, file)
    module = index.layout.module_of(file)
    if module is None:
        return set()
    candidates = [each for each in all_endpoints(index) if module.name in index.layout.related(each.module)]
    if file not in index.files or index.files[file].found.role == "settings":
        # A resource, or a class that is gone: who used it can no longer be told.
        is_main = is_inside(file, *module.source_folders, *module.resource_folders)
        return set(candidates) if is_main else set()
    methods = _changed_methods(index, file, lines)
    if methods is None:
        return _affected_by_whole_file(index, file, candidates)
    return _affected_by_methods(index, methods, candidates)


def _affected_by_build_file(index: Index, file: str) -> set[Endpoint]:
    folder = file.rpartition("/")[0] or "."
    below = {module.name for module in index.layout.modules if is_inside(f"{module.name}/", folder)}
    return {each for each in all_endpoints(index) if not below.isdisjoint(index.layout.related(each.module))}


def _changed_methods(index: Index, file: str, lines: Collection[int] | None) -> set[DeclarationRef] | None:
    """The methods that hold the lines. None if the call graph alone cannot tell what the change affects."""
    # Jackson, validators and templates call the methods of data classes, in calls that no source shows.
    if lines is None or not _holds_beans(index, file):
        return None
    methods: set[DeclarationRef] = set()
    for line in lines:
        around = methods_around(index, file, line)
        if not around:
            return None
        methods.update(around)
    if all(endpoints_calling(index, method) for method in methods):
        return methods
    return None


def _affected_by_methods(index: Index, methods: set[DeclarationRef], candidates: list[Endpoint]) -> set[Endpoint]:
    affected = {endpoint for method in methods for endpoint in endpoints_calling(index, method)}
    for module in {endpoint.module for endpoint in candidates}:
        if not methods.isdisjoint(_methods_run_by_shared_code(index, module)):
            affected.update(endpoint for endpoint in candidates if endpoint.module == module)
    return affected


def _affected_by_whole_file(index: Index, file: str, candidates: list[Endpoint]) -> set[Endpoint]:
    users = {
        endpoint
        for endpoint in candidates
        if file in _files_used_by_shared_code(index, endpoint.module) or file in _files_used_by(index, endpoint)
    }
    if users:
        return users
    # Nothing calls it by name, as with an event listener or a bean in a security expression.
    return {endpoint for endpoint in candidates if file in files_behind(index, endpoint)}


def _holds_beans(index: Index, file: str) -> bool:
    return any(is_bean(index, each) for each in index.classes_in(file).values())


@cached_project_wide
def _files_used_by(index: Index, endpoint: Endpoint) -> frozenset[str]:
    """The files whose code the endpoint runs, the types that this code uses, and the data classes behind those."""
    executed = {endpoint.file, endpoint.controller_file}
    used: set[str] = set()
    for method in reached_by(index, endpoint):
        executed.update((method.file, method.receiver_file))
        used.update(behaviour_of(index, method).used_files)
    named = set(used)
    for path in executed:
        named.update(files_named_by_declarations(index, path))
    data_files = [path for path in named if _is_data(index, path)]
    data = referenced_closure(index, data_files, only=lambda path: _is_data(index, path))
    return frozenset(executed | used | data)


@cached_project_wide
def _is_data(index: Index, path: str) -> bool:
    """Whether the file holds neither a bean nor a bean's interface. A validator belongs to the data that it checks."""
    if keys.extending("ConstraintValidator") in index.files[path].summary.keys:
        return True
    interfaces = [each for each in index.classes_in(path).values() if each.is_interface]
    is_service = any(is_bean(index, subtype) for interface in interfaces for subtype in subtypes(index, interface))
    return not is_service and not _holds_beans(index, path)


def _shared_code(index: Index, module: str) -> list[str]:
    """The files of the filters, advice, configuration and settings that apply to a module's endpoints."""
    shared_keys = [*map(keys.annotated_with, _SHARED_ANNOTATIONS), *map(keys.extending, _SHARED_SUPERTYPES)]
    paths = [path for key in (*shared_keys, keys.SETTINGS) for path in index.paths(key)]
    related = index.layout.related(module)
    routers = index.paths(keys.ROUTER_FUNCTION)  # configuration classes too, but they concern only their own routes
    return [path for path in paths if index.files[path].module.name in related and path not in routers]


@cached_project_wide
def _files_behind_shared_code(index: Index, module: str) -> frozenset[str]:
    return frozenset(referenced_closure(index, _shared_code(index, module)))


@cached_project_wide
def _methods_run_by_shared_code(index: Index, module: str) -> dict[DeclarationRef, tuple[str, ...]]:
    """Each method comes with the files that it uses."""
    owners = [owner for path in _shared_code(index, module) for owner in index.classes_in(path).values()]
    starts = [reference_to_own(owner, method) for owner in owners for method in owner.declaration.methods]
    return {each.declaration: behaviour_of(index, each).used_files for each in reached_from(index, starts)}


@cached_project_wide
def _files_used_by_shared_code(index: Index, module: str) -> frozenset[str]:
    files = set(_shared_code(index, module))
    for method, used_files in _methods_run_by_shared_code(index, module).items():
        files.add(method.file)
        files.update(used_files)
    return frozenset(files)
