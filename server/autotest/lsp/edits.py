"""Hands files to the user as one workspace edit, which they can undo. The server itself writes none of them."""

from collections.abc import Mapping

from lsprotocol import types

from autotest.lsp.editor import Editor
from autotest.lsp.snapshot import Snapshot
from autotest.model.errors import AutotestError
from autotest.render.source_style import newline_of
from autotest.system.safe_files import confined

_Change = types.CreateFile | types.DeleteFile | types.RenameFile | types.TextDocumentEdit


def is_same_text(one: str | None, other: str | None) -> bool:
    """An editor chooses its own line endings, and a file that it has just created is empty."""
    return _plain(one) == _plain(other)


async def apply_edits(
    editor: Editor, snapshot: Snapshot, label: str, files: Mapping[str, str], *, saves: bool = True
) -> None:
    """`snapshot` must be current. An empty text deletes its file."""
    changes = [change for file, text in files.items() for change in _changes(snapshot, file, text)]
    if not changes:
        return
    unsaved = snapshot.unsaved
    params = types.ApplyWorkspaceEditParams(edit=types.WorkspaceEdit(document_changes=changes), label=label)
    answer = await editor.server.workspace_apply_edit_async(params)
    if not answer.applied:
        cause = f"The editor did not take the edit: {answer.failure_reason or 'a file has changed meanwhile'}."
        raise AutotestError("edit-refused", cause, "Nothing was lost; try again.")
    # Saving a file in which the user has unsaved work is theirs to decide.
    editor.notify(
        "save", {"uris": [snapshot.uri(file) for file, text in files.items() if saves and text and file not in unsaved]}
    )


def _changes(snapshot: Snapshot, file: str, text: str) -> list[_Change]:
    path, uri, buffer = confined(snapshot.graph.root, file), snapshot.uri(file), snapshot.buffers.get(file)
    lines = snapshot.lines(file)
    if is_same_text(lines.text, text):
        return []
    if not text:
        return [types.DeleteFile(uri=uri, options=types.DeleteFileOptions(ignore_if_not_exists=True))]
    wanted = text.removeprefix("\ufeff")
    if lines.text:
        wanted = _plain(wanted).replace("\n", newline_of(lines.text))
    document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=buffer.version if buffer else None)
    edit = types.TextDocumentEdit(text_document=document, edits=[lines.edit_to(wanted)])
    if buffer or path.exists():
        return [edit]
    # With `ignoreIfExists`, Neovim would create neither the file nor its folder, and could not save the buffer.
    return [types.CreateFile(uri=uri), edit]


def _plain(text: str | None) -> str:
    text = (text or "").removeprefix("\ufeff").replace("\r\n", "\n")
    return text if text.strip() else ""
