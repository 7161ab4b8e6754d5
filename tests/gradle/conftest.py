import os
from pathlib import Path

import pytest

from tests.conftest import REPOSITORY


@pytest.fixture(scope="session")
def gradle_home():
    """`gradle_home(8)` gives the folder into which scripts/install-gradle has put that major version."""

    def find(major):
        home = Path(os.environ.get("AUTOTEST_TEST_TOOLS") or REPOSITORY / ".tools", f"gradle{major}")
        assert (home / "bin/gradle").exists(), f"This test needs Gradle {major}: run scripts/install-gradle {major}."
        return home

    return find


@pytest.fixture(scope="session")
def with_gradle(gradle_home):
    """`with_gradle(8)` gives the variables under which that version is the installed Gradle."""
    return lambda major: {"PATH": f"{gradle_home(major) / 'bin'}{os.pathsep}{os.environ['PATH']}"}
