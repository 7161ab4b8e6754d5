"""Shows events on stderr: a live line on a terminal, plain lines elsewhere."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Column
from rich.text import Text

from autotest.model.events import Event, Listener, Noted, Progressed
from autotest.model.wording import printable

PLAIN_LINE_INTERVAL_SECONDS = 5.0


@contextmanager
def show_progress() -> Iterator[Listener]:
    """Gives a listener that shows events while the block runs. Any thread may call it."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield _PlainLines()
        return
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False, table_column=Column(ratio=1, no_wrap=True)),
        BarColumn(bar_width=20),
        TimeElapsedColumn(),
    )
    console = Console(stderr=True, highlight=False)
    with Progress(*columns, console=console, transient=True, expand=True, redirect_stdout=False) as progress:
        task = progress.add_task("Starting", total=None)

        def show(event: Event) -> None:
            if isinstance(event, Noted):
                console.print(Text(_line(event), style="yellow" if event.is_warning else ""), soft_wrap=True)
            else:
                progress.tasks[0].total = event.total  # `update` cannot go back to an unknown total
                progress.update(task, description=_line(event), completed=event.done)

        yield show


class _PlainLines:
    """Prints each new stage, and its advance every few seconds, so that a CI log is alive and short."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last_shown: dict[str, float] = {}

    def __call__(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, Progressed):
                now = time.monotonic()
                last = self._last_shown.get(event.stage)
                if last is not None and now - last < PLAIN_LINE_INTERVAL_SECONDS:
                    return
                self._last_shown[event.stage] = now
            print(_line(event), file=sys.stderr, flush=True)


def _line(event: Event) -> str:
    if isinstance(event, Noted):
        return printable(f"warning: {event.message}" if event.is_warning else event.message)
    count = f" ({event.done}/{event.total})" if event.total else ""
    return printable(f"{event.stage}{count}: {event.detail}" if event.detail else f"{event.stage}{count}")
