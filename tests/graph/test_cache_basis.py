"""A stored graph is only as good as the code that wrote it."""

import shutil
from pathlib import Path

import pytest

import autotest
from autotest.graph.project import ProjectGraph
from tests.graph.projects import graph_of

PACKAGE = Path(autotest.__file__).parent
FOLDERS = [
    marker.parent.relative_to(PACKAGE).as_posix()
    for name in ("graph", "java", "libraries", "model")
    for marker in sorted((PACKAGE / name).rglob("__init__.py"))
]


@pytest.mark.parametrize("folder", [None, *FOLDERS])
def test_a_change_in_any_package_that_the_graph_runs_discards_the_cache(tmp_path, monkeypatch, folder):
    (tmp_path / "project").mkdir()
    graph = graph_of(tmp_path / "project")
    stored = graph.stored()
    copy = shutil.copytree(PACKAGE, tmp_path / "autotest", ignore=shutil.ignore_patterns("__pycache__"))
    if folder:
        with (copy / folder / "__init__.py").open("a") as file:
            file.write("# changed\n")
    monkeypatch.setattr(autotest, "__file__", str(copy / "__init__.py"))
    assert ProjectGraph(graph.layout, stored).is_as_stored == (folder is None)
