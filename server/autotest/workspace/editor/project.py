"""One open project's current state. Only the event loop changes it, and everything else reads a snapshot."""

import asyncio
import gc
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from autotest.graph.project import ProjectGraph
from autotest.model.build_file_names import BUILD_FILES, OUTPUT_FOLDERS
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout
from autotest.report.accepted import read_accepted
from autotest.report.folder import DATA_FILE, DEFAULT_REPORT_FOLDER, read_report
from autotest.workspace.editor.disk_state import ModuleOnDisk, read_disk_state, stamp_of
from autotest.workspace.editor.history import HistoryChange, RunHistory, load_history, store_history
from autotest.workspace.editor.host import EditorHost, Severity
from autotest.workspace.editor.jobs import in_thread
from autotest.workspace.editor.recording import report_change
from autotest.workspace.editor.snapshot import Buffer, ParsedTests, ProjectSnapshot
from autotest.workspace.indexing import index_project

_FOLDERS_WITHOUT_PROJECTS = ("node_modules", "src", *OUTPUT_FOLDERS)
_SEARCH_DEPTH = 4  # folders below a workspace folder; it bounds the search when that is a home folder


def find_projects(folder: Path, depth: int = _SEARCH_DEPTH) -> list[Path]:
    """Finds the outermost folders that hold a build file."""
    try:
        if any((folder / name).is_file() for name in BUILD_FILES):
            return [folder]
        if depth == 0:
            return []
        subfolders = sorted(path for path in folder.iterdir() if path.is_dir() and not path.is_symlink())
    except OSError:
        return []
    projects = []
    for subfolder in subfolders:
        if subfolder.name not in _FOLDERS_WITHOUT_PROJECTS and not subfolder.name.startswith("."):
            projects += find_projects(subfolder, depth - 1)
    return projects


@dataclass(frozen=True, slots=True)
class _Scan:
    """The graph, and the state of the build files from which its layout was read."""

    graph: ProjectGraph
    build_stamps: tuple[str, ...]
    disk: dict[str, ModuleOnDisk]


