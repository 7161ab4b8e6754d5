"""Gives the editor the current report, and opens what its links name."""

from lsprotocol import types

from autotest.lsp.editor import Editor
from autotest.lsp.overview import Json
from autotest.lsp.positions import line_index
from autotest.model.errors import AutotestError
from autotest.system.safe_files import confined
from autotest.workspace.editor.current_report import page_folder, write_current_report
from autotest.workspace.editor.jobs import in_thread
from autotest.workspace.editor.project import EditorProject


async def report_page(project: EditorProject) -> Json:
    """Answers `autotest/report`."""
    snapshot = await project.indexed()
    page = await in_thread(lambda: write_current_report(snapshot))
    return {"html": page.html, "uri": page.path.as_uri()}


async def open_from_report(editor: Editor, project: EditorProject, link: Json) -> None:
    """`link` has a `file` of the project and a `line`, or an `attachment` such as a reproducer."""
    snapshot = await project.indexed()
    file, line, attachment = link.get("file"), link.get("line"), link.get("attachment")
    if isinstance(attachment, str) and (path := confined(page_folder(project.root), attachment)).is_file():
        await editor.show(path.as_uri(), types.Range(types.Position(0, 0), types.Position(0, 0)))
    elif isinstance(file, str) and confined(project.root, file).is_file():
        await editor.show(snapshot.uri(file), line_index(snapshot, file).span(line if isinstance(line, int) else 1))
    else:
        raise AutotestError("no-report", f"{file or attachment} is no longer there.", "Open the report again.")
