"""The editor's folders and open documents, and the projects that they belong to."""

import asyncio
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from autotest.graph.languages import SOURCE_SUFFIXES, is_source_file
from autotest.lsp.display import Display
from autotest.lsp.editor import Editor
from autotest.lsp.positions import LineIndex, path_of
from autotest.model.build_file_names import BUILD_FILES, OUTPUT_FOLDERS
from autotest.report.folder import DATA_FILE
from autotest.workspace.editor.host import Severity
from autotest.workspace.editor.jobs import in_thread
from autotest.workspace.editor.project import EditorProject, find_projects
from autotest.workspace.editor.settings import read_settings
from autotest.workspace.editor.snapshot import Buffer, ProjectSnapshot

_SCAN_DELAY_SECONDS = 0.15  # a switch of branches arrives as a burst of events
_SCAN_DELAY_AFTER_SAVE_SECONDS = 0.02
_WATCHED_ENDINGS = (*SOURCE_SUFFIXES, ".properties", ".yml", ".yaml", ".toml", DATA_FILE, *BUILD_FILES)
WATCHERS = [
    types.FileSystemWatcher(glob_pattern="**/*{" + ",".join(_WATCHED_ENDINGS) + "}"),
    # Any resource counts, and a folder that is moved or deleted is announced without its files.
    types.FileSystemWatcher(glob_pattern="**/src/**"),
]


@dataclass(frozen=True, slots=True)
class ProjectFile:
    """A file, by its project and its name relative to that project's root."""

    project: EditorProject
    name: str


class OpenFolders:
    """Finds the projects in the editor's folders, and passes each change of a buffer or a file to its project."""

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.projects: dict[Path, EditorProject] = {}  # by real root
        self.on_scanned: Callable[[EditorProject], None] = lambda project: None
        self.on_saved: Callable[[EditorProject], None] = lambda project: None
        self.on_closed: Callable[[EditorProject], None] = lambda project: None
        self._display = Display(editor)
        self._folders: list[Path] = []
        self._buffers: dict[Path, Buffer] = {}
        self._discovery_lock = asyncio.Lock()
        self._scan_timers: dict[EditorProject, asyncio.TimerHandle] = {}
        self._inherited_java_home = os.environ.get("JAVA_HOME", "")
        editor.progress.on_change = self._display.show_status

    def configure(self, given: object) -> None:
        """Applies the settings that the editor has sent."""
        settings, complaints = read_settings(given)
        self.editor.settings = settings
        for complaint in complaints:
            self.editor.tell(complaint, Severity.WARNING)
        if java_home := settings.java_home or self._inherited_java_home:
            os.environ["JAVA_HOME"] = java_home
        else:
            os.environ.pop("JAVA_HOME", None)
        for project in self.projects.values():
            if project.is_indexed:
                self._display.update(project, None)

    async def set_folders(self, uris: Iterable[str]) -> None:
        paths = [to_fs_path(uri) for uri in uris if uri.startswith("file:")]
        self._folders = [Path(path) for path in paths if path]
        await self._discover_projects()

    async def locate(self, uri: str) -> ProjectFile | None:
        """Finds the project that holds a file, and waits until it is indexed."""
        async with self._discovery_lock:
            file = self._project_file(path_of(uri))
        if file:
            await file.project.indexed()
        return file

    async def snapshots(self) -> dict[EditorProject, ProjectSnapshot]:
        """Gives every project's current state, once all are indexed."""
        async with self._discovery_lock:
            projects = list(self.projects.values())
        return {project: await project.indexed() for project in projects}

    def open(self, document: types.TextDocumentItem) -> None:
        self._set_buffer(document.uri, Buffer(document.uri, document.version, document.text.removeprefix("\ufeff")))

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        path = path_of(params.text_document.uri)
        buffer = self._buffers.get(path) if path else None
        if buffer is None:
            return
        text = buffer.text
        for change in params.content_changes:
            text = LineIndex(text, self.editor.position_encoding).changed(change)
        self._set_buffer(buffer.uri, Buffer(buffer.uri, params.text_document.version, text))

    def close(self, uri: str) -> None:
        self._set_buffer(uri, None)
        self.disk_changed([uri])

    def saved(self, uri: str) -> None:
        if file := self._project_file(path_of(uri)):
            self.on_saved(file.project)
        self.disk_changed([uri], _SCAN_DELAY_AFTER_SAVE_SECONDS)

    def disk_changed(self, uris: Iterable[str], delay: float = _SCAN_DELAY_SECONDS) -> None:
        """Scans the projects of these files again, once the events pause."""
        paths = {path for path in map(path_of, uris) if path}
        if any(path.name in BUILD_FILES for path in paths):
            self.editor.spawn(self._discover_projects(), is_quiet=True)
        files = [file for file in map(self._project_file, paths) if file]
        for project in {file.project for file in files if not _is_build_output(file.name)}:
            if timer := self._scan_timers.get(project):
                timer.cancel()
            loop = asyncio.get_running_loop()
            self._scan_timers[project] = loop.call_later(delay, self._start_scan, project)

    def _start_scan(self, project: EditorProject) -> None:
        async def scan() -> None:
            await project.rescan()
            if project in self.projects.values():
                self.on_scanned(project)

        self._scan_timers.pop(project, None)
        self.editor.spawn(scan(), is_quiet=project.is_indexed)

    async def _discover_projects(self) -> None:
        async with self._discovery_lock:
            folders = await in_thread(self._project_folders)
            for root in self.projects.keys() - folders.keys():
                project = self.projects.pop(root)
                self._display.forget(project)
                self.on_closed(project)
            for root in folders.keys() - self.projects.keys():
                project = EditorProject(folders[root], self.editor, self._show_change)
                self.projects[root] = project
                for path, buffer in self._buffers.items():
                    if path.is_relative_to(root):
                        project.edit(path.relative_to(root).as_posix(), buffer)
                self._start_scan(project)

    def _project_folders(self) -> dict[Path, Path]:
        """Gives each project's folder as the editor spells it, by its real path."""
        found = {folder.resolve(): folder for top in self._folders for folder in find_projects(top)}
        # A module that is open beside its parent project belongs to the parent.
        return {root: folder for root, folder in found.items() if found.keys().isdisjoint(root.parents)}

    def _show_change(self, project: EditorProject, file: str | None) -> None:
        if self.projects.get(project.root) is project:
            self._display.update(project, file)

    def _set_buffer(self, uri: str, buffer: Buffer | None) -> None:
        path = path_of(uri)
        if path is None or not is_source_file(path.suffix):
            return
        if buffer:
            self._buffers[path] = buffer
        else:
            self._buffers.pop(path, None)
        if file := self._project_file(path):
            file.project.edit(file.name, buffer)

    def _project_file(self, path: Path | None) -> ProjectFile | None:
        for root, project in self.projects.items():
            if path and path.is_relative_to(root):
                return ProjectFile(project, path.relative_to(root).as_posix())
        return None


def _is_build_output(file: str) -> bool:
    """Generated sources count as input, and so does a package that happens to be named like an output folder."""
    if is_source_file(file) or file.startswith("src/"):
        return False
    folders_above_sources = file.partition("/src/")[0].split("/")
    return any(folder in (*OUTPUT_FOLDERS, "node_modules") for folder in folders_above_sources)
