"""How a front end follows and cancels a piece of blocking work."""

import threading
from collections.abc import Callable

from autotest.model.errors import Cancelled
from autotest.model.events import Listener, ignore


class JobControl:
    """The progress listener and the stop flag of one piece of work. Any thread may use it."""

    def __init__(self, listener: Listener = ignore, stop: threading.Event | None = None) -> None:
        self.listener = listener
        self.stop = stop or threading.Event()
        # A step that cannot watch `stop` sets this to something that interrupts it.
        self.on_cancel: Callable[[], None] | None = None

    def cancel(self) -> None:
        """Asks the work to end, and returns without waiting for it."""
        self.stop.set()
        interrupt = self.on_cancel
        if interrupt:
            threading.Thread(target=interrupt, daemon=True).start()

    def raise_if_cancelled(self) -> None:
        if self.stop.is_set():
            raise Cancelled