class EditorProject:
    """Keeps a project's graph in step with the editor's buffers and the disk, and holds its history of runs."""

    def __init__(
        self, folder: Path, host: EditorHost, on_change: Callable[["EditorProject", str | None], None]
    ) -> None:
        """`on_change` is given the edited file, or None if anything may have changed."""
        self.folder = folder
        self.root = folder.resolve()
        self.last_edit = 0.0  # by `time.monotonic`; any thread may read it
        self._host = host
        self._on_change = on_change
        self._scan: _Scan | None = None
        self._buffers: dict[str, Buffer] = {}
        self._history = RunHistory()
        self._accepted: dict[str, str] = {}
        self._parsed_tests: dict[str, ParsedTests] = {}
        self._checksums: dict[str, tuple[Buffer | str, int]] = {}
        self._obstacles: dict[str, str] = {}
        self._stored_history: RunHistory | None = None
        self._snapshot: ProjectSnapshot | None = None
        self._scan_lock = asyncio.Lock()
        self._store_lock = asyncio.Lock()
        self._shown_warnings: set[str] = set()
        self._unreadable_report_stamps: set[str] = set()

    @property
    def is_indexed(self) -> bool:
        return self._scan is not None

    @property
    def html_report(self) -> Path:
        return self.folder / DEFAULT_REPORT_FOLDER / "report.html"

    @property
    def has_report(self) -> bool:
        """Whether an audit or a run in the editor has left anything to report."""
        history = self._history
        return bool(history.passes or history.failures or history.findings) or self.html_report.is_file()

    def snapshot(self) -> ProjectSnapshot:
        """Gives the current state. The project must be indexed."""
        assert self._scan
        if self._snapshot is None:
            self._snapshot = ProjectSnapshot(
                graph=self._scan.graph.snapshot(),
                folder=self.folder,
                buffers=dict(self._buffers),
                history=self._history,
                accepted=self._accepted,
                position_encoding=self._host.position_encoding,
                parsed_tests=self._parsed_tests,
                checksums=self._checksums,
                disk=self._scan.disk,
                obstacles=dict(self._obstacles),
            )
        return self._snapshot

    async def indexed(self) -> ProjectSnapshot:
        """Gives the current state, and indexes the project first if need be."""
        if not self.is_indexed:
            async with self._scan_lock:  # the first scan is probably under way
                pass
        return self.snapshot() if self._scan else await self.rescan()

    def edit(self, file: str, buffer: Buffer | None) -> None:
        """Takes in a buffer. None says that the file was closed, so that the next scan reads it from the disk again."""
        if buffer is None:
            self._buffers.pop(file, None)
        else:
            if file in self._buffers:
                self.last_edit = time.monotonic()
            self._buffers[file] = buffer
            self._index_buffer(file, buffer)
        self._changed(file)

    def record(self, change: HistoryChange) -> None:
        """Changes the history, and stores it in the background."""
        self._history = change(self._history)
        self._host.spawn(self._store_history(), is_quiet=True)
        self._changed(None)

    def note_obstacle(self, module: str, obstacle: str | None) -> None:
        """Says what keeps the module's tests from running, or that nothing does."""
        if self._obstacles.pop(module, None) or obstacle:
            self._obstacles |= {module: obstacle} if obstacle else {}
            self._changed(None)

    async def rescan(self, *, rereads_report: bool = False) -> ProjectSnapshot:
        """Takes in whatever changed on disk, be it one file or a branch, while requests go on being answered."""
        async with self._scan_lock:
            if self._scan is None:
                earlier = None
                self._history = await in_thread(lambda: load_history(self.root))
            else:
                # The thread refreshes a copy, since typing goes on changing the current graph.
                earlier = replace(self._scan, graph=self._scan.graph.snapshot())
            self._scan = await in_thread(lambda: self._scan_disk(earlier))
            for file, buffer in self._buffers.items():
                self._index_buffer(file, buffer)
            try:
                self._accepted = read_accepted(self.root)
            except AutotestError as error:
                self._warn_once(str(error))
            self._changed(None)
            if earlier is None or earlier.graph.layout is not self._scan.graph.layout:
                await self._report_graph_problems()
            await self._take_in_report(rereads_report)
            return self.snapshot()

    def _index_buffer(self, file: str, buffer: Buffer) -> None:
        if self._scan:
            self._scan.graph.update_text(file, buffer.text)

    def _scan_disk(self, earlier: _Scan | None) -> _Scan:
        if earlier and earlier.build_stamps == _build_stamps(earlier.graph.layout):
            earlier.graph.refresh()
            earlier.graph.requests_in_tests()  # cached now, so that no keystroke pays for it
            return replace(earlier, disk=read_disk_state(earlier.graph))
        gc.unfreeze()
        graph = index_project(self.root, write_cache=self._host.is_trusted is True)
        graph.requests_in_tests()
        # A garbage collection that walks a large project's graph would stall typing.
        gc.collect()
        gc.freeze()
        return _Scan(graph, _build_stamps(graph.layout), read_disk_state(graph))

    async def _report_graph_problems(self) -> None:
        graph = self.snapshot().graph
        for problem in await in_thread(lambda: graph.problems):
            if problem.code == "generated-sources-absent":
                self._warn_once(str(problem))
            else:
                self._host.log(str(problem), Severity.WARNING)

    async def _take_in_report(self, even_if_known: bool) -> None:
        """Records the last audit's report, whether the editor ran that audit or the user did in a terminal."""
        folder = self.root / DEFAULT_REPORT_FOLDER
        stamp = stamp_of(folder / DATA_FILE)
        if not stamp or stamp in self._unreadable_report_stamps:
            return
        if stamp == self._history.report_stamp and not even_if_known:
            return
        try:
            report = await in_thread(lambda: read_report(folder))
        except AutotestError as error:
            self._unreadable_report_stamps.add(stamp)
            self._host.log(str(error), Severity.WARNING)
            return
        snapshot = self.snapshot()
        self.record(await in_thread(lambda: report_change(snapshot, report, stamp)))

    async def _store_history(self) -> None:
        async with self._store_lock:
            history = self._history
            if history is not self._stored_history:  # a run records several changes in a row
                await in_thread(lambda: store_history(self.root, history))
                self._stored_history = history

    def _warn_once(self, warning: str) -> None:
        if warning not in self._shown_warnings:
            self._shown_warnings.add(warning)
            self._host.tell(warning, Severity.WARNING)

    def _changed(self, file: str | None) -> None:
        self._snapshot = None
        if self._scan:
            self._on_change(self, file)


@dataclass(frozen=True, slots=True)
class ProjectModule:
    """Identifies a module among all the open projects."""

    project: EditorProject
    name: str


def _build_stamps(layout: Layout) -> tuple[str, ...]:
    folders = dict.fromkeys([".", *(module.name for module in layout.modules)])
    files = [layout.root / folder / name for folder in folders for name in BUILD_FILES]
    return tuple(map(stamp_of, [*files, layout.root / "autotest.toml"]))  # which may choose the build tool
