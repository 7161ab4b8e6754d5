"""The user's cache folder: where it is, who is using which part, and how large it may grow.

`projects/NAME-HASH-SLOT/` holds one private copy. A slot has one user at a time, so that nobody ever waits.
"""

import contextlib
import hashlib
import itertools
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from autotest.model.errors import AutotestError
from autotest.system.safe_files import NO_ROOM, disk_full

FOLDER_VARIABLE = "AUTOTEST_CACHE_DIR"
LIMIT_VARIABLE = "AUTOTEST_CACHE_LIMIT_MB"
DEFAULT_LIMIT_MB = 4096
RESULTS = "results"
_TRIM_INTERVAL_SECONDS = 600
_ABANDONED_AFTER_SECONDS = 7 * 24 * 3600  # an editor holds one for as long as it is open
_SCRATCH_PREFIX = "scratch."  # no slot has a dot in its name
# Marks the folders that we made: the variable may name a folder that holds other things too.
_OWNER_MARK = ".autotest-cache"
_NAME_LENGTH = 40
_NAME_LENGTH_ON_WINDOWS = 6  # a whole path has 260 characters there, and holds a project's name twice


@dataclass(frozen=True, slots=True)
class Cleaned:
    """What `clean_cache` freed, and what it had to leave."""

    freed_bytes: int
    in_use: int  # copies that a running audit or editor holds, which stay


def cache_folder(*parts: str) -> Path:
    """A folder in the cache, created if need be. Anything in it may be gone by the next run."""
    root = _root()
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)  # private: copies hold the projects' settings
        folder = root.joinpath(*parts)
        folder.mkdir(parents=True, exist_ok=True)
        if parts and not (mark := root / parts[0] / _OWNER_MARK).exists():
            mark.touch()
    except OSError as error:
        raise _unwritable(error) from error
    return folder


def plain_name(name: str) -> str:
    """A folder name that no shell or JVM option needs to quote."""
    length = _NAME_LENGTH_ON_WINDOWS if sys.platform == "win32" else _NAME_LENGTH
    return (re.sub(r"[^A-Za-z0-9_-]+", "_", name) or "project")[:length]


@contextlib.contextmanager
def project_slot(project: Path) -> Iterator[Path]:
    """A folder for `project` that nobody else uses meanwhile. It keeps its content from one use to the next."""
    limit = _limit_bytes()
    for number in itertools.count():
        slot = cache_folder("projects") / f"{_slot_prefix(project)}{number}"
        with _try_lock(slot) as is_ours:
            if is_ours:
                cache_folder("projects", slot.name)
                os.utime(slot)
                _trim_if_due(limit)
                yield slot
                return


def trim_cache(limit_bytes: int) -> None:
    """Delete the copies and results used longest ago until the cache fits. Copies in use stay."""
    total = sum(map(_size, _own_folders()))
    for path in _oldest_first([*_slots(), *(_root() / RESULTS).glob("*.entry")]):
        if total <= limit_bytes:
            return
        size = _size(path)
        if path.is_file():
            path.unlink(missing_ok=True)
        elif not _remove_if_idle(path):
            continue
        total -= size


def clean_cache(project: Path | None = None) -> Cleaned:
    """Delete the idle copies of one project, or everything that is not in use."""
    freed = in_use = 0
    for slot in _slots(_slot_prefix(project) if project else ""):
        size = _size(slot)
        if _remove_if_idle(slot):
            freed += size
        else:
            in_use += 1
    if project is None and not in_use:  # a running audit needs the shared folders too
        for folder in _own_folders():
            if folder.name != "projects":
                freed += _size(folder)
                shutil.rmtree(folder, ignore_errors=True)
    return Cleaned(freed, in_use)


@contextlib.contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A temporary folder that is deleted afterwards, or by a later run if this one is killed."""
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX, dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _root() -> Path:
    # Without the two options, Windows gets two more levels of folders.
    usual = platformdirs.user_cache_dir("spring-autotest", appauthor=False, opinion=False)
    return Path(os.environ.get(FOLDER_VARIABLE) or usual).resolve()


def _limit_bytes() -> int:
    text = os.environ.get(LIMIT_VARIABLE, "").strip() or str(DEFAULT_LIMIT_MB)
    if not text.isdecimal():
        message = f"{LIMIT_VARIABLE} is {text!r}, which is not a number of megabytes."
        raise AutotestError("bad-cache-limit", message, f"Set it to a whole number, such as {DEFAULT_LIMIT_MB}.")
    return int(text) << 20


def _unwritable(error: OSError) -> AutotestError:
    if error.errno in NO_ROOM:
        return disk_full(_root())
    return AutotestError(
        "cache-unwritable",
        f"Cannot write to the cache folder {_root()}: {error.strerror or error}.",
        f"Make it writable, or set {FOLDER_VARIABLE} to a folder that is.",
    )


def _slot_prefix(project: Path) -> str:
    real = project.resolve()
    return f"{plain_name(real.name)}-{hashlib.sha256(os.fsencode(real)).hexdigest()[:10]}-"


def _own_folders() -> list[Path]:
    return [mark.parent for mark in _root().glob(f"*/{_OWNER_MARK}")]


def _slots(prefix: str = "") -> list[Path]:
    slots = (lock.with_suffix("") for lock in (_root() / "projects").glob(f"{prefix}*.lock"))
    return [slot for slot in slots if slot.is_dir()]


def _oldest_first(paths: Iterable[Path]) -> list[Path]:
    used_at = {}
    for path in paths:
        with contextlib.suppress(OSError):  # another run may be trimming too
            used_at[path] = path.stat().st_mtime
    return sorted(used_at, key=used_at.__getitem__)


@contextlib.contextmanager
def _try_lock(slot: Path) -> Iterator[bool]:
    lock = FileLock(slot.with_suffix(".lock"), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        pass
    except OSError as error:
        raise _unwritable(error) from error
    try:
        yield lock.is_locked
    finally:
        lock.release()


def _remove_if_idle(slot: Path) -> bool:
    with _try_lock(slot) as is_ours:
        if is_ours:
            # The records go first: a half-deleted copy must not pass for a compiled one.
            for record in slot.glob("*.json"):
                record.unlink()
            shutil.rmtree(slot, ignore_errors=True)
        return is_ours


def _trim_if_due(limit_bytes: int) -> None:
    stamp = cache_folder("projects") / ".trimmed"
    with contextlib.suppress(OSError):
        if not stamp.exists() or time.time() - stamp.stat().st_mtime > _TRIM_INTERVAL_SECONDS:
            stamp.touch()
            _remove_abandoned_scratch()
            trim_cache(limit_bytes)


def _remove_abandoned_scratch() -> None:
    """A killed run cannot remove its own."""
    for folder in [*_root().glob("scratch/*/"), *_root().glob(f"*/{_SCRATCH_PREFIX}*/")]:
        is_ours = (folder.parent / _OWNER_MARK).exists()
        if is_ours and time.time() - folder.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def _size(path: Path) -> int:
    total = path.stat().st_size if path.is_file() else 0
    for parent, _, names in os.walk(path):
        for name in names:
            with contextlib.suppress(OSError):
                total += Path(parent, name).lstat().st_size
    return total
