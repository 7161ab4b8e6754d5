"""Describes a file's new text as the changes of a workspace edit. The server itself writes no source file."""

from lsprotocol import types

from autotest.lsp.positions import line_index
from autotest.render.source_style import newline_of
from autotest.system.safe_files import confined
from autotest.workspace.editor.snapshot import ProjectSnapshot
from autotest.workspace.editor.texts import is_same_text, normalized

DocumentChange = types.CreateFile | types.DeleteFile | types.RenameFile | types.TextDocumentEdit


def document_changes(snapshot: ProjectSnapshot, file: str, text: str) -> list[DocumentChange]:
    """Gives the changes after which `file` holds `text`, with its own line endings. An empty text deletes it."""
    path = confined(snapshot.graph.root, file)
    uri = snapshot.uri(file)
    current_text = snapshot.text(file)
    if is_same_text(current_text, text):
        return []
    if not text:
        return [types.DeleteFile(uri=uri, options=types.DeleteFileOptions(ignore_if_not_exists=True))]

    new_text = text.removeprefix("\ufeff")
    if current_text:
        new_text = normalized(new_text).replace("\n", newline_of(current_text))
    buffer = snapshot.buffers.get(file)
    document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=buffer.version if buffer else None)
    edit = types.TextDocumentEdit(text_document=document, edits=[line_index(snapshot, file).edit_to(new_text)])
    if buffer or path.exists():
        return [edit]
    # With `ignoreIfExists`, Neovim would create neither the file nor its folder, and could not save the buffer.
    return [types.CreateFile(uri=uri), edit]
