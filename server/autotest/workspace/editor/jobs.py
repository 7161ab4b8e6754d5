"""Blocking work that an event loop starts, follows and can cancel."""

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import TypeVar

from autotest.model.events import Event, Listener
from autotest.workspace.job_control import JobControl

Result = TypeVar("Result")


async def in_thread(work: Callable[[], Result]) -> Result:
    """Runs `work` in a daemon thread and not in a pool, so nothing queues behind a build and no exit waits for one."""
    future: Future[Result] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


class EditorJob(JobControl):
    """A job that is created and cancelled on the event loop. Its events reach `show` there, from any thread."""

    def __init__(self, title: str, show: Listener) -> None:
        super().__init__(listener=self._forward_to_loop)
        self.title = title
        self._show = show
        self._loop = asyncio.get_running_loop()
        self._cancelled = asyncio.Event()  # the same as `stop`, in a form that can be awaited

    def cancel(self) -> None:
        super().cancel()
        self._cancelled.set()

    async def wait_for(self, answer: Awaitable[Result]) -> Result:
        """Waits for something that may never come, such as the user's answer. Raises `Cancelled` if the job is."""
        answered = asyncio.ensure_future(answer)
        cancelled = asyncio.ensure_future(self._cancelled.wait())
        try:
            await asyncio.wait((answered, cancelled), return_when=asyncio.FIRST_COMPLETED)
            self.raise_if_cancelled()
            return answered.result()
        finally:
            answered.cancel()
            cancelled.cancel()

    def _forward_to_loop(self, event: Event) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed, because the server is shutting down
            self._loop.call_soon_threadsafe(self._show, event)
