"""Keeps what the editor shows in step with the projects: diagnostics, marks, lenses and the status."""

import asyncio
import contextlib
from collections.abc import Iterable
from dataclasses import dataclass

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from autotest.lsp import overview
from autotest.lsp.diagnostics import diagnostics_of
from autotest.lsp.editor import Editor
from autotest.model.test_naming import is_generated_test
from autotest.workspace.editor.jobs import in_thread
from autotest.workspace.editor.marks import CoverageMark, marks_of
from autotest.workspace.editor.project import EditorProject
from autotest.workspace.editor.snapshot import ProjectSnapshot
from autotest.workspace.editor.tally import Tally, tally_of

_TYPING_PAUSE_SECONDS = 0.4  # after this, the files other than the edited one are brought up to date


@dataclass(frozen=True, slots=True)
class _Published:
    """What the editor shows for one file."""

    uri: str
    version: int | None
    diagnostics: list[types.Diagnostic]
    marks: dict[int, CoverageMark]

    @classmethod
    def nothing(cls, uri: str) -> "_Published":
        return cls(uri, version=None, diagnostics=[], marks={})


@dataclass(frozen=True, slots=True, kw_only=True)
class _Summary:
    """What the status item and the test tree show of one project."""

    tally: Tally
    obstacles: tuple[str, ...]
    report_uri: str | None  # of the audit's own file
    project_uri: str | None  # for `autotest/report`, if there is anything to report
    test_tree_hash: int  # leaves out positions, which the editor follows by itself


class Display:
    """Sends the editor whatever differs from what it was last sent."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._published: dict[EditorProject, dict[str, _Published]] = {}  # by file
        self._summaries: dict[EditorProject, _Summary] = {}
        self._refresh_tasks: dict[EditorProject, asyncio.Task[None]] = {}
        self._pending_edits: set[tuple[EditorProject, str]] = set()

    def update(self, project: EditorProject, file: str | None) -> None:
        """Shows an edited file at once, and the rest when the typing pauses. With no file, shows all at once."""
        if file is None:
            self._publish_all(project)
        elif (project, file) not in self._pending_edits:
            self._pending_edits.add((project, file))
            asyncio.get_running_loop().call_soon(self._publish_edited, project, file)
        if task := self._refresh_tasks.get(project):
            task.cancel()
        refresh = self._refresh(project, after_edit=file is not None)
        self._refresh_tasks[project] = self._editor.spawn(refresh, is_quiet=True)

    def forget(self, project: EditorProject) -> None:
        """Takes back all that is shown for a project that was closed."""
        if task := self._refresh_tasks.pop(project, None):
            task.cancel()
        for published in self._published.pop(project, {}).values():
            self._send(_Published.nothing(published.uri))
        self._summaries.pop(project, None)
        self._editor.notify("endpointsChanged", {})
        self.show_status()

    def show_status(self) -> None:
        summaries = self._summaries.values()
        status = {
            "work": self._editor.progress.titles,
            "reports": [summary.report_uri for summary in summaries if summary.report_uri],
            "projects": [summary.project_uri for summary in summaries if summary.project_uri],
            "obstacles": [obstacle for summary in summaries for obstacle in summary.obstacles],
            "endpoints": sum(summary.tally.endpoints for summary in summaries),
            "tested": sum(summary.tally.tested for summary in summaries),
            "findings": sum(summary.tally.findings for summary in summaries),
            "passed": sum(summary.tally.passed for summary in summaries),
            "failed": sum(summary.tally.failed for summary in summaries),
            "notRun": sum(summary.tally.not_run for summary in summaries),
        }
        self._editor.notify("status", status)

    def _publish_edited(self, project: EditorProject, file: str) -> None:
        self._pending_edits.discard((project, file))
        self._publish(project, [file])

    def _publish_all(self, project: EditorProject) -> None:
        snapshot = project.snapshot()
        files = [*snapshot.buffers, *self._published.get(project, {})]
        files += [recorded.finding.file for recorded in snapshot.history.findings.values()]
        files += _files_with_failures(snapshot)
        self._publish(project, dict.fromkeys(files))

    def _publish(self, project: EditorProject, files: Iterable[str]) -> None:
        snapshot = project.snapshot()
        published = self._published.setdefault(project, {})
        for file in files:
            buffer = snapshot.buffers.get(file)
            marks = marks_of(snapshot, file) if buffer else {}
            diagnostics = diagnostics_of(snapshot, file, marks, self._editor.settings.diagnostics)
            current = _Published(snapshot.uri(file), buffer.version if buffer else None, diagnostics, marks)
            earlier = published.pop(file, _Published.nothing(current.uri))
            if earlier.uri != current.uri:  # the editor may spell an open file's URI in another way than we do
                self._send_diagnostics(_Published.nothing(earlier.uri))
            if current != earlier:
                self._send(current)
            if buffer or diagnostics:
                published[file] = current

    def _send(self, content: _Published) -> None:
        self._editor.notify("marks", overview.file_marks(content.uri, content.marks))
        self._send_diagnostics(content)

    def _send_diagnostics(self, content: _Published) -> None:
        params = types.PublishDiagnosticsParams(
            uri=content.uri, version=content.version, diagnostics=content.diagnostics
        )
        self._editor.server.text_document_publish_diagnostics(params)

    async def _refresh(self, project: EditorProject, *, after_edit: bool) -> None:
        if after_edit:
            await asyncio.sleep(_TYPING_PAUSE_SECONDS)
            self._publish_all(project)
        snapshot = project.snapshot()
        earlier = self._summaries.get(project)
        report_uri = project.html_report.as_uri() if project.html_report.is_file() else None
        project_uri = project.folder.as_uri() if project.has_report else None
        summary = await in_thread(lambda: _summarize(snapshot, report_uri, project_uri))
        self._summaries[project] = summary
        if summary != earlier:
            self.show_status()
        tree_may_differ = not after_edit or summary != earlier
        if tree_may_differ:
            self._editor.notify("endpointsChanged", {})
        lenses_may_differ = tree_may_differ or any(map(is_generated_test, snapshot.buffers))
        if lenses_may_differ and self._editor.supports("workspace.code_lens.refresh_support"):
            self._editor.spawn(self._refresh_lenses(), is_quiet=True)

    async def _refresh_lenses(self) -> None:
        with contextlib.suppress(JsonRpcException):
            await self._editor.server.workspace_code_lens_refresh_async(None)


def _summarize(snapshot: ProjectSnapshot, report_uri: str | None, project_uri: str | None) -> _Summary:
    tree = []
    for endpoint in snapshot.graph.endpoints:
        generated = tuple((test.id, snapshot.state_of_test(test)) for test in snapshot.generated_tests(endpoint))
        tree.append((endpoint.label, len(snapshot.own_tests(endpoint)), generated))
    return _Summary(
        tally=tally_of(snapshot),
        obstacles=tuple(snapshot.obstacles.values()),
        report_uri=report_uri,
        project_uri=project_uri,
        test_tree_hash=hash(tuple(tree)),
    )


def _files_with_failures(snapshot: ProjectSnapshot) -> set[str]:
    """The test files, the edited sources and the controllers."""
    failures = snapshot.history.failures.values()
    test_files = {recorded.change.file for recorded in failures}
    edited = {cause.file for recorded in failures for cause in recorded.causes}
    return test_files | edited | {each.file for file in test_files for each in snapshot.endpoints_tested_in(file)}
