"""One project's current state. Only the event loop changes it; everything else reads a snapshot."""

import asyncio
import gc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types

from autotest.graph.project import ProjectGraph
from autotest.lsp.editor import Editor
from autotest.lsp.evidence import Evidence, load_evidence, store_evidence
from autotest.lsp.jobs import in_thread
from autotest.lsp.recording import report_stamp, with_report
from autotest.lsp.snapshot import Buffer, Snapshot, TestLists, stamp_of
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout
from autotest.report.accepted import read_accepted
from autotest.report.folder import DEFAULT_REPORT_FOLDER, read_report
from autotest.workspace.indexing import index_project

BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
_NO_PROJECTS_INSIDE = ("node_modules", "target", "build", "src")
_SEARCH_DEPTH = 4


def find_projects(folder: Path, depth: int = _SEARCH_DEPTH) -> list[Path]:
    """The outermost builds in a workspace folder."""
    try:
        if any((folder / name).is_file() for name in BUILD_FILES):
            return [folder]
        inner = sorted(path for path in folder.iterdir() if path.is_dir() and not path.is_symlink()) if depth else []
    except OSError:
        return []
    wanted = [path for path in inner if path.name not in _NO_PROJECTS_INSIDE and not path.name.startswith(".")]
    return [project for path in wanted for project in find_projects(path, depth - 1)]


@dataclass(frozen=True, slots=True)
class _Disk:
    graph: ProjectGraph
    build_stamps: tuple[str, ...]


class Project:
    def __init__(self, folder: Path, editor: Editor, on_change: Callable[["Project", str | None], None]) -> None:
        """`on_change` is told the edited file, or None where anything may have changed."""
        self.folder = folder
        self.root = folder.resolve()
        self._editor = editor
        self._on_change = on_change
        self._disk: _Disk | None = None
        self._buffers: dict[str, Buffer] = {}
        self._evidence = Evidence()
        self._accepted: dict[str, str] = {}
        self._test_lists: TestLists = {}
        self._snapshot: Snapshot | None = None
        self._scanning = asyncio.Lock()
        self._storing = asyncio.Lock()
        self._said: set[str] = set()

    @property
    def is_indexed(self) -> bool:
        return self._disk is not None

    @property
    def report(self) -> Path:
        return self.folder / DEFAULT_REPORT_FOLDER / "report.html"

    def snapshot(self) -> Snapshot:
        assert self._disk
        if self._snapshot is None:
            self._snapshot = Snapshot(
                self._disk.graph.snapshot(),
                self.folder,
                dict(self._buffers),
                self._evidence,
                self._accepted,
                self._editor.position_encoding,
                self._test_lists,
            )
        return self._snapshot

    async def indexed(self) -> Snapshot:
        if self._disk is None:
            async with self._scanning:  # the first scan is probably under way
                pass
        return self.snapshot() if self._disk else await self.rescan()

    def edit(self, file: str, buffer: Buffer | None) -> None:
        """None for a closed file, whose text the next scan takes from the disk again."""
        if buffer is None:
            self._buffers.pop(file, None)
        else:
            self._buffers[file] = buffer
            if self._disk:
                self._disk.graph.update(file, buffer.text.encode("utf-8", "replace"))
        self._changed(file)

    def record(self, change: Callable[[Evidence], Evidence]) -> None:
        self._evidence = change(self._evidence)
        self._editor.spawn(self._store(), is_quiet=True)
        self._changed(None)

    async def rescan(self, *, rereads_report: bool = False) -> Snapshot:
        """Takes in whatever changed on disk, be it one file or a branch, while requests go on being answered."""
        async with self._scanning:
            earlier = self._disk and _Disk(self._disk.graph.snapshot(), self._disk.build_stamps)
            if earlier is None:
                self._evidence = await in_thread(lambda: load_evidence(self.root))
            self._disk = await in_thread(lambda: self._scan(earlier))
            for file, buffer in self._buffers.items():
                self._disk.graph.update(file, buffer.text.encode("utf-8", "replace"))
            try:
                self._accepted = read_accepted(self.root)
            except AutotestError as error:
                self._say_once(str(error))
            self._changed(None)
            if earlier is None or earlier.graph.layout is not self._disk.graph.layout:
                await self._mention_problems()
            await self._take_in_report(rereads_report)
            return self.snapshot()

    def _scan(self, earlier: _Disk | None) -> _Disk:
        if earlier and earlier.build_stamps == _build_stamps(earlier.graph.layout):
            graph = earlier.graph
            graph.refresh()
            graph.requests_in_tests()  # so that no keystroke pays for it
            return earlier
        gc.unfreeze()
        graph = index_project(self.root, write_cache=self._editor.is_trusted is True)
        graph.requests_in_tests()
        # A collection that walks a large project's graph would stall typing.
        gc.collect()
        gc.freeze()
        return _Disk(graph, _build_stamps(graph.layout))

    async def _mention_problems(self) -> None:
        graph = self.snapshot().graph
        for problem in await in_thread(lambda: graph.problems):
            if problem.code == "generated-sources-absent":
                self._say_once(str(problem))
            else:
                self._editor.log(str(problem), types.MessageType.Warning)

    async def _take_in_report(self, is_news: bool) -> None:
        """Whoever ran the audit: the editor, or the user in a terminal."""
        folder = self.root / DEFAULT_REPORT_FOLDER
        stamp = report_stamp(folder)
        if stamp and (is_news or stamp != self._evidence.report_stamp) and stamp not in self._said:
            try:
                report = await in_thread(lambda: read_report(folder))
            except AutotestError as error:
                self._said.add(stamp)
                self._editor.log(str(error), types.MessageType.Warning)
                return
            snapshot = self.snapshot()
            self.record(await in_thread(lambda: with_report(snapshot, report, stamp)))

    async def _store(self) -> None:
        async with self._storing:
            evidence = self._evidence
            await in_thread(lambda: store_evidence(self.root, evidence))

    def _say_once(self, warning: str) -> None:
        if warning not in self._said:
            self._said.add(warning)
            self._editor.tell(warning, types.MessageType.Warning)

    def _changed(self, file: str | None) -> None:
        self._snapshot = None
        if self._disk:
            self._on_change(self, file)


def _build_stamps(layout: Layout) -> tuple[str, ...]:
    modules = dict.fromkeys([".", *(module.name for module in layout.modules)])
    return tuple(stamp_of(layout.root / module / name) for module in modules for name in BUILD_FILES)
