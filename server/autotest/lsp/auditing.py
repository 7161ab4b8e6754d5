"""The command that audits a module from the editor."""

from autotest.audit.options import AuditOptions
from autotest.graph.project import ProjectGraph
from autotest.lsp.audit_process import audit_in_child
from autotest.lsp.editor import Editor
from autotest.model.errors import AutotestError
from autotest.model.layout import is_inside
from autotest.model.wording import plural
from autotest.workspace.editor.confirming import Confirmer
from autotest.workspace.editor.generated_tests import is_generated_file
from autotest.workspace.editor.host import Severity
from autotest.workspace.editor.jobs import in_thread
from autotest.workspace.editor.project import EditorProject


class Auditor:
    """Starts at most one audit for each project, and has the project take in its report."""

    def __init__(self, editor: Editor, confirmer: Confirmer) -> None:
        self._editor = editor
        self._confirmer = confirmer
        self._being_audited: set[EditorProject] = set()

    async def audit(self, project: EditorProject, file: str | None) -> dict[str, object]:
        """Audits the module that holds `file`, or with no file the whole project."""
        snapshot = await project.rescan()
        settings = self._editor.settings
        if project in self._being_audited:
            raise AutotestError("audit-running", "An audit of this project is running.", "Wait for it, or cancel it.")
        snapshot.require_saved(is_generated_file, "An audit")
        if snapshot.unsaved:
            self._editor.tell(
                f"The audit reads the saved files, without your changes in {plural(len(snapshot.unsaved), 'file')}."
            )
        options = AuditOptions(
            modules=_modules_for(snapshot.graph, file),
            depth=settings.chosen_depth,
            model=settings.model_choices,
            measure_own_tests=settings.measure_own_tests,
            maven_arguments=settings.build_arguments,
        )
        self._being_audited.add(project)
        try:
            async with self._confirmer.paused(), self._editor.start_job("Auditing") as job:
                await self._confirmer.format_all(project, job)  # else a format check would fail the audit
                summary = await in_thread(lambda: audit_in_child(project.root, options, job))
                await project.rescan(rereads_report=True)
                self._confirmer.note_audit(project)
        finally:
            self._being_audited.discard(project)
        self._editor.notify("coverageMeasured", {})
        self._editor.tell(summary.text, Severity.INFO if summary.has_passed else Severity.WARNING)
        return {"passed": summary.has_passed}


def _modules_for(graph: ProjectGraph, file: str | None) -> tuple[str, ...]:
    """Chooses the modules to audit for a file. None at all stands for the whole project."""
    module = graph.layout.module_of(file) if file else None
    if module is None:
        return ()
    with_endpoints = {endpoint.module for endpoint in graph.endpoints}
    if module.name in with_endpoints:
        return (module.name,)
    if module.name == ".":
        return ()
    # A module without endpoints is audited through those that use it, and a parent through those below it.
    users = [
        name
        for name in sorted(with_endpoints)
        if module.name in graph.layout.module(name).dependencies or is_inside(name, module.name)
    ]
    return tuple(users) or (module.name,)
