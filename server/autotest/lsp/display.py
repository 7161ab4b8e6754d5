"""Keeps what the editor shows in step with the projects: diagnostics, marks, lenses and the status."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from autotest.lsp import overview
from autotest.lsp.diagnostics import diagnostics_of
from autotest.lsp.editor import Editor
from autotest.lsp.generated_tests import SUFFIX
from autotest.lsp.jobs import in_thread
from autotest.lsp.marks import marks_of
from autotest.lsp.project import Project
from autotest.lsp.snapshot import Snapshot

_PAUSE_SECONDS = 0.4  # in typing, after which the files other than the edited one catch up


@dataclass(frozen=True, slots=True)
class _Summary:
    endpoints: int
    tested: int
    findings: int
    reports: tuple[str, ...]
    shape: int  # a hash of the test tree without its positions, which the editor follows by itself


class Display:
    def __init__(self, editor: Editor, work: Callable[[], list[str]]) -> None:
        self.level = "quiet"
        self._editor = editor
        self._work = work
        self._published: dict[Project, dict[str, tuple[str, object]]] = {}  # by file: its URI, and what was sent
        self._summaries: dict[Project, _Summary] = {}
        self._catching_up: dict[Project, asyncio.Task[None]] = {}
        self._edited: set[tuple[Project, str]] = set()

    def update(self, project: Project, file: str | None) -> None:
        """The edited file at once, and the rest when the typing pauses."""
        if file is None:
            self._publish_all(project)
        elif (project, file) not in self._edited:
            self._edited.add((project, file))
            asyncio.get_running_loop().call_soon(self._publish_edited, project, file)
        if waiting := self._catching_up.get(project):
            waiting.cancel()
        self._catching_up[project] = self._editor.spawn(
            self._catch_up(project, is_edit=file is not None), is_quiet=True
        )

    def forget(self, project: Project) -> None:
        if waiting := self._catching_up.pop(project, None):
            waiting.cancel()
        for uri, _ in self._published.pop(project, {}).values():
            self._send(uri, None, [], {"uri": uri, "lines": []})
        self._summaries.pop(project, None)
        self._editor.notify("endpointsChanged", {})
        self.show_status()

    def show_status(self) -> None:
        summaries = self._summaries.values()
        counts = {name: sum(getattr(each, name) for each in summaries) for name in ("endpoints", "tested", "findings")}
        reports = [uri for each in summaries for uri in each.reports]
        self._editor.notify("status", {"work": self._work(), "reports": reports, **counts})

    def _publish_edited(self, project: Project, file: str) -> None:
        self._edited.discard((project, file))
        self._publish(project, [file])

    def _publish_all(self, project: Project) -> None:
        snapshot = project.snapshot()
        files = [*snapshot.buffers, *self._published.get(project, {})]
        files += [seen.finding.file for seen in snapshot.evidence.findings.values()]
        files += [seen.change.file for seen in snapshot.evidence.failures.values()]
        self._publish(project, dict.fromkeys(files))

    def _publish(self, project: Project, files: Iterable[str]) -> None:
        snapshot, published = project.snapshot(), self._published.setdefault(project, {})
        for file in files:
            buffer, uri = snapshot.buffers.get(file), snapshot.uri(file)
            marks = marks_of(snapshot, file) if buffer else {}
            diagnostics = diagnostics_of(snapshot, file, marks, self.level)
            content = buffer.version if buffer else None, diagnostics, marks
            earlier_uri, earlier = published.pop(file, (uri, (None, [], {})))
            if earlier_uri != uri:
                self._send(earlier_uri, None, [], None)
            if (uri, content) != (earlier_uri, earlier):
                self._send(uri, content[0], diagnostics, overview.file_marks(snapshot, file, marks))
            if buffer or diagnostics:
                published[file] = uri, content

    def _send(self, uri: str, version: int | None, diagnostics: list[types.Diagnostic], marks: object) -> None:
        if marks:
            self._editor.notify("marks", marks)
        params = types.PublishDiagnosticsParams(uri=uri, version=version, diagnostics=diagnostics)
        self._editor.server.text_document_publish_diagnostics(params)

    async def _catch_up(self, project: Project, *, is_edit: bool) -> None:
        if is_edit:
            await asyncio.sleep(_PAUSE_SECONDS)
            self._publish_all(project)
        snapshot, earlier = project.snapshot(), self._summaries.get(project)
        reports = (project.report.as_uri(),) if project.report.is_file() else ()
        summary = self._summaries[project] = await in_thread(lambda: _summarize(snapshot, reports))
        if summary != earlier:
            self.show_status()
        if not is_edit or summary != earlier:
            self._editor.notify("endpointsChanged", {})
        is_news_to_lenses = not is_edit or summary != earlier or any(file.endswith(SUFFIX) for file in snapshot.buffers)
        if is_news_to_lenses and self._editor.can("workspace.code_lens.refresh_support"):
            self._editor.spawn(self._refresh_lenses(), is_quiet=True)

    async def _refresh_lenses(self) -> None:
        with contextlib.suppress(JsonRpcException):
            await self._editor.server.workspace_code_lens_refresh_async(None)


def _summarize(snapshot: Snapshot, reports: tuple[str, ...]) -> _Summary:
    tests = [
        (endpoint.label, len(snapshot.own_tests(endpoint)), *(test.id for test in snapshot.generated_tests(endpoint)))
        for endpoint in snapshot.graph.endpoints
    ]
    tested = sum(bool(own or generated) for _, own, *generated in tests)
    findings = len(snapshot.evidence.findings.keys() - snapshot.accepted.keys())
    return _Summary(len(tests), tested, findings, reports, hash(tuple(tests)))
