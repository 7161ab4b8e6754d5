"""Lists all the endpoints and problems of a project. They are cached by file, so an edit redoes only its own."""

from operator import attrgetter
from typing import NamedTuple

from autotest.graph.endpoints.data_rest import exported_endpoints, repository_files, without_shadowed
from autotest.graph.endpoints.mappings import CONTROLLERS, annotated_endpoints, is_controller
from autotest.graph.endpoints.routes import functional_endpoints
from autotest.graph.index import keys
from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index, cached_across_edits, cached_project_wide
from autotest.graph.settings import settings_problems
from autotest.graph.types.names import library_name, resolve_supertype
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Module, Problem, is_inside

# A supertype from one of these packages is not the reason why a controller shows no mapping.
_PACKAGES_WITHOUT_MAPPINGS = ("java.", *(f"org.springframework.{name}." for name in ("boot", "beans", "web")))


class FileEndpoints(NamedTuple):
    """The endpoints of the controllers and routers in one file, and the problems met in reading them."""

    endpoints: tuple[Endpoint, ...]
    problems: tuple[Problem, ...]


@cached_project_wide
def all_endpoints(index: Index) -> tuple[Endpoint, ...]:
    endpoints = [endpoint for path in endpoint_files(index) for endpoint in endpoints_of_file(index, path).endpoints]
    endpoints = without_shadowed(index, endpoints)
    return tuple(sorted(endpoints, key=attrgetter("module", "path", "verb", "controller", "line")))


@cached_project_wide
def all_problems(index: Index) -> tuple[Problem, ...]:
    found: set[Problem] = set()
    for path in index.paths(keys.HAS_PROBLEM):
        if problem := index.files[path].problem():
            found.add(problem)
    for path in endpoint_files(index):
        found.update(endpoints_of_file(index, path).problems)
    modules_with_endpoints = {endpoint.module for endpoint in all_endpoints(index)}
    for module in index.layout.modules:
        found.update(_module_problems(index, module, has_endpoints=module.name in modules_with_endpoints))
    for name in modules_with_endpoints:
        found.update(settings_problems(index, name))
    ordered = sorted(found, key=lambda each: (each.file or "", each.line or 0, each.message))
    return (*index.layout.problems, *ordered)


@cached_across_edits
def endpoint_files(index: Index) -> tuple[str, ...]:
    """The files that may declare endpoints, found from the summaries alone.

    These are the routers, the exported repositories, and the files with a controller annotation: directly, composed,
    or on a supertype.
    """
    pending = [keys.annotated_with(name) for name in (*CONTROLLERS, "RequestMapping")]
    found: set[str] = set()
    for key in pending:  # grows on the way
        for path in index.paths(key):
            if path not in found:
                found.add(path)
                for name in map(simple_name, index.files[path].summary.class_names):
                    pending += [keys.annotated_with(name), keys.extending(name)]
    return tuple(sorted(found.union(index.paths(keys.ROUTER_FUNCTION), repository_files(index))))


@cached_across_edits
def endpoints_of_file(index: Index, path: str) -> FileEndpoints:
    found: list[Endpoint | Problem] = []
    for candidate in index.classes_in(path).values():
        index.depend_on_text(candidate.file)
        if is_controller(index, candidate):
            annotated = list(annotated_endpoints(index, candidate))
            found += annotated
            if not any(isinstance(each, Endpoint) for each in annotated):
                found += _missing_supertype_problems(index, candidate)
        found += exported_endpoints(index, candidate)
        if keys.ROUTER_FUNCTION in candidate.file.summary.keys:
            found += functional_endpoints(index, candidate)
    endpoints = tuple(each for each in found if isinstance(each, Endpoint))
    problems = [each for each in found if isinstance(each, Problem)]
    problems += [_unresolved_path_problem(endpoint) for endpoint in endpoints if endpoint.unresolved]
    return FileEndpoints(endpoints, tuple(problems))


def _unresolved_path_problem(endpoint: Endpoint) -> Problem:
    message = f"The path of {endpoint.method}() depends on {endpoint.unresolved}, whose value is not known."
    remedy = "Define it in the project's sources or application settings, or give the placeholder a default."
    return Problem("unresolved-path", message, remedy, endpoint.file, endpoint.line)


def _missing_supertype_problems(index: Index, controller: JavaClass) -> list[Problem]:
    """Names the first supertype outside the project that could hold the controller's mappings."""
    declaration = controller.declaration
    for supertype in declaration.supertypes:
        name = library_name(controller, supertype.name)
        if resolve_supertype(index, controller, supertype.name) or name.startswith(_PACKAGES_WITHOUT_MAPPINGS):
            continue
        message = f"{declaration.simple_name} shows no mapping, and the source of {name} is not here."
        remedy = "If it is generated, build the project once; mappings inside a jar cannot be read."
        return [Problem("missing-supertype", message, remedy, controller.file.path, declaration.name_span.line)]
    return []


def _module_problems(index: Index, module: Module, *, has_endpoints: bool) -> list[Problem]:
    problems = []
    if module.generators and not any(is_inside(path, *module.generated_folders) for path in index.files):
        message = f"Module {module.name} lacks the sources that {module.generators[0]} writes, and their endpoints."
        command = "mvn generate-sources" if index.layout.build_tool == "maven" else "gradle classes"
        problems.append(Problem("generated-sources-absent", message, f"Run '{command}' once."))
    if not module.in_build and has_endpoints:
        message = f"Module {module.name} has endpoints, but the root's build file leaves it out."
        place = "<modules>" if index.layout.build_tool == "maven" else "the settings script"
        problems.append(Problem("module-not-built", message, f"Add it to {place} to have it tested."))
    for language in module.unread_languages:
        message = f"Module {module.name} has {language} sources, which are not read."
        problems.append(Problem("unsupported-language", message, "Only Java and Kotlin controllers are listed."))
    return problems
