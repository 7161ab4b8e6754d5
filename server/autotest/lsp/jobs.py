"""Long work as the editor sees it: a progress bar that can be cancelled."""

import asyncio
import contextlib
import threading
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from autotest.lsp.editor import Editor
from autotest.model.errors import Cancelled
from autotest.model.events import Event, Noted

Result = TypeVar("Result")


async def in_thread(work: Callable[[], Result]) -> Result:
    """In a daemon thread, not a pool: nothing queues behind a Maven run, and no exit waits for one."""
    future: Future[Result] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


class Job:
    def __init__(self, title: str, editor: Editor) -> None:
        self.title = title
        self.stop = threading.Event()
        self.token: str | None = None  # while the editor shows it
        self.on_cancel: Callable[[], None] | None = None  # for a step that cannot watch `stop`
        self._editor = editor
        self._loop = asyncio.get_running_loop()
        self._cancelled = asyncio.Event()  # `stop`, for the event loop

    def listen(self, event: Event) -> None:
        """From any thread."""
        with contextlib.suppress(RuntimeError):  # the server is shutting down
            self._loop.call_soon_threadsafe(self._show, event)

    def cancel(self) -> None:
        self.stop.set()
        self._cancelled.set()
        if interrupt := self.on_cancel:
            threading.Thread(target=interrupt, daemon=True).start()

    def check(self) -> None:
        if self.stop.is_set():
            raise Cancelled

    async def wait_for(self, answer: Awaitable[Result]) -> Result:
        """For a question that the user may never answer."""
        answered, cancelled = asyncio.ensure_future(answer), asyncio.ensure_future(self._cancelled.wait())
        try:
            await asyncio.wait((answered, cancelled), return_when=asyncio.FIRST_COMPLETED)
            self.check()
            return answered.result()
        finally:
            answered.cancel()
            cancelled.cancel()

    def _show(self, event: Event) -> None:
        if isinstance(event, Noted):
            self._editor.log(event.message, types.MessageType.Warning if event.is_warning else types.MessageType.Info)
        elif self.token:
            message = f"{event.stage}: {event.detail}" if event.detail else event.stage
            percentage = min(100, 100 * event.done // event.total) if event.total else None
            report = types.WorkDoneProgressReport(message=message, percentage=percentage)
            self._editor.server.work_done_progress.report(self.token, report)


class Jobs:
    def __init__(self, editor: Editor, on_change: Callable[[], None]) -> None:
        self.running: list[Job] = []
        self._editor = editor
        self._on_change = on_change

    @contextlib.asynccontextmanager
    async def start(self, title: str) -> AsyncIterator[Job]:
        """If the block fails or its request is cancelled, its threads are told to stop."""
        job = Job(title, self._editor)
        self.running.append(job)
        self._on_change()
        try:
            await self._begin_progress(job)
            yield job
        except BaseException:
            job.cancel()
            raise
        finally:
            if token := job.token:
                job.token = None
                self._editor.server.work_done_progress.end(token, types.WorkDoneProgressEnd())
            self.running.remove(job)
            self._on_change()

    def cancel(self, token: types.ProgressToken | None = None) -> None:
        """The job with this progress bar, or all."""
        for job in self.running:
            if token is None or token == job.token:
                job.cancel()

    async def _begin_progress(self, job: Job) -> None:
        if self._editor.can("window.work_done_progress"):
            token, progress = str(uuid.uuid4()), self._editor.server.work_done_progress
            with contextlib.suppress(JsonRpcException):
                await progress.create_async(token)
                progress.begin(token, types.WorkDoneProgressBegin(title=job.title, cancellable=True))
                job.token = token
