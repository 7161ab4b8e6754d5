"""Finds the tests of a controller that was renamed or moved, by the endpoints that they name."""

import contextlib
import re
from collections.abc import Callable, Iterable, Sequence

from autotest.engine.repair.java_names import package_in
from autotest.engine.test_language import test_file
from autotest.graph.project import ProjectGraph
from autotest.java.syntax import text_of
from autotest.kotlin.names import escaped
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.java_types import package_of, simple_name
from autotest.model.module_build import ModuleBuild
from autotest.model.test_naming import (
    GENERATED_SUFFIX,
    TestNaming,
    belongs_to_flows,
    class_name_of,
    is_named_as_flows,
    suffix_of,
)
from autotest.render.junit.stored_names import describes_endpoint
from autotest.render.merge.class_outline import is_kotlin, read_outline
from autotest.render.merge.editing import TextEdit, edited, nodes_in, syntax_of
from autotest.render.merge.merging import test_methods


def former_file_in(
    build: ModuleBuild,
    graph: ProjectGraph,
    file: str,
    endpoints: Sequence[Endpoint],
    read_file: Callable[[str], str | None],
) -> str | None:
    """Looks among the module's generated classes in the language of `file`."""
    suffix = suffix_of(file)
    folder = (build.root / test_file(build, "Any", suffix)).parent
    generated = [path.relative_to(build.root).as_posix() for path in folder.rglob(f"*{GENERATED_SUFFIX}{suffix}")]
    return former_file(file, endpoints, {each.controller for each in graph.endpoints}, generated, read_file)


def former_file(
    file: str,
    endpoints: Sequence[Endpoint],
    controllers: Iterable[str],
    generated_files: Iterable[str],
    read_file: Callable[[str], str | None],
) -> str | None:
    """The generated class that belongs to none of the `controllers`, and most of whose tests are of `endpoints`."""
    namings = [TestNaming(controller) for controller in controllers]
    for other in sorted(generated_files):
        if other.endswith(f"Model{GENERATED_SUFFIX}.java") or any(naming.owns(other) for naming in namings):
            continue
        with contextlib.suppress(AutotestError):  # it cannot be read, and is reported as it is
            text = read_file(other)
            if text is None or belongs_to_flows(other, text) != is_named_as_flows(file):
                continue
            names = [test.display_name or "" for test in test_methods(text) if test.is_generated]
            if 2 * sum(any(describes_endpoint(name, each) for each in endpoints) for name in names) > len(names):
                return other
    return None


def as_class(text: str, class_name: str) -> str:
    """The same file under another qualified name."""
    root, old_name = syntax_of(text), read_outline(text).header.name
    edits = [
        TextEdit.replacing(node, simple_name(class_name))
        for node in nodes_in(root, "identifier", "type_identifier")
        if text_of(node) == old_name
    ]
    if package_in(text) != package_of(class_name):
        package = escaped(package_of(class_name)) if is_kotlin(text) else f"{package_of(class_name)};"
        edits += [TextEdit.replacing(node, f"package {package}") for node in nodes_in(root, "package_declaration")]
    return edited(text, edits)


def controller_in(file: str) -> str:
    """The simple name of the controller for which the file was written."""
    return re.sub(rf"(Flow)?{GENERATED_SUFFIX}$", "", class_name_of(file))
