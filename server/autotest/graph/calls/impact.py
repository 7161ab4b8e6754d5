"""Which files an endpoint's behaviour depends on, and which endpoints a change can affect. Errs on the side of more."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping

from autotest.graph.calls.injection import is_bean
from autotest.graph.calls.methods import MethodPlace, behaviour_of, reference_to
from autotest.graph.calls.reach import endpoints_calling, entry_points, methods_around, reached_from
from autotest.graph.endpoints.registry import all_endpoints
from autotest.graph.index.store import Index, lasting, overall
from autotest.graph.types.names import ancestry, resolve_class, subtypes
from autotest.graph.types.resolved import Member
from autotest.model.endpoint import Endpoint
from autotest.model.layout import is_inside

# What Spring applies to every request without any controller naming it.
_SHARED_ANNOTATIONS = (
    *("Configuration", "AutoConfiguration", "SpringBootApplication", "ControllerAdvice", "RestControllerAdvice"),
    *("Aspect", "WebFilter", "JsonComponent", "JacksonComponent", "EnableWebSecurity", "EnableWebFluxSecurity"),
)
_SHARED_SUPERTYPES = (
    *("Filter", "OncePerRequestFilter", "GenericFilterBean", "WebFilter", "HandlerInterceptor", "WebMvcConfigurer"),
    *("HandlerInterceptorAdapter", "AsyncHandlerInterceptor", "HandlerMethodArgumentResolver", "WebFluxConfigurer"),
    *("Converter", "GenericConverter", "ConverterFactory", "Formatter", "HandlerExceptionResolver", "SimpleModule"),
    *("WebExceptionHandler", "AbstractErrorWebExceptionHandler", "UserDetailsService", "PermissionEvaluator"),
    *("RequestMappingHandlerMapping", "BeanPostProcessor", "ApplicationListener", "StpInterface"),
)
_COMMENT_OR_TEXT = re.compile(r'"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.S)
_NAME = re.compile(r"[^\W\d][\w$]*(?:\.[^\W\d][\w$]*)*")
_BEAN_IN_EXPRESSION = re.compile(r"@(\w+)\.\w+\(")
_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "lombok.config")


def files_behind(index: Index, endpoint: Endpoint) -> tuple[str, ...]:
    """Every main source and settings file that can change what the endpoint's controller does."""
    own = _closure(index, [endpoint.controller_file or endpoint.file], lambda _: True)
    return tuple(sorted(own | _shared_files(index, endpoint.module)))


def endpoints_affected(index: Index, changes: Mapping[str, Collection[int] | None]) -> tuple[Endpoint, ...]:
    affected: set[Endpoint] = set()
    for file, lines in changes.items():
        affected |= _affected_by(index, file, lines)
    return tuple(endpoint for endpoint in all_endpoints(index) if endpoint in affected)


def _affected_by(index: Index, file: str, lines: Collection[int] | None) -> set[Endpoint]:
    endpoints, owner = all_endpoints(index), index.layout.module_of(file)
    if file.rpartition("/")[2] in _BUILD_FILES:
        folder = file.rpartition("/")[0] or "."
        modules = [each.name for each in index.layout.modules if is_inside(f"{each.name}/", folder)]
        return {each for each in endpoints if not set(modules).isdisjoint(index.layout.related(each.module))}
    if owner is None:
        return set()
    nearby = [each for each in endpoints if owner.name in index.layout.related(each.module)]
    if file not in index.files or index.files[file].found.role == "settings":
        # A resource, or a class that is gone: who used it can no longer be told.
        is_main = is_inside(file, *owner.source_folders, *owner.resource_folders)
        return set(nearby) if is_main else set()
    around = [methods_around(index, file, line) for line in lines or ()]
    is_in_methods = lines is not None and all(around)
    methods = {method for found in around for method in found}
    modules = list({each.module for each in nearby})
    if is_in_methods and _holds_beans(index, file) and all(endpoints_calling(index, each) for each in methods):
        everywhere = [module for module in modules if not methods.isdisjoint(_shared_methods(index, module))]
        calling = {each for method in methods for each in endpoints_calling(index, method)}
        return calling | {each for each in nearby if each.module in everywhere}
    everywhere = [module for module in modules if file in _shared_uses(index, module)]
    touching = {each for each in nearby if each.module in everywhere or file in _files_used(index, each)}
    # Nothing calls it by name, as with an event listener or a bean in a security expression.
    return touching or {each for each in nearby if file in files_behind(index, each)}


def _holds_beans(index: Index, file: str) -> bool:
    """Data classes are also used by Jackson, validators and templates, in calls that no source shows."""
    return any(is_bean(index, each) for each in index.classes_in(file).values())


