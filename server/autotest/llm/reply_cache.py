"""Replies kept on disk by their question, so that a second run costs nothing and gives the same tests."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from autotest.llm.provider import Message, Request, ToolCall
from autotest.llm.settings import ModelSettings
from autotest.model.errors import AutotestError
from autotest.system.cache_folder import cache_folder
from autotest.system.safe_files import write_file

FOLDER = "model-replies"
MAX_ENTRIES = 2000


class ReplyCache:
    """Stores replies by request. Errors in reading or writing are ignored, and cost only another call."""

    def __init__(self, settings: ModelSettings) -> None:
        self._server = [settings.provider, settings.url, settings.extra_body]

    def get(self, request: Request) -> Message | None:
        with suppress(AutotestError, OSError, ValueError, LookupError, TypeError):
            kept = json.loads((cache_folder(FOLDER) / self._name(request)).read_bytes())
            calls = tuple(ToolCall(**call) for call in kept["tool_calls"])
            return Message("assistant", str(kept["text"]), calls, replay=dict(kept["replay"]))
        return None

    def put(self, request: Request, reply: Message) -> None:
        with suppress(AutotestError, OSError):
            folder = cache_folder(FOLDER)
            write_file(folder, self._name(request), json.dumps(asdict(reply)))
            _drop_oldest(folder)

    def _name(self, request: Request) -> str:
        question = json.dumps([self._server, asdict(request)], sort_keys=True)
        return f"{hashlib.sha256(question.encode()).hexdigest()}.json"


def _drop_oldest(folder: Path) -> None:
    entries = list(folder.glob("*.json"))
    if len(entries) > MAX_ENTRIES:
        for entry in sorted(entries, key=lambda entry: entry.stat().st_mtime)[: MAX_ENTRIES // 10]:
            entry.unlink()
