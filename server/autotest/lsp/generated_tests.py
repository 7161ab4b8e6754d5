"""Which generated tests an endpoint has, going by the test files as they are now."""

import zlib
from dataclasses import dataclass

from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout
from autotest.model.results import ChangedBehaviour, WrittenTest
from autotest.model.test_naming import TestNaming
from autotest.render.merge.merging import test_methods
from autotest.report.model import CaseResult

SUFFIX = "GeneratedTest.java"


@dataclass(frozen=True, slots=True)
class GeneratedTest:
    file: str
    class_name: str  # qualified
    method: str
    description: str | None
    first_line: int
    name_line: int
    last_line: int
    checksum: int  # the same whatever a formatter does to its lines

    @property
    def id(self) -> str:
        return id_of(self)

    def is_named_after(self, endpoint: Endpoint) -> bool:
        return f"{self.method}_".startswith(f"{endpoint.method}_")

    def describes(self, endpoint: Endpoint) -> bool:
        """By its display name; by its own name where the user took that away."""
        return self.description.startswith(f"{endpoint.label} ") if self.description else self.is_named_after(endpoint)


def id_of(test: GeneratedTest | WrittenTest | CaseResult | ChangedBehaviour) -> str:
    return f"{test.class_name}#{test.method}"


def is_generated(file: str) -> bool:
    """For a file among the tests: whether it is one of our test or support classes."""
    return file.endswith(SUFFIX) or (
        "/generated/" in file and not file.endswith(("Test.java", "Tests.java", "IT.java"))
    )


def test_classes_of(layout: Layout, endpoint: Endpoint) -> dict[str, str]:
    """The files that may hold the endpoint's tests, each with its class's name."""
    classes = TestNaming(endpoint.controller).possible_classes()
    folders = layout.module(endpoint.module).test_folders
    return {TestNaming.file_for(folder, each): each for folder in folders for each in classes}


def read_tests(file: str, class_name: str, text: str) -> tuple[GeneratedTest, ...] | None:
    """None while the file is half typed."""
    try:
        listed = test_methods(text) if text.strip() else []
    except AutotestError:
        return None
    lines, tests = text.split("\n"), []
    for test in listed:
        first, last = test.first_line, test.last_line
        own = lines[first - 1 : last]
        name_line = next((number for number, line in enumerate(own, first) if f"{test.name}(" in line), first)
        checksum = zlib.crc32("".join("".join(own).split()).encode("utf-8", "replace"))
        tests.append(GeneratedTest(file, class_name, test.name, test.display_name, first, name_line, last, checksum))
    return tuple(tests)
