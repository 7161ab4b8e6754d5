"""What the workflow needs from the editor. The language server implements it."""

import asyncio
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from enum import Enum, auto
from typing import Any, Protocol

from autotest.workspace.editor.jobs import EditorJob
from autotest.workspace.editor.settings import EditorSettings
from autotest.workspace.editor.snapshot import ProjectSnapshot


class Severity(Enum):
    """How much attention a message deserves."""

    INFO = auto()
    WARNING = auto()
    ERROR = auto()


class EditorHost(Protocol):
    """The editor at the other end. It may be used only on the event loop, but `settings` may be read anywhere."""

    settings: EditorSettings
    is_trusted: bool | None  # None if the editor has no notion of trust; a user's command then counts as consent

    @property
    def position_encoding(self) -> str:
        """The unit in which the editor counts columns."""

    def log(self, message: str, severity: Severity = Severity.INFO) -> None:
        """Adds a line to the log, which the user sees only by opening it."""

    def tell(self, message: str, severity: Severity = Severity.INFO) -> None:
        """Shows a message."""

    async def ask(self, question: str, choices: Sequence[str]) -> str | None:
        """Gives the user's choice, or None if they dismissed the question."""

    async def apply_edits(self, snapshot: ProjectSnapshot, label: str, files: Mapping[str, str]) -> None:
        """Changes files in one edit that the user can undo. An empty text deletes. `snapshot` must be current."""

    def start_job(self, title: str) -> AbstractAsyncContextManager[EditorJob]:
        """Shows cancellable progress while the block runs. If the block fails, the job's threads are told to stop."""

    def spawn(self, work: Coroutine[Any, Any, object], *, is_quiet: bool = False) -> asyncio.Task[None]:
        """Starts work that nobody waits for, and reports its failure as `reporting_errors` does."""

    def reporting_errors(self, *, is_quiet: bool = False) -> AbstractAsyncContextManager[None]:
        """Ends a failure of the block with one message. Quiet work, which the user did not ask for, only logs it."""
