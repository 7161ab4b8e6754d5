"""Disabled test templates from the code graph alone, for a machine with no JDK or no build tool."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from autotest.build.opener import declared_libraries
from autotest.graph.calls.reach import controller_of
from autotest.graph.index.sources import JavaClass
from autotest.graph.project import ProjectGraph
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.results import EndpointResult, Reason
from autotest.model.test_naming import KOTLIN_SUFFIX, TestNaming
from autotest.render.junit.template_class import TemplateClass
from autotest.render.merge.merging import merge
from autotest.render.source_style import detect_style

_RUN_FOR_REAL = (
    "Install a JDK and the build tool and run the audit again: verified tests replace the unedited templates."
)


@dataclass(slots=True)
class Templates:
    """The text of the template files by their names, and what to report of each endpoint."""

    files: dict[str, str] = field(default_factory=dict)  # merged with what was there; safe to write
    held: dict[str, str] = field(default_factory=dict)  # might break the build, so they belong in the report folder
    endpoints: list[EndpointResult] = field(default_factory=list)  # all `unverified`


def write_templates(
    graph: ProjectGraph, endpoints: Sequence[Endpoint], read_file: Callable[[str], str | None]
) -> Templates:
    """Makes a template for each endpoint. `read_file` gives the current text of a test file; nothing goes to disk."""
    templates = Templates()
    by_controller: dict[JavaClass, list[Endpoint]] = defaultdict(list)
    for endpoint in endpoints:
        controller = controller_of(graph.index, endpoint)
        if controller is None or endpoint.is_functional or endpoint.unresolved or endpoint.verb == "TRACE":
            reason = _not_run("No template can be made for this route without running it.")
            templates.endpoints.append(EndpointResult(endpoint, "unverified", reason=reason))
        else:
            by_controller[controller].append(endpoint)

    modules = {controller.file.module.name: controller.file.module for controller in by_controller}
    libraries_by_module = {name: declared_libraries(graph.layout, module) for name, module in modules.items()}
    style = detect_style(graph.source_of(controller.file.path) or "" for controller in by_controller)
    for controller, its_endpoints in by_controller.items():
        libraries = libraries_by_module[controller.file.module.name]
        template = TemplateClass(graph, controller, libraries)
        source = style.apply(template.source(its_endpoints))
        if libraries.obstacle:
            templates.held[template.file] = merge(None, source).text
            reason = _not_run(f"The template was kept out of the module, as {libraries.obstacle}.")
        elif any(map(read_file, _kotlin_namesakes(controller))):
            reason = _not_run("No template was written, as the controller has a test class in Kotlin.")
        else:
            reason = _merge_into(templates.files, template.file, source, read_file)
        templates.endpoints += [EndpointResult(each, "unverified", reason=reason) for each in its_endpoints]
    return templates


def _kotlin_namesakes(controller: JavaClass) -> Iterator[str]:
    for folder in controller.file.module.test_folders:
        for class_name in TestNaming(controller.name).possible_classes():
            yield TestNaming.file_for(folder, class_name, KOTLIN_SUFFIX)


def _merge_into(files: dict[str, str], file: str, source: str, read_file: Callable[[str], str | None]) -> Reason:
    """Adds the merged file to `files` if it can, and returns why its endpoints are unverified."""
    try:
        files[file] = merge(files.get(file) or read_file(file), source).text
    except AutotestError as error:
        return Reason(error.code, error.message, error.remedy, file)
    return _not_run("Only a disabled template was written; nothing was compiled or run.")


def _not_run(message: str) -> Reason:
    return Reason("not-run", message, _RUN_FOR_REAL)
