"""What the server asks of the editor, within what that editor can do."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Coroutine, Sequence
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from autotest.model.errors import AutotestError, Cancelled

_logger = logging.getLogger(__name__)


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.wants_notifications = False  # our own `autotest/…` ones, which other clients would complain about
        self.is_trusted: bool | None = None  # None: the editor has no notion of trust, so a command is consent
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def position_encoding(self) -> str:
        encoding = self.server.workspace.position_encoding
        return encoding.value if isinstance(encoding, types.PositionEncodingKind) else encoding or "utf-16"

    @property
    def watches_files(self) -> bool:
        return self.can("workspace.did_change_watched_files.dynamic_registration")

    def can(self, capability: str) -> bool:
        found: object = self.server.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return bool(found)

    def log(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_log_message(types.LogMessageParams(type=kind, message=message))

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_show_message(types.ShowMessageParams(type=kind, message=_without_links(message)))

    async def ask(self, question: str, choices: Sequence[str]) -> str | None:
        actions = [types.MessageActionItem(title=choice) for choice in choices]
        answer = await self.server.window_show_message_request_async(
            types.ShowMessageRequestParams(
                type=types.MessageType.Info, message=_without_links(question), actions=actions
            )
        )
        return answer.title if answer else None

    def notify(self, name: str, params: object) -> None:
        if self.wants_notifications:
            self.server.protocol.notify(f"autotest/{name}", params)

    async def show(self, uri: str, place: types.Range | None = None) -> None:
        """Puts the cursor at the start of `place`. With none, opens the system's own program for such a file."""
        selection = types.Range(place.start, place.start) if place else None
        params = types.ShowDocumentParams(uri=uri, external=selection is None, take_focus=True, selection=selection)
        if self.can("window.show_document.support"):
            with contextlib.suppress(JsonRpcException):
                await self.server.window_show_document_async(params)
        else:
            self.tell(f"See {uri}" + (f", line {selection.start.line + 1}." if selection else ""))

    def spawn(self, work: Coroutine[Any, Any, object], *, is_quiet: bool = False) -> asyncio.Task[None]:
        """Work that nobody waits for. A quiet one, which the user did not ask for, fails only into the log."""

        async def run() -> None:
            async with self.explaining(is_quiet=is_quiet):
                await work

        task = asyncio.ensure_future(run())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())  # it may have been cancelled before it began
        return task

    @contextlib.asynccontextmanager
    async def explaining(self, *, is_quiet: bool = False) -> AsyncIterator[None]:
        """Ends a failure with one message."""
        say = self.log if is_quiet else self.tell
        try:
            yield
        except Cancelled:
            self.log("Cancelled.")
        except AutotestError as error:
            say(str(error), types.MessageType.Error)
        except OSError as error:
            say(f"{error}. Remove the cause, then try again.", types.MessageType.Error)
        except Exception as error:
            _logger.exception("Unexpected failure")
            say(f"spring-autotest has a bug: {error!r}. The server's log has the details.", types.MessageType.Error)


def _without_links(message: str) -> str:
    """VS Code makes a link of `[text](command:…)` in a message, and messages quote the project's text."""
    return message.replace("](", "] (")
