"""Shows each running job as a progress bar that the user can cancel."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import AsyncIterator, Callable

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from autotest.model.events import Event, Noted
from autotest.workspace.editor.estimate import Estimate
from autotest.workspace.editor.host import Severity
from autotest.workspace.editor.jobs import EditorJob

_TICK_SECONDS = 1


class ProgressBars:
    """The running jobs, in the order in which they began, and the progress bar of each."""

    def __init__(self, server: LanguageServer, log: Callable[[str, Severity], None]) -> None:
        self.on_change: Callable[[], None] = lambda: None  # called whenever a job begins or ends
        self._server = server
        self._log = log
        self._tokens: dict[EditorJob, str | None] = {}  # None while the editor shows no bar for the job

    @property
    def titles(self) -> list[str]:
        return [job.title for job in self._tokens]

    @contextlib.asynccontextmanager
    async def start(self, title: str, *, shows_bar: bool) -> AsyncIterator[EditorJob]:
        """Runs a job for the time of the block. If that fails or is cancelled, the job's threads are told to stop."""

        estimate = Estimate(time.monotonic())

        def show(event: Event) -> None:
            if isinstance(event, Noted):
                self._log(event.message, Severity.WARNING if event.is_warning else Severity.INFO)
            else:
                estimate.advance(event, time.monotonic())
                self._report(job, estimate)

        async def tick() -> None:
            while True:
                await asyncio.sleep(_TICK_SECONDS)
                self._report(job, estimate)

        job = EditorJob(title, show)
        ticking = asyncio.ensure_future(tick())
        self._tokens[job] = None
        self.on_change()
        try:
            if shows_bar:
                await self._begin_bar(job)
            yield job
        except BaseException:
            job.cancel()
            raise
        finally:
            ticking.cancel()
            if token := self._tokens.pop(job):
                self._server.work_done_progress.end(token, types.WorkDoneProgressEnd())
            self.on_change()

    def cancel(self, token: types.ProgressToken | None = None) -> None:
        """Cancels the job that has this progress bar, or all jobs."""
        for job, job_token in self._tokens.items():
            if token is None or token == job_token:
                job.cancel()

    async def _begin_bar(self, job: EditorJob) -> None:
        token = str(uuid.uuid4())
        progress = self._server.work_done_progress
        with contextlib.suppress(JsonRpcException):
            await progress.create_async(token)
            progress.begin(token, types.WorkDoneProgressBegin(title=job.title, cancellable=True, percentage=0))
            self._tokens[job] = token

    def _report(self, job: EditorJob, estimate: Estimate) -> None:
        if token := self._tokens.get(job):
            percentage = estimate.percentage(time.monotonic())
            # VS Code's status bar shows only the message.
            report = types.WorkDoneProgressReport(message=f"{percentage}% {estimate.stage}", percentage=percentage)
            self._server.work_done_progress.report(token, report)
