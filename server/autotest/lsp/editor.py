"""What the server asks of the editor, within what that editor can do."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from autotest.lsp.edits import document_changes
from autotest.lsp.progress import ProgressBars
from autotest.model.errors import AutotestError, Cancelled
from autotest.workspace.editor.host import Severity
from autotest.workspace.editor.jobs import EditorJob
from autotest.workspace.editor.settings import EditorSettings
from autotest.workspace.editor.snapshot import ProjectSnapshot

_logger = logging.getLogger(__name__)

_MESSAGE_TYPES = {
    Severity.INFO: types.MessageType.Info,
    Severity.WARNING: types.MessageType.Warning,
    Severity.ERROR: types.MessageType.Error,
}


class Editor:
    """Implements `EditorHost`, which documents the methods that the two share, with the protocol's messages."""

    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.settings = EditorSettings()
        self.is_trusted: bool | None = None
        self.wants_notifications = False  # our own `autotest/…` ones, which other clients would complain about
        self.progress = ProgressBars(server, self.log)
        self._tasks: set[asyncio.Task[None]] = set()  # the event loop holds its tasks only weakly

    @property
    def position_encoding(self) -> str:
        encoding = self.server.workspace.position_encoding
        if isinstance(encoding, types.PositionEncodingKind):
            return encoding.value
        return encoding or "utf-16"

    @property
    def watches_files(self) -> bool:
        return self.supports("workspace.did_change_watched_files.dynamic_registration")

    def supports(self, capability: str) -> bool:
        """Whether the editor has declared a capability, which is named by its dotted path."""
        declared: object = self.server.client_capabilities
        for name in capability.split("."):
            declared = getattr(declared, name, None)
        return bool(declared)

    def log(self, message: str, severity: Severity = Severity.INFO) -> None:
        self.server.window_log_message(types.LogMessageParams(type=_MESSAGE_TYPES[severity], message=message))

    def tell(self, message: str, severity: Severity = Severity.INFO) -> None:
        params = types.ShowMessageParams(type=_MESSAGE_TYPES[severity], message=_without_links(message))
        self.server.window_show_message(params)

    async def ask(self, question: str, choices: Sequence[str]) -> str | None:
        params = types.ShowMessageRequestParams(
            type=types.MessageType.Info,
            message=_without_links(question),
            actions=[types.MessageActionItem(title=choice) for choice in choices],
        )
        answer = await self.server.window_show_message_request_async(params)
        return answer.title if answer else None

    def notify(self, name: str, params: object) -> None:
        """Sends one of our own notifications, if the client has asked for them."""
        if self.wants_notifications:
            self.server.protocol.notify(f"autotest/{name}", params)

    async def show(self, uri: str, place: types.Range | None = None) -> None:
        """Puts the cursor at the start of `place`. With none, opens the system's own program for such a file."""
        if self.supports("window.show_document.support"):
            selection = types.Range(place.start, place.start) if place else None
            params = types.ShowDocumentParams(uri=uri, external=place is None, take_focus=True, selection=selection)
            with contextlib.suppress(JsonRpcException):
                await self.server.window_show_document_async(params)
        elif place:
            self.tell(f"See {uri}, line {place.start.line + 1}.")
        else:
            self.tell(f"See {uri}")

    async def apply_edits(
        self, snapshot: ProjectSnapshot, label: str, files: Mapping[str, str], *, saves: bool = True
    ) -> None:
        changes = [change for file, text in files.items() for change in document_changes(snapshot, file, text)]
        if not changes:
            return
        # Whether to save a file in which the user has unsaved work is theirs to decide.
        unsaved = snapshot.unsaved
        uris_to_save = [snapshot.uri(file) for file, text in files.items() if saves and text and file not in unsaved]
        params = types.ApplyWorkspaceEditParams(edit=types.WorkspaceEdit(document_changes=changes), label=label)
        answer = await self.server.workspace_apply_edit_async(params)
        if not answer.applied:
            cause = f"The editor did not take the edit: {answer.failure_reason or 'a file has changed meanwhile'}."
            raise AutotestError("edit-refused", cause, "Nothing was lost; try again.")
        self.notify("save", {"uris": uris_to_save})

    def start_job(self, title: str) -> contextlib.AbstractAsyncContextManager[EditorJob]:
        return self.progress.start(title, shows_bar=self.supports("window.work_done_progress"))

    def spawn(self, work: Coroutine[Any, Any, object], *, is_quiet: bool = False) -> asyncio.Task[None]:
        async def run() -> None:
            async with self.reporting_errors(is_quiet=is_quiet):
                await work

        task = asyncio.ensure_future(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())  # it may have been cancelled before it began
        return task

    @contextlib.asynccontextmanager
    async def reporting_errors(self, *, is_quiet: bool = False) -> AsyncIterator[None]:
        report = self.log if is_quiet else self.tell
        try:
            yield
        except Cancelled:
            self.log("Cancelled.")
        except AutotestError as error:
            report(str(error), Severity.ERROR)
        except OSError as error:
            report(f"{error}. Remove the cause, then try again.", Severity.ERROR)
        except Exception as error:
            _logger.exception("Unexpected failure")
            report(f"spring-autotest has a bug: {error!r}. The server's log has the details.", Severity.ERROR)


def _without_links(message: str) -> str:
    """VS Code makes a link of `[text](command:…)` in a message, and messages quote the project's text."""
    return message.replace("](", "] (")
