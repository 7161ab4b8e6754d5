"""Finds the generated tests that an endpoint has in the project's files, without running anything."""

from collections.abc import Callable, Iterable

from autotest.graph.languages import source_files_in
from autotest.model.depths import APPLICATION
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout
from autotest.model.results import EndpointResult, WrittenTest
from autotest.model.test_naming import TestNaming, is_flow_support
from autotest.render.junit.stored_names import describes_endpoint, names_a_success
from autotest.render.merge.merging import test_methods

ReadFile = Callable[[str], str | None]


def flow_support_files(layout: Layout, modules: Iterable[str]) -> list[str]:
    """Lists the saved support classes of flow tests. A module that has any needs a database for its tests."""
    folders = [layout.root / folder for name in modules for folder in layout.module(name).test_folders]
    files = (path.relative_to(layout.root).as_posix() for folder in folders for path in source_files_in(folder))
    return sorted(filter(is_flow_support, files))


def flow_tests(layout: Layout, endpoint: Endpoint, read_file: ReadFile) -> list[WrittenTest]:
    return _tests_in(layout, endpoint, [TestNaming(endpoint.controller).flow_class], read_file)


def mocked_tests(layout: Layout, endpoint: Endpoint, read_file: ReadFile) -> list[WrittenTest]:
    return _tests_in(layout, endpoint, TestNaming(endpoint.controller).possible_classes(), read_file)


def existing_flows(layout: Layout, endpoints: Iterable[Endpoint], read_file: ReadFile) -> list[EndpointResult]:
    """Gives the results of the endpoints that have flows, as they stand if those all pass."""
    results = []
    for endpoint in endpoints:
        if tests := tuple(flow_tests(layout, endpoint, read_file)):
            has_success = any(test.is_success for test in tests)
            results.append(EndpointResult(endpoint, "tested" if has_success else "partial", APPLICATION, tests=tests))
    return results


def _tests_in(layout: Layout, endpoint: Endpoint, classes: Iterable[str], read_file: ReadFile) -> list[WrittenTest]:
    tests = []
    for class_name in classes:
        for file in TestNaming.possible_files(layout.module(endpoint.module).test_folders, class_name):
            try:
                text = read_file(file)
                listed = test_methods(text) if text else []
            except AutotestError:  # the search or the build reports a file that cannot be read
                continue
            for test in listed:
                if not test.is_template and describes_endpoint(test.display_name or "", endpoint):
                    tests.append(WrittenTest(class_name, test.name, file, names_a_success(test.name)))
    return tests
