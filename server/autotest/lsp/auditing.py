"""The audit of a module, as the palette starts it."""

from lsprotocol import types

from autotest.audit.options import AuditOptions
from autotest.graph.project import ProjectGraph
from autotest.lsp.audit_process import audit_in_child
from autotest.lsp.confirming import Confirmer
from autotest.lsp.generated_tests import is_generated
from autotest.lsp.jobs import in_thread
from autotest.lsp.project import Project
from autotest.lsp.workspace import Workspace
from autotest.model.errors import AutotestError
from autotest.model.layout import is_inside
from autotest.report.model import plural


class Auditor:
    def __init__(self, workspace: Workspace, confirmer: Confirmer) -> None:
        self._workspace = workspace
        self._editor = workspace.editor
        self._confirmer = confirmer
        self._auditing: set[Project] = set()

    async def audit(self, project: Project, file: str | None) -> dict[str, object]:
        """The module that holds `file`, or the whole project."""
        snapshot, settings = await project.rescan(), self._workspace.settings
        if project in self._auditing:
            raise AutotestError("audit-running", "An audit of this project is running.", "Wait for it, or cancel it.")
        snapshot.require_saved(is_generated, "An audit")
        if snapshot.unsaved:
            self._editor.tell(
                f"The audit reads the saved files, without your changes in {plural(len(snapshot.unsaved), 'file')}."
            )
        options = AuditOptions(
            modules=_modules_for(snapshot.graph, file),
            depth=settings.depth,
            model=settings.model_choices,
            measure_own_tests=settings.measure_own_tests,
            maven_arguments=settings.for_maven,
        )
        self._auditing.add(project)
        try:
            async with self._confirmer.paused(), self._workspace.jobs.start("Auditing") as job:
                await self._confirmer.format_all(project, job)  # else a format check would fail the audit
                audited = await in_thread(lambda: audit_in_child(project.root, options, job))
                await project.rescan(rereads_report=True)
                self._confirmer.audited(project)
        finally:
            self._auditing.discard(project)
        self._editor.notify("coverageMeasured", {})
        self._editor.tell(audited.summary, types.MessageType.Info if audited.has_passed else types.MessageType.Warning)
        return {"passed": audited.has_passed}


def _modules_for(graph: ProjectGraph, file: str | None) -> tuple[str, ...]:
    """A module without endpoints is audited through those that use it, and a parent through those below it."""
    module = graph.layout.module_of(file) if file else None
    serving = {endpoint.module for endpoint in graph.endpoints}
    if module is None or (module.name == "." and "." not in serving):
        return ()
    users = {
        name
        for name in serving
        if module.name in graph.layout.module(name).dependencies or is_inside(name, module.name)
    }
    return tuple(sorted(serving & {module.name} or users)) or (module.name,)
