"""Which generated tests an endpoint has, going by the test files as they are now."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass

from autotest.errors import AutotestError
from autotest.graph.endpoint import Endpoint
from autotest.graph.layout import Layout
from autotest.graph.sources import simple_name
from autotest.render.merge import test_methods

SUFFIX = "GeneratedTest.java"


@dataclass(frozen=True, slots=True)
class GeneratedTest:
    file: str
    class_name: str  # qualified
    method: str
    description: str | None
    first_line: int
    last_line: int
    checksum: int  # the same whatever a formatter does to its lines

    @property
    def id(self) -> str:
        return f"{self.class_name}#{self.method}"

    def belongs_to(self, endpoint: Endpoint, known_ids: Collection[str]) -> bool:
        """By its name where no run has told us, as with the tests that a colleague checked in."""
        if self.id in known_ids:
            return True
        is_named_for_it = endpoint.is_functional or self.method.startswith(endpoint.method)
        if self.description and " /" in self.description[:9]:
            verb, _, rest = self.description.partition(" ")
            return is_named_for_it and endpoint.verb in (verb, "ANY") and f"{rest} ".startswith(f"{endpoint.path} ")
        return f"{self.method}_".startswith(f"{endpoint.method}_")


def is_generated(file: str) -> bool:
    """For a file among the tests: whether it is one of our test or support classes."""
    return file.endswith(SUFFIX) or (
        "/generated/" in file and not file.endswith(("Test.java", "Tests.java", "IT.java"))
    )


def test_classes_of(layout: Layout, endpoint: Endpoint) -> dict[str, str]:
    """The files that may hold the endpoint's tests, each with its class's name."""
    package = endpoint.controller.rpartition(".")[0]
    name = simple_name(endpoint.controller) + SUFFIX.removesuffix(".java")
    classes = [".".join(filter(None, (package, inner, name))) for inner in ("generated", "")]
    folders = layout.module(endpoint.module).test_folders
    return {f"{folder}/{each.replace('.', '/')}.java": each for folder in folders for each in classes}


def read_tests(file: str, class_name: str, text: str) -> tuple[GeneratedTest, ...] | None:
    """None while the file is half typed."""
    try:
        listed = test_methods(text) if text.strip() else []
    except AutotestError:
        return None
    lines = text.split("\n")
    return tuple(
        GeneratedTest(
            file,
            class_name,
            test.name,
            test.display_name,
            test.first_line,
            test.last_line,
            zlib.crc32(
                "".join("".join(lines[test.first_line - 1 : test.last_line]).split()).encode("utf-8", "replace")
            ),
        )
        for test in listed
    )
