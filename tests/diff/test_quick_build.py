"""When the working tree may be compiled without its build tool."""

import pytest

from autotest.build.opener import read_layout
from autotest.diff.quick_build import differing_sources
from tests.conftest import REPOSITORY

SOURCE = "src/main/java/A.java"
BASE = {SOURCE: "1", "pom.xml": "1", "README.md": "1"}


@pytest.mark.parametrize(
    ("others", "sources"),
    [
        ({"README.md": "2", "src/test/java/ATest.java": "1"}, {SOURCE}),
        ({"pom.xml": "2"}, None),
        ({"src/test/resources/application.yml": "1"}, None),
        ({"lombok.config": "1"}, None),
    ],
)
def test_only_java_may_differ(others, sources):
    layout = read_layout(REPOSITORY / "samples/rentals", None)

    assert differing_sources(layout, BASE, BASE | {SOURCE: "2"} | others) == sources