@overall
def _files_used(index: Index, endpoint: Endpoint) -> frozenset[str]:
    reached = reached_from(index, entry_points(index, endpoint))
    run = {
        endpoint.file,
        endpoint.controller_file,
        *(path for each in reached for path in (each.file, each.receiver_file)),
    }
    used = {path for each in reached for path in behaviour_of(index, each).uses}
    constants = [path for each in run if each in index.files for path in _annotation_files(index, each)]
    data = _closure(
        index, [path for path in (*used, *constants) if _is_data(index, path)], lambda path: _is_data(index, path)
    )
    return frozenset(run | used | data)


def _annotation_files(index: Index, path: str) -> list[str]:
    """The files that the annotations and supertypes in a file name: constants, groups, composed annotations."""
    classes = list(index.classes_in(path).values())
    found = [each.file.path for owner in classes for each in ancestry(index, owner)]
    for owner in classes:
        methods = owner.declaration.methods
        marks = [*owner.declaration.annotations, *(mark for method in methods for mark in method.annotations)]
        marks += [mark for method in methods for parameter in method.parameters for mark in parameter.annotations]
        text = " ".join(f"{mark.name} {mark.arguments.decode('utf-8', 'replace')}" for mark in marks)
        found += _files_named(index, path, text)
    return found


@overall
def _is_data(index: Index, path: str) -> bool:
    """Neither a bean nor a bean's interface."""
    interfaces = [each for each in index.classes_in(path).values() if each.declaration.kind == "interface"]
    is_service = any(is_bean(index, below) for each in interfaces for below in subtypes(index, each))
    is_validator = "extends:ConstraintValidator" in index.files[path].summary.keys
    return is_validator or not (is_service or _holds_beans(index, path))


def _shared_roots(index: Index, module: str) -> list[str]:
    keys = [f"annotated:{name}" for name in _SHARED_ANNOTATIONS] + [f"extends:{name}" for name in _SHARED_SUPERTYPES]
    related = index.layout.related(module)
    paths = [path for key in (*keys, "settings") for path in index.paths(key)]
    routers = index.paths("mentions:RouterFunction")
    return [path for path in paths if index.files[path].module.name in related and path not in routers]


@overall
def _shared_files(index: Index, module: str) -> frozenset[str]:
    return frozenset(_closure(index, _shared_roots(index, module), lambda _: True))


@overall
def _shared_methods(index: Index, module: str) -> dict[MethodPlace, tuple[str, ...]]:
    """The methods that filters, advice and configuration reach, with the files that each uses."""
    owners = [owner for path in _shared_roots(index, module) for owner in index.classes_in(path).values()]
    starts = [
        reference_to(Member(owner, method, {}), owner) for owner in owners for method in owner.declaration.methods
    ]
    return {each.place: behaviour_of(index, each).uses for each in reached_from(index, starts)}


@overall
def _shared_uses(index: Index, module: str) -> frozenset[str]:
    used = {path for method, uses in _shared_methods(index, module).items() for path in (method.file, *uses)}
    return frozenset(used.union(_shared_roots(index, module)))


def _closure(index: Index, starts: Iterable[str], follows: Callable[[str], bool]) -> set[str]:
    pending = [path for path in dict.fromkeys(starts) if path in index.files]
    found = set(pending)
    for path in pending:
        fresh = [other for other in _references(index, path) if other not in found and follows(other)]
        found.update(fresh)
        pending += fresh
    return found


@lasting
def _references(index: Index, path: str) -> tuple[str, ...]:
    """The files of the classes that a file names, of their subclasses, and of the beans that its expressions name."""
    file = index.files[path]
    if file.found.role == "settings":
        return ()
    text = index.text_of(file).decode("utf-8", "replace")
    named = _files_named(index, path, _COMMENT_OR_TEXT.sub(" ", text))
    # A subclass can stand in for a type that is used, but a sibling cannot stand in for one's own base class.
    inherited = {each for owner in index.classes_in(path).values() for each in ancestry(index, owner)[1:]}
    bases = [
        each for other in named for each in index.classes_in(other).values() if each not in inherited and other != path
    ]
    below = [each.file.path for base in bases for each in subtypes(index, base)]
    beans = [other for name in set(_BEAN_IN_EXPRESSION.findall(text)) for other in _bean_files(index, name)]
    return tuple(sorted({*named, *below, *beans}))


def _files_named(index: Index, path: str, text: str) -> set[str]:
    scope = next(iter(index.classes_in(path).values()), None)
    found = set()
    for name in set(_NAME.findall(text)) if scope else ():
        parts = name.split(".")
        at = next((at for at, part in enumerate(parts) if not part[0].islower()), None)
        if scope and at is not None and (named := resolve_class(index, scope, ".".join(parts[: at + 1]))):
            found.add(named.file.path)
    return found


@lasting
def _bean_files(index: Index, name: str) -> tuple[str, ...]:
    quoted = f'"{name}"'.encode()
    candidates = [each for kind in ("Component", "Service") for each in index.classes(f"annotated:{kind}")]
    named = [
        each.file.path for each in candidates if any(quoted in mark.arguments for mark in each.declaration.annotations)
    ]
    return (*named, *index.paths(f"name:{name[0].upper()}{name[1:]}"))
