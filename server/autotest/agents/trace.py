"""Each step of the loop: shown as it happens, and saved as a line of JSON."""

import json
import time
from pathlib import Path
from typing import Any

from autotest.model.events import Listener, Noted, Progressed
from autotest.system.redaction import Redactor
from autotest.system.safe_files import explaining_write_errors

_VERSION = 1  # of the format of a line


class Trace:
    """Reports the steps of one run to the listener and to its trace file, with secrets redacted."""

    def __init__(self, file: Path, redactor: Redactor, listener: Listener) -> None:
        self.round = 0
        self._file = file
        self._redactor = redactor
        self._listener = listener
        self._started = time.monotonic()

    def waiting_for(self, actor: str, activity: str) -> None:
        """Shows progress, and saves nothing."""
        self._listener(Progressed(actor, activity))

    def step(self, actor: str, action: str, summary: str, *, is_warning: bool = False, **details: Any) -> None:
        """Logs `summary`, and saves it together with `details`."""
        prefix = f"Round {self.round}, " if self.round else ""
        self._listener(Noted(self._redactor.text(f"{prefix}{actor}: {summary}"), is_warning))
        seconds = round(time.monotonic() - self._started, 2)
        record = {"version": _VERSION, "seconds": seconds, "round": self.round, "actor": actor, "action": action}
        record |= self._redacted({"summary": summary, **details})
        with explaining_write_errors(self._file), self._file.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")

    def _redacted(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._redacted(item) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._redacted(item) for item in value]
        return self._redactor.text(value) if isinstance(value, str) else value
