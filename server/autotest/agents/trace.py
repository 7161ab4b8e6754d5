"""Each step of the loop: shown as it happens, and saved as a line of JSON."""

import json
import time
from pathlib import Path
from typing import Any

from autotest.model.events import Listener, Noted, Progressed
from autotest.system.redaction import Redactor
from autotest.system.safe_files import explaining_write_errors

VERSION = 1


class Trace:
    def __init__(self, file: Path, redactor: Redactor, listener: Listener) -> None:
        self.round = 0
        self._file = file
        self._redactor = redactor
        self._listener = listener
        self._started = time.monotonic()

    def waiting_for(self, actor: str, activity: str) -> None:
        self._listener(Progressed(actor, activity))

    def step(self, actor: str, action: str, summary: str, *, is_warning: bool = False, **details: Any) -> None:
        where = f"Round {self.round}, " if self.round else ""
        self._listener(Noted(self._redactor.text(f"{where}{actor}: {summary}"), is_warning))
        seconds = round(time.monotonic() - self._started, 2)
        record = {"version": VERSION, "seconds": seconds, "round": self.round, "actor": actor, "action": action}
        record |= self._redacted({"summary": summary, **details})
        with explaining_write_errors(self._file), self._file.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")

    def _redacted(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._redacted(item) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._redacted(item) for item in value]
        return self._redactor.text(value) if isinstance(value, str) else value
