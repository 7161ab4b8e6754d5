"""The editor's folders, buffers and settings, and the projects in them."""

import asyncio
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from autotest.lsp.display import Display
from autotest.lsp.editor import Editor
from autotest.lsp.jobs import Jobs, in_thread
from autotest.lsp.positions import LineIndex, path_of
from autotest.lsp.project import BUILD_FILES, Project, find_projects
from autotest.lsp.settings import Settings, read_settings
from autotest.lsp.snapshot import Buffer, Snapshot

_SETTLING_SECONDS = 0.15  # a switch of branches arrives as a burst of events
_WATCHED_ENDINGS = (".java", ".properties", ".yml", ".yaml", ".toml", "report-data.json", *BUILD_FILES)
WATCHERS = [
    types.FileSystemWatcher(glob_pattern="**/*{" + ",".join(_WATCHED_ENDINGS) + "}"),
    # A folder that is moved or deleted is announced without its files.
    types.FileSystemWatcher(glob_pattern="**/src/**", kind=types.WatchKind.Create | types.WatchKind.Delete),
]


class Workspace:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.settings = Settings()
        self.projects: dict[Path, Project] = {}
        self.jobs = Jobs(editor, lambda: self._display.show_status())
        self.on_scanned: Callable[[Project], None] = lambda project: None
        self.on_dropped: Callable[[Project], None] = lambda project: None
        self._display: Display = Display(editor, lambda: [job.title for job in self.jobs.running])
        self._folders: list[Path] = []
        self._buffers: dict[Path, Buffer] = {}
        self._discovering = asyncio.Lock()
        self._scans: dict[Project, asyncio.TimerHandle] = {}
        self._java_home = os.environ.get("JAVA_HOME", "")

    def configure(self, given: object) -> None:
        self.settings, complaints = read_settings(given)
        for complaint in complaints:
            self.editor.tell(complaint, types.MessageType.Warning)
        if java_home := self.settings.java_home or self._java_home:
            os.environ["JAVA_HOME"] = java_home
        else:
            os.environ.pop("JAVA_HOME", None)
        self._display.level = self.settings.diagnostics
        for project in self.projects.values():
            if project.is_indexed:
                self._display.update(project, None)

    async def set_folders(self, uris: Iterable[str]) -> None:
        self._folders = [Path(path) for uri in uris if uri.startswith("file:") and (path := to_fs_path(uri))]
        await self._discover()

    async def locate(self, uri: str) -> tuple[Project, str] | None:
        """The project that holds a file, once it is indexed, and the file's name in it."""
        async with self._discovering:
            place = self._place(path_of(uri))
        if place:
            await place[0].indexed()
        return place

    async def snapshots(self) -> dict[Project, Snapshot]:
        async with self._discovering:
            projects = list(self.projects.values())
        return {project: await project.indexed() for project in projects}

    def open(self, document: types.TextDocumentItem) -> None:
        self._set_buffer(document.uri, Buffer(document.uri, document.version, document.text.removeprefix("\ufeff")))

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        path = path_of(params.text_document.uri)
        if path and (buffer := self._buffers.get(path)):
            text = buffer.text
            for change in params.content_changes:
                text = LineIndex(text, self.editor.position_encoding).changed(change)
            self._set_buffer(buffer.uri, Buffer(buffer.uri, params.text_document.version, text))

    def close(self, uri: str) -> None:
        self._set_buffer(uri, None)
        self.disk_changed([uri])

    def disk_changed(self, uris: Iterable[str]) -> None:
        paths = {path for uri in uris if (path := path_of(uri))}
        if any(path.name in BUILD_FILES for path in paths):
            self.editor.spawn(self._discover(), is_quiet=True)
        places = [place for path in paths if (place := self._place(path))]
        for project in {project for project, file in places if not _is_build_output(file)}:
            if waiting := self._scans.get(project):
                waiting.cancel()
            self._scans[project] = asyncio.get_running_loop().call_later(_SETTLING_SECONDS, self._scan, project)

    def _scan(self, project: Project) -> None:
        async def scan() -> None:
            await project.rescan()
            if project in self.projects.values():
                self.on_scanned(project)

        self._scans.pop(project, None)
        self.editor.spawn(scan(), is_quiet=project.is_indexed)

    async def _discover(self) -> None:
        async with self._discovering:
            found = await in_thread(
                lambda: {each.resolve(): each for top in self._folders for each in find_projects(top)}
            )
            # A module that is open beside its reactor is the reactor's.
            roots = {root: folder for root, folder in found.items() if found.keys().isdisjoint(root.parents)}
            for root in self.projects.keys() - roots.keys():
                project = self.projects.pop(root)
                self._display.forget(project)
                self.on_dropped(project)
            for root in roots.keys() - self.projects.keys():
                self.projects[root] = project = Project(roots[root], self.editor, self._show)
                for path, buffer in self._buffers.items():
                    if path.is_relative_to(root):
                        project.edit(path.relative_to(root).as_posix(), buffer)
                self._scan(project)

    def _show(self, project: Project, file: str | None) -> None:
        if self.projects.get(project.root) is project:
            self._display.update(project, file)

    def _set_buffer(self, uri: str, buffer: Buffer | None) -> None:
        path = path_of(uri)
        if path is None or path.suffix != ".java":
            return
        if buffer:
            self._buffers[path] = buffer
        else:
            self._buffers.pop(path, None)
        if place := self._place(path):
            place[0].edit(place[1], buffer)

    def _place(self, path: Path | None) -> tuple[Project, str] | None:
        for root, project in self.projects.items():
            if path and path.is_relative_to(root):
                return project, path.relative_to(root).as_posix()
        return None


def _is_build_output(file: str) -> bool:
    folders = file.partition("/src/")[0].split("/") if not file.startswith("src/") else []
    return not file.endswith(".java") and any(folder in ("target", "build", "node_modules") for folder in folders)
