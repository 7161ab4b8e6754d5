"""What every room's tests share: a private cache folder, no model, copies of the samples and the installed JDKs."""

import os
import shutil
from pathlib import Path

import pytest

from autotest.agents.options import MCP_CONFIG_VARIABLE
from autotest.llm.settings import FILE_VARIABLE
from autotest.system.cache_folder import FOLDER_VARIABLE
from tests.golden.projects import PROJECTS, run_golden_audit

REPOSITORY = Path(__file__).resolve().parents[1]


def pytest_addoption(parser):
    parser.addoption("--renew-golden", action="store_true", help="record the golden files anew")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under `--dist=loadgroup`, keeps the tests that share an audit in one process."""
    for item in items:
        folder = item.path.parent.name
        item.add_marker(pytest.mark.xdist_group("engine" if folder == "golden" else folder))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the tests, and the commands that they start, out of the developer's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, os.fspath(folder))
        yield folder


@pytest.fixture(scope="session", autouse=True)
def no_model(tmp_path_factory):
    """Keeps the developer's model account and MCP servers out of the tests, and of the commands that they start."""
    empty = tmp_path_factory.mktemp("model-settings") / "ai.json"
    empty.write_text("{}")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AUTOTEST_LLM_", "AUTOTEST_RUN_MAVEN"))]:
            patch.delenv(name)
        patch.setenv(FILE_VARIABLE, os.fspath(empty))
        patch.setenv(MCP_CONFIG_VARIABLE, os.fspath(empty.with_name("absent.json")))
        yield


@pytest.fixture(scope="session")
def copy_project(tmp_path_factory):
    """`copy_project("samples/demo-springboot")` gives a fresh copy of that folder of the repository."""

    def copy(relative: str) -> Path:
        source = REPOSITORY / relative
        copied = tmp_path_factory.mktemp("project") / source.name
        shutil.copytree(source, copied, ignore=shutil.ignore_patterns("target", ".autotest"))
        return copied

    return copy


@pytest.fixture(scope="session")
def golden_audit(copy_project, tmp_path_factory):
    """`golden_audit("shop")` gives the one audit of that project which all tests share."""
    audits = {}

    def get(name: str):
        if name not in audits:
            golden = PROJECTS[name]
            audits[name] = run_golden_audit(golden, copy_project(golden.source), tmp_path_factory.mktemp("users-files"))
        return audits[name]

    yield get
    for done in audits.values():
        done.surroundings.listener.close()


@pytest.fixture(scope="session")
def find_jdk():
    """`find_jdk(17)` gives an installed JDK of that version or later; `find_jdk(8, 11)` one in that range."""
    from autotest.build.jdks import installed_jdks

    def find(lowest: int, highest: int = 999):
        fitting = [jdk for jdk in installed_jdks() if lowest <= jdk.version <= highest]
        assert fitting, f"This test needs a JDK from {lowest} to {highest}: install one, or name it in AUTOTEST_JDKS."
        return fitting[0]

    return find
