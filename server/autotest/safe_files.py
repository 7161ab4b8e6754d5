"""Writes that are whole or absent, and that stay inside a given folder."""

import contextlib
import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from autotest.errors import AutotestError

_ABANDONED_AFTER_SECONDS = 60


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
    path = confined(root, relative)
    data = content.encode() if isinstance(content, str) else content
    with explaining_write_errors(path):
        exists = path.is_file()
        if exists and path.stat().st_size == len(data) and path.read_bytes() == data:
            return False
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(path.parent)
        draft = path.with_name(f".autotest-{secrets.token_hex(6)}.tmp")
        try:
            draft.write_bytes(data)
            if exists:
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            with contextlib.suppress(OSError):
                draft.unlink(missing_ok=True)
    return True


@contextlib.contextmanager
def explaining_write_errors(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write at `path` into an error that a user can act on."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise disk_full(path) from error
        raise AutotestError(
            "cannot-write",
            f"Cannot write {error.filename2 or path}: {error.strerror or error}.",
            "Make that place writable, then run again.",
        ) from error


def disk_full(path: Path) -> AutotestError:
    return AutotestError(
        "disk-full",
        f"The disk that holds {path} is full.",
        "Free some space ('autotest clean' empties our cache), then run again.",
    )


def _remove_abandoned_drafts(folder: Path) -> None:
    """SIGKILL can come between writing a draft and renaming it."""
    for draft in folder.glob(".autotest-*.tmp"):
        with contextlib.suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()
