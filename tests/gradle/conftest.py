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


@pytest.fixture(scope="module")
def only_gradle(gradle_home, tmp_path_factory):
    """Makes Gradle 8 the one build tool that this process and its children find."""
    programs = tmp_path_factory.mktemp("programs")
    for folder in map(Path, os.get_exec_path()):
        for program in folder.glob("*"):
            if not program.name.startswith("mvn") and not (programs / program.name).is_symlink():
                (programs / program.name).symlink_to(program)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{gradle_home(8) / 'bin'}{os.pathsep}{programs}")
        for name in ("MAVEN_HOME", "M2_HOME"):
            patch.delenv(name, raising=False)
        yield
