"""Writes files atomically, and only inside a given folder."""

import contextlib
import errno
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from autotest.model.errors import AutotestError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
SAYS_DISK_FULL = re.compile("No space left on device|Disk quota exceeded|not enough space on the disk")
_ABANDONED_AFTER_SECONDS = 60
_LEAST_FREE_BYTES = 256 << 10
_IGNORE_FILE = ".autotest/.gitignore"
_FREE_SPACE = "Free some space ('autotest clean' empties our cache), then run again."


def confined(root: Path, relative: str | Path) -> Path:
    """The real path of `relative` under `root`. Refuses one that `..` or a symbolic link leads out of it."""
    real_root = Path(os.path.realpath(root))
    path = Path(os.path.realpath(real_root / relative))
    if not path.is_relative_to(real_root):
        raise AutotestError(
            "outside-project",
            f"{relative} leads to {path}, outside {real_root}, so it was not written.",
            "Replace the symbolic link or the path with one that stays inside that folder.",
        )
    return path


def write_file(root: Path, relative: str | Path, content: bytes | str) -> bool:
    """Replace a file under `root` in one step, creating its folders. False if it already held `content`.

    Text is written as UTF-8, with its line endings as they are.
    """
    return bool(write_files(root, {os.fspath(relative): content}))


def write_files(root: Path, files: Mapping[str, bytes | str]) -> list[str]:
    """Like `write_file`, for files that belong together. Returns those that differed.

    All are on the disk before the first takes its place, so a full disk changes none. They take their places in order.
    """
    drafts: dict[str, tuple[Path, Path]] = {}
    with contextlib.ExitStack() as cleanup:
        for name, content in files.items():
            path = confined(root, name)
            data = as_utf8(content) if isinstance(content, str) else content
            with explaining_write_errors(path):
                if not _has_content(path, data):
                    drafts[name] = cleanup.enter_context(_temporary_file_for(path, data)), path
        for draft, path in drafts.values():
            with explaining_write_errors(path):
                draft.replace(path)
    return list(drafts)


def as_utf8(text: str) -> bytes:
    """Encodes text. Half a surrogate pair, which a Java string may hold, becomes an escape of JSON and Java."""
    return text.encode("utf-8", "backslashreplace")


def keep_out_of_git(root: Path) -> None:
    """Makes the project's `.autotest/` ignore itself, unless the user has said otherwise there."""
    if not (root / _IGNORE_FILE).exists():
        write_file(root, _IGNORE_FILE, "*\n")


@contextlib.contextmanager
def explaining_write_errors(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write at `path` into an error that a user can act on."""
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM:
            raise disk_full(path) from error
        raise AutotestError(
            "cannot-write",
            f"Cannot write {error.filename2 or path}: {error.strerror or error}.",
            "Make that place writable, then run again.",
        ) from error


def explain_system_error(error: OSError) -> AutotestError:
    """Turns an `OSError` that no nearer caller handled into an error that a user can act on."""
    cause = f"{error.strerror or error}: {error.filename}." if error.filename else f"{error.strerror or error}."
    if error.errno in NO_ROOM:
        return AutotestError("disk-full", cause, _FREE_SPACE)
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return AutotestError("cannot-write", cause, "Check the permissions of that path, then run again.")
    return AutotestError("system-error", cause, "Remove the cause, then run again.")


def check_disk_space(folder: Path) -> None:
    """Raises if the disk is nearly full. Other programs would fail in ways that do not name the cause."""
    with contextlib.suppress(OSError):
        usage = shutil.disk_usage(folder)
        if usage.total and usage.free < _LEAST_FREE_BYTES:  # some network file systems state no size
            raise disk_full(folder)


def disk_full(path: Path) -> AutotestError:
    return AutotestError("disk-full", f"The disk that holds {path} is full.", _FREE_SPACE)


def _has_content(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


@contextlib.contextmanager
def _temporary_file_for(path: Path, data: bytes) -> Iterator[Path]:
    """A file beside `path` that is ready to take its place."""
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_temporary_files(path.parent)
    draft = path.with_name(f".autotest-{secrets.token_hex(6)}.tmp")
    try:
        draft.write_bytes(data)
        if path.is_file():
            shutil.copymode(path, draft)
        yield draft
    finally:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)


def _remove_abandoned_temporary_files(folder: Path) -> None:
    """SIGKILL can come between writing a draft and renaming it."""
    for draft in folder.glob(".autotest-*.tmp"):
        with contextlib.suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()
