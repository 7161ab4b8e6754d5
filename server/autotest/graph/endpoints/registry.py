"""All the endpoints of a project, worked out file by file so that an edit redoes only its own."""

from operator import attrgetter
from typing import NamedTuple

from autotest.graph.endpoints.mappings import CONTROLLERS, annotated_endpoints, is_controller
from autotest.graph.endpoints.routes import functional_endpoints
from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index, lasting, overall
from autotest.graph.settings import settings_problems
from autotest.graph.types.names import library_name, resolve_supertype
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Module, Problem, is_inside

_ROUTERS = "mentions:RouterFunction"


class Registered(NamedTuple):
    endpoints: tuple[Endpoint, ...]
    problems: tuple[Problem, ...]


@overall
def all_endpoints(index: Index) -> tuple[Endpoint, ...]:
    endpoints = [endpoint for path in endpoint_files(index) for endpoint in registered_in(index, path).endpoints]
    return tuple(sorted(endpoints, key=attrgetter("module", "path", "verb", "controller", "line")))


@overall
def all_problems(index: Index) -> tuple[Problem, ...]:
    found = [problem for path in index.paths("unsound") if (problem := index.files[path].problem())]
    found += [problem for path in endpoint_files(index) for problem in registered_in(index, path).problems]
    serving = {endpoint.module for endpoint in all_endpoints(index)}
    found += [problem for module in index.layout.modules for problem in _module_problems(index, module, serving)]
    found += [problem for module in serving for problem in settings_problems(index, module)]
    ordered = sorted(set(found), key=lambda each: (each.file or "", each.line or 0, each.message))
    return (*index.layout.problems, *ordered)


@lasting
def endpoint_files(index: Index) -> tuple[str, ...]:
    """From the outlines alone: files with a controller annotation, one composed of it, or a supertype that has one."""
    keys = [f"annotated:{name}" for name in (*CONTROLLERS, "RequestMapping")]
    found: set[str] = set()
    for key in keys:
        for path in index.paths(key):
            if path not in found:
                found.add(path)
                names = [simple_name(name) for name in index.files[path].summary.classes.split()]
                keys += [f"{relation}:{name}" for name in names for relation in ("annotated", "extends")]
    return tuple(sorted(found.union(index.paths(_ROUTERS))))


@lasting
def registered_in(index: Index, path: str) -> Registered:
    found: list[Endpoint | Problem] = []
    for candidate in index.classes_in(path).values():
        index.text_of(candidate.file)
        if is_controller(index, candidate):
            annotated = list(annotated_endpoints(index, candidate))
            found += annotated
            if not any(isinstance(each, Endpoint) for each in annotated):
                found += _missing_supertypes(index, candidate)
        if _ROUTERS in candidate.file.summary.keys:
            found += functional_endpoints(index, candidate)
    endpoints = tuple(each for each in found if isinstance(each, Endpoint))
    problems = [each for each in found if isinstance(each, Problem)]
    for endpoint in endpoints:
        if endpoint.unresolved:
            message = f"The path of {endpoint.method}() depends on {endpoint.unresolved}, whose value is not known."
            remedy = "Define it in the project's sources or application settings, or give the placeholder a default."
            problems.append(Problem("unresolved-path", message, remedy, endpoint.file, endpoint.line))
    return Registered(endpoints, tuple(problems))


def _missing_supertypes(index: Index, controller: JavaClass) -> list[Problem]:
    names = [
        library_name(controller, each.name)
        for each in controller.declaration.supertypes
        if not resolve_supertype(index, controller, each.name)
    ]
    missing = [
        name
        for name in names
        if not name.startswith(("java.", "org.springframework.boot.", "org.springframework.beans."))
    ]
    if not missing:
        return []
    message = f"{controller.declaration.simple_name} shows no mapping, and the source of {missing[0]} is not here."
    remedy = "If it is generated, build the project once; mappings inside a jar cannot be read."
    return [Problem("missing-supertype", message, remedy, controller.file.path, controller.declaration.name_span.line)]


def _module_problems(index: Index, module: Module, serving: set[str]) -> list[Problem]:
    problems = []
    if module.generators and not any(is_inside(path, *module.generated_folders) for path in index.files):
        message = f"Module {module.name} lacks the sources that {module.generators[0]} writes, and their endpoints."
        command = "mvn generate-sources" if index.layout.build_tool == "maven" else "gradle classes"
        problems.append(Problem("generated-sources-absent", message, f"Run '{command}' once."))
    if not module.in_build and module.name in serving:
        message = f"Module {module.name} has endpoints, but the root pom leaves it out of the build."
        problems.append(Problem("module-not-built", message, "Add it to <modules> to have it tested."))
    if module.has_kotlin:
        message = f"Module {module.name} has Kotlin sources, which are not read."
        problems.append(Problem("unsupported-language", message, "Only Java controllers are listed."))
    return problems
