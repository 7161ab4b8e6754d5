"""Runs a tool's blocking work off the event loop, with progress and cancellation."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import anyio.to_thread
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from autotest.model.errors import AutotestError
from autotest.model.events import Event, Noted
from autotest.system.safe_files import explain_system_error
from autotest.workspace.job_control import JobControl

Result = TypeVar("Result")


async def in_thread(
    context: Context[Any, Any], work: Callable[[JobControl], Result], redact: Callable[[str], str]
) -> Result:
    """Runs a tool's work. A cancelled call returns at once, and its work then ends what it has started."""
    loop = asyncio.get_running_loop()
    steps = itertools.count(1)  # the protocol wants a number that only grows, and our stages each count from 0

    def report(event: Event) -> None:
        text = event.message if isinstance(event, Noted) else f"{event.stage} {event.detail}".strip()
        if not job.stop.is_set():
            with suppress(RuntimeError):  # the loop has closed
                asyncio.run_coroutine_threadsafe(context.report_progress(next(steps), None, redact(text)), loop)

    job = JobControl(report)
    try:
        return await anyio.to_thread.run_sync(work, job, abandon_on_cancel=True)
    except AutotestError as error:
        raise ToolError(redact(str(error))) from None
    except OSError as error:
        raise ToolError(str(explain_system_error(error))) from None
    except asyncio.CancelledError:
        job.cancel()
        raise
