"""The quick fixes on a finding that need no model. Each is an edit that the user can undo."""

from autotest.lsp.editor import Editor
from autotest.lsp.positions import line_index
from autotest.model.errors import AutotestError
from autotest.model.layout import is_inside
from autotest.model.results import Finding
from autotest.report.accepted import ACCEPTED_FILE, with_accepted
from autotest.workspace.editor.snapshot import ProjectSnapshot


async def open_reproducer(editor: Editor, snapshot: ProjectSnapshot, finding: Finding) -> None:
    """Shows the test that fails until the bug is fixed. It is added first, unless the project has that file."""
    file = finding.reproducer_file or ""
    module = snapshot.graph.layout.module_of(file)
    if not (finding.reproducer and module and is_inside(file, *module.test_folders) and ".." not in file.split("/")):
        raise AutotestError("no-reproducer", "This finding has no reproducer.", "Use the request in its message.")
    if not snapshot.text(file).strip():
        await editor.apply_edits(snapshot, "Add a reproducer", {file: finding.reproducer})
        editor.tell(f"Added {file.rpartition('/')[2]}. Your build fails until the bug is fixed.")
    await editor.show(snapshot.uri(file), line_index(snapshot, file).span(1))


async def accept_finding(editor: Editor, snapshot: ProjectSnapshot, finding: Finding) -> None:
    """Lists the finding as accepted, and puts the cursor on the line where the user says why."""
    text = with_accepted(snapshot.text(ACCEPTED_FILE), finding.key)
    await editor.apply_edits(snapshot, "Accept a finding", {ACCEPTED_FILE: text})
    edited = snapshot.with_texts({ACCEPTED_FILE: text})
    await editor.show(snapshot.uri(ACCEPTED_FILE), line_index(edited, ACCEPTED_FILE).span(text.count("\n")))
