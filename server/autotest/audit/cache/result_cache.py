"""Stores results under a key made from their inputs: one entry for each controller, and one for the whole audit.

An entry is overwritten by the next of its name, so the cache does not grow with the number of runs.
"""

import contextlib
import hashlib
import os
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ConfigDict, TypeAdapter, with_config

import autotest
from autotest.audit.cache.code_layout import CodeLayout
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild
from autotest.model.results import EndpointResult, Generation, MachineFault, Reason
from autotest.report.model import Report
from autotest.system.cache_folder import RESULTS, cache_folder
from autotest.system.safe_files import SAYS_DISK_FULL, check_disk_space, write_file

KEPT_SECONDS = 14 * 24 * 3600
# The parts of this program that cannot change an audit's results.
_IRRELEVANT_FOLDERS = ("__pycache__", "agents", "cli", "lsp", "mcp")
_BYTES_AS_BASE64 = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


@with_config(_BYTES_AS_BASE64)
@dataclass(frozen=True, slots=True)
class ControllerEntry:
    """What the search of one controller produced."""

    reads: dict[str, str]  # a digest of each test file that the search was given
    generation: Generation
    rounds: int = 1  # that went into it
    has_failed: bool = False  # perhaps by chance, so it is never stored

    @property
    def is_lasting(self) -> bool:
        """What a search repaired or recorded anew is no news once it has been written."""
        return not self.generation.repaired and not any(change.is_updated for change in self.generation.changed)


@with_config(_BYTES_AS_BASE64)
@dataclass(frozen=True, slots=True)
class AuditEntry:
    """All that a whole audit writes to the report folder, redacted."""

    report: Report
    attachments: dict[str, bytes]


@dataclass(frozen=True, slots=True)
class CodeEntry:
    """The project as an audit left it."""

    inputs: dict[str, str]  # the digest of each file that a test can notice
    layouts: dict[str, CodeLayout]  # of the main sources among them
    modules: dict[str, ModuleBuild]
    added_dependencies: bool  # so the build files lack none


Entry = TypeVar("Entry", ControllerEntry, AuditEntry, CodeEntry)
_ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in Entry.__constraints__}


def digest(*parts: object) -> str:
    """Returns a digest of values whose `repr` is the same in every process, which rules out sets."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


class ResultCache:
    """One project's entries. Without `is_read` nothing is loaded, but new results are still stored."""

    def __init__(self, root: Path, is_read: bool) -> None:
        self._root = root
        self._is_read = is_read
        self._folder = cache_folder(RESULTS)
        for path in self._folder.glob("*.entry"):
            with contextlib.suppress(OSError):
                if time.time() - path.stat().st_mtime > KEPT_SECONDS:
                    path.unlink()

    def load(self, kind: type[Entry], name: str, key: str) -> Entry | None:
        """Returns the entry of that name, unless it is damaged or has another key."""
        with contextlib.suppress(OSError, ValueError), (self._folder / self._file_name(name)).open("rb") as file:
            if self._is_read and file.readline() == _first_line(key):
                entry: Entry = _ADAPTERS[kind].validate_json(file.read())
                return entry
        return None

    def store(self, name: str, key: str, entry: ControllerEntry | AuditEntry | CodeEntry) -> None:
        """Stores the entry, unless a fault of the machine may have spoilt it. A failure to store is ignored."""
        if any(result.reason and _is_fault_of_the_machine(result.reason) for result in _endpoints_in(entry)):
            return
        with contextlib.suppress(AutotestError, ValueError):
            check_disk_space(self._folder)
            write_file(self._folder, self._file_name(name), _first_line(key) + _ADAPTERS[type(entry)].dump_json(entry))

    def _file_name(self, name: str) -> str:
        return f"{digest(str(self._root), name)}.entry"


def _endpoints_in(entry: ControllerEntry | AuditEntry | CodeEntry) -> list[EndpointResult]:
    if isinstance(entry, CodeEntry):
        return []
    return entry.report.endpoints if isinstance(entry, AuditEntry) else entry.generation.endpoints


def _is_fault_of_the_machine(reason: Reason) -> bool:
    """A full disk can break any step, and shows only in the operating system's words that the reason quotes."""
    return isinstance(reason, MachineFault) or SAYS_DISK_FULL.search(reason.message) is not None


def _first_line(key: str) -> bytes:
    return f"{program_digest()} {key}\n".encode()


@cache
def program_digest() -> str:
    """Digests this program's own files, since an install from git changes its code and keeps its version."""
    contents = hashlib.sha256()
    for folder, subfolders, names in os.walk(Path(autotest.__file__).parent):
        subfolders[:] = sorted(name for name in subfolders if name not in _IRRELEVANT_FOLDERS)
        for name in sorted(names):
            contents.update(Path(folder, name).read_bytes())
    return contents.hexdigest()[:32]
