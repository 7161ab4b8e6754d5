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

    endpoints: int
    tested: int
    findings: int
    report_uri: str | None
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
            "endpoints": sum(summary.endpoints for summary in summaries),
            "tested": sum(summary.tested for summary in summaries),
            "findings": sum(summary.findings for summary in summaries),
        }
        self._editor.notify("status", status)

    def _publish_edited(self, project: EditorProject, file: str) -> None:
        self._pending_edits.discard((project, file))
        self._publish(project, [file])

    def _publish_all(self, project: EditorProject) -> None:
        snapshot = project.snapshot()
        files = [*snapshot.buffers, *self._published.get(project, {})]
        files += [recorded.finding.file for recorded in snapshot.history.findings.values()]
        files += [recorded.change.file for recorded in snapshot.history.failures.values()]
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
        summary = await in_thread(lambda: _summarize(snapshot, report_uri))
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


def _summarize(snapshot: ProjectSnapshot, report_uri: str | None) -> _Summary:
    tree = []
    tested = 0
    for endpoint in snapshot.graph.endpoints:
        own_count = len(snapshot.own_tests(endpoint))
        generated_ids = tuple(test.id for test in snapshot.generated_tests(endpoint))
        tree.append((endpoint.label, own_count, generated_ids))
        if own_count or generated_ids:
            tested += 1
    return _Summary(
        endpoints=len(tree),
        tested=tested,
        findings=len(snapshot.history.findings.keys() - snapshot.accepted.keys()),
        report_uri=report_uri,
        test_tree_hash=hash(tuple(tree)),
    )
