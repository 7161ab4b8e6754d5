"""Opens a project's code graph, through the cache in `.autotest/`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autotest.build.opener import read_layout
from autotest.graph.cache import Stored
from autotest.graph.project import ProjectGraph
from autotest.model.errors import AutotestError
from autotest.system.safe_files import keep_out_of_git, write_files

GRAPH_FILE = ".autotest/project-graph.json"
_STAMPS_FILE = ".autotest/project-graph.stamps.json"
_MAX_CACHE_BYTES = 200_000_000  # a larger file is not read into memory, and the graph is built anew


def index_project(
    root: Path, write_cache: bool = False, built_root: Path | None = None, build_tool: str | None = None
) -> ProjectGraph:
    """Builds the graph of the project at `root`. `built_root` names a built copy to take generated sources from."""
    layout = replace(read_layout(root, build_tool), built_root=built_root)
    graph = ProjectGraph(layout, _read_cache(layout.root))
    if write_cache and not graph.is_as_stored:
        stored = graph.stored()
        with suppress(AutotestError):  # a project that cannot be written to only starts more slowly
            keep_out_of_git(layout.root)
            write_files(layout.root, {GRAPH_FILE: stored.graph, _STAMPS_FILE: stored.stamps})
    return graph


def _read_cache(root: Path) -> Stored | None:
    paths = root / GRAPH_FILE, root / _STAMPS_FILE
    with suppress(OSError):
        if all(path.is_file() and path.stat().st_size < _MAX_CACHE_BYTES for path in paths):
            return Stored(*(path.read_bytes() for path in paths))
    return None
