"""The command that shows what the saved files change for clients."""

from lsprotocol import types

from autotest.diff.markdown import diff_markdown
from autotest.diff.model import DiffOptions
from autotest.diff.text import headline
from autotest.lsp.audit_process import diff_in_child
from autotest.lsp.editor import Editor
from autotest.model.wording import plural
from autotest.system.cache_folder import cache_folder, plain_name
from autotest.system.safe_files import write_file
from autotest.workspace.editor.host import Severity
from autotest.workspace.editor.jobs import in_thread
from autotest.workspace.editor.project import EditorProject


async def show_diff(editor: Editor, project: EditorProject, base: str) -> dict[str, object]:
    """Opens the report as Markdown, unless its first line says it all. The file lies outside the project."""
    snapshot = await project.rescan()
    if snapshot.unsaved:
        editor.tell(f"The diff reads the saved files, without your changes in {plural(len(snapshot.unsaved), 'file')}.")
    options = DiffOptions(base=base, maven_arguments=editor.settings.build_arguments)
    async with editor.start_job(f"Comparing with {base}") as job:
        report = await in_thread(lambda: diff_in_child(project.root, options, job))
    editor.tell(" ".join((headline(report), *report.notes)), Severity.WARNING if report.exit_status else Severity.INFO)
    uri = None
    if report.exit_status:
        document = cache_folder("diffs") / f"{plain_name(project.root.name)}-api-changes.md"
        write_file(document.parent, document.name, diff_markdown(report))
        uri = document.as_uri()
        await editor.show(uri, types.Range(types.Position(0, 0), types.Position(0, 0)))
    return {"changes": len(report.changes), "notCompared": len(report.not_compared), "uri": uri}
