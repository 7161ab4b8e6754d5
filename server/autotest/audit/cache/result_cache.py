"""Results kept by the content that produced them: one for each controller, and one for the whole audit.

An entry is overwritten by the next of its name, so the cache does not grow with the number of runs.
"""

import contextlib
import hashlib
import os
import re
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ConfigDict, TypeAdapter, with_config

import autotest
from autotest.model.errors import AutotestError
from autotest.model.results import Generation, Reason
from autotest.report.model import Report
from autotest.system.cache_folder import RESULTS, cache_folder
from autotest.system.safe_files import SAYS_DISK_FULL, check_room, write_file

KEPT_SECONDS = 14 * 24 * 3600
_IRRELEVANT_FOLDERS = ("__pycache__", "agents", "cli", "lsp", "mcp")


@dataclass(frozen=True, slots=True)
class ControllerEntry:
    reads: dict[str, str]  # a digest of each test file that the search was given
    generation: Generation
    rounds: int = 1  # that went into it
    has_failed: bool = False  # perhaps by chance, so it is never stored


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True, slots=True)
class AuditEntry:
    report: Report
    attachments: dict[str, bytes]


Entry = TypeVar("Entry", ControllerEntry, AuditEntry)
_ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (ControllerEntry, AuditEntry)}


def digest(*parts: object) -> str:
    """Of values whose `repr` is stable: no sets."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


class ResultCache:
    def __init__(self, root: Path, is_read: bool) -> None:
        self._root = root
        self._is_read = is_read
        self._folder = cache_folder(RESULTS)
        for path in self._folder.glob("*.entry"):
            with contextlib.suppress(OSError):
                if time.time() - path.stat().st_mtime > KEPT_SECONDS:
                    path.unlink()

    def load(self, kind: type[Entry], name: str, key: str) -> Entry | None:
        with contextlib.suppress(OSError, ValueError), (self._folder / self._file(name)).open("rb") as file:
            if self._is_read and file.readline() == _heading(key):
                entry: Entry = _ADAPTERS[kind].validate_json(file.read())
                return entry
        return None

    def store(self, name: str, key: str, entry: ControllerEntry | AuditEntry) -> None:
        """What cannot be stored is worked out again next time. So is what a fault of the machine may have spoilt."""
        endpoints = entry.report.endpoints if isinstance(entry, AuditEntry) else entry.generation.endpoints
        if any(result.reason and _blames_the_machine(result.reason) for result in endpoints):
            return
        with contextlib.suppress(AutotestError, ValueError):
            check_room(self._folder)
            write_file(self._folder, self._file(name), _heading(key) + _ADAPTERS[type(entry)].dump_json(entry))

    def _file(self, name: str) -> str:
        return f"{digest(str(self._root), name)}.entry"


def _blames_the_machine(reason: Reason) -> bool:
    has_lost_its_start = reason.code == "context-failed" and re.search("JvmLost|OutOfMemoryError", reason.message)
    return bool(has_lost_its_start or SAYS_DISK_FULL.search(reason.message))


def _heading(key: str) -> bytes:
    return f"{_program()} {key}\n".encode()


@cache
def _program() -> str:
    """The version alone would not do: an install from git changes its code and keeps its number."""
    contents = hashlib.sha256()
    for folder, subfolders, names in os.walk(Path(autotest.__file__).parent):
        subfolders[:] = sorted(name for name in subfolders if name not in _IRRELEVANT_FOLDERS)
        for name in sorted(names):
            contents.update(Path(folder, name).read_bytes())
    return contents.hexdigest()[:32]
