"""Finds the generated tests in test files, as those files are now."""

from dataclasses import dataclass

from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout
from autotest.model.results import ChangedBehaviour, WrittenTest
from autotest.model.test_naming import TestNaming, is_generated_test, is_in_generated_package
from autotest.render.junit.stored_names import describes_endpoint, has_stem
from autotest.render.merge.merging import test_methods
from autotest.report.model import CaseResult
from autotest.workspace.editor.line_map import checksum

# In a `generated` package, a class with one of these endings is a test of the user's own.
_OWN_TEST_ENDINGS = ("Test.java", "Tests.java", "IT.java", "Test.kt", "Tests.kt", "IT.kt")


@dataclass(frozen=True, slots=True, kw_only=True)
class GeneratedTest:
    """A test method in a generated test class."""

    file: str
    class_name: str  # qualified
    method: str
    display_name: str | None
    first_line: int
    name_line: int
    last_line: int
    checksum: int  # stays the same whatever a formatter does to the method's lines

    @property
    def id(self) -> str:
        return id_of(self)

    def is_named_after(self, endpoint: Endpoint) -> bool:
        return has_stem(self.method, endpoint.method)

    def describes(self, endpoint: Endpoint) -> bool:
        """Goes by the display name, or by the method's name if the user has removed that."""
        if self.display_name:
            return describes_endpoint(self.display_name, endpoint)
        return self.is_named_after(endpoint)


def id_of(test: GeneratedTest | WrittenTest | CaseResult | ChangedBehaviour) -> str:
    """Identifies a test method, whichever kind of record names it."""
    return f"{test.class_name}#{test.method}"


def is_generated_file(file: str) -> bool:
    """Whether a file in a test folder is one of our test or support classes."""
    is_support_class = is_in_generated_package(file) and not file.endswith(_OWN_TEST_ENDINGS)
    return is_generated_test(file) or is_support_class


def possible_test_files(layout: Layout, endpoint: Endpoint) -> dict[str, str]:
    """Gives the files that may hold the endpoint's tests, each with the name of its class."""
    naming = TestNaming(endpoint.controller)
    class_names = (naming.flow_class, *naming.possible_classes())
    folders = layout.module(endpoint.module).test_folders
    return {file: name for name in class_names for file in TestNaming.possible_files(folders, name)}


def read_tests(file: str, class_name: str, text: str) -> tuple[GeneratedTest, ...] | None:
    """Lists the tests in a file's text, or gives None while the file is half typed."""
    try:
        methods = test_methods(text) if text.strip() else []
    except AutotestError:
        return None
    file_lines = text.split("\n")
    tests = []
    for method in methods:
        lines = file_lines[method.first_line - 1 : method.last_line]
        name_offset = next(
            (offset for offset, line in enumerate(lines) if f"{method.name}(" in line.replace("`", "")), 0
        )
        test = GeneratedTest(
            file=file,
            class_name=class_name,
            method=method.name,
            display_name=method.display_name,
            first_line=method.first_line,
            name_line=method.first_line + name_offset,
            last_line=method.last_line,
            checksum=checksum("".join(lines)),
        )
        tests.append(test)
    return tuple(tests)
