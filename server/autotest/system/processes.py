"""Child processes that never outlive us, however we end.

Each child leads a process group of its own. A reaper process knows the groups and holds a pipe from us:
when the pipe closes, which even SIGKILL causes, it kills them.
"""

import contextlib
import locale
import os
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from autotest.model.errors import Cancelled
from autotest.system import reaper
from autotest.system.environment import harmless_variables

KEPT_HEAD_BYTES = 1 << 20
KEPT_TAIL_BYTES = 4 << 20
_POLL_SECONDS = 0.05
_MODEL_KEY = "AUTOTEST_LLM_KEY"  # children run the project's code, which has no business with it

Stream = int | IO[bytes] | None

_reaper: subprocess.Popen[bytes] | None = None
_reaper_lock = threading.Lock()
_watched: set[int] = set()


@dataclass(frozen=True, slots=True)
class Finished:
    """The result of a child that has ended."""

    status: int
    output: str  # stdout and stderr together; the middle of a flood is left out
    timed_out: bool = False


def start_process(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    runs_project_code: bool = False,
    stdin: Stream = subprocess.DEVNULL,
    stdout: Stream = subprocess.PIPE,
    stderr: Stream = subprocess.STDOUT,
) -> subprocess.Popen[bytes]:
    """Start a child with `env` added to our environment. Pass it to `kill_process` in the end, even if it exited.

    With `runs_project_code`, it gets only the harmless part of our environment.
    """
    inherited = harmless_variables() if runs_project_code else os.environ
    with _reaper_lock:
        _tell_reaper()  # it must run before the child does
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env={name: value for name, value in inherited.items() if name != _MODEL_KEY} | dict(env or {}),
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            **_detached(),
        )
        _watched.add(process.pid)
        _tell_reaper()
    return process


def kill_process(process: subprocess.Popen[bytes]) -> None:
    """End a child and everything that it started. Safe to call twice, and from any thread."""
    with _reaper_lock:
        if process.pid in _watched:
            descendants = _descendants(process)  # some may have left the group
            reaper.kill_group(process.pid)
            for descendant in descendants:
                with contextlib.suppress(psutil.Error):
                    descendant.kill()
            _watched.discard(process.pid)
            _tell_reaper()
    process.wait()


def run_process(
    command: Sequence[str | Path],
    *,
    timeout_seconds: float,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stop: threading.Event | None = None,
    runs_project_code: bool = False,
) -> Finished:
    """Run a child to its end or to the time limit. Raises `Cancelled` once `stop` is set."""
    deadline = time.monotonic() + timeout_seconds
    process = start_process(command, cwd=cwd, env=env, runs_project_code=runs_project_code)
    output = _BoundedOutput()
    reader = threading.Thread(target=output.drain, args=(process.stdout,), daemon=True)
    try:
        reader.start()
        while process.poll() is None and time.monotonic() < deadline:
            if stop is not None and stop.is_set():
                raise Cancelled
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
        timed_out = process.poll() is None
    finally:
        kill_process(process)
    reader.join(5)  # a daemon that the child left behind may hold the pipe for ever
    return Finished(process.returncode, output.text(), timed_out)


def decode_output(output: bytes) -> str:
    """Decodes what a child printed. Java writes the system's code page unless told otherwise, and most tools UTF-8.

    One build's log can hold both, so each line is decoded on its own.
    """
    code_page = locale.getencoding()

    def decode(line: bytes) -> str:
        for codec in ("utf-8", code_page):
            with contextlib.suppress(UnicodeError, LookupError):
                return line.decode(codec)
        return line.decode("utf-8", "replace")

    return "".join(map(decode, output.splitlines(keepends=True)))


def through_shell(line: str) -> tuple[list[str], dict[str, str]]:
    """The command and the variables that have the system's shell run a line as the user typed it."""
    if sys.platform == "win32":
        # As an argument its quotes would be escaped with backslashes, which cmd does not understand.
        return [os.environ.get("COMSPEC", "cmd.exe"), "/d", "/c", "%AUTOTEST_LINE%"], {"AUTOTEST_LINE": line}
    return ["/bin/sh", "-c", line], {}


def _detached() -> dict[str, Any]:
    """Options that keep the terminal's Ctrl-C from a child, so that we end it ourselves."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def _descendants(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    try:
        return psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
    except psutil.Error:
        return []


def _tell_reaper() -> None:
    global _reaper
    if _reaper is None or _reaper.poll() is not None:
        _reaper = subprocess.Popen(
            [sys.executable, "-I", "-S", reaper.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=Path(sys.executable).anchor,
            bufsize=0,
            **_detached(),
        )
    assert _reaper.stdin is not None
    with contextlib.suppress(BrokenPipeError):  # the next call starts another
        _reaper.stdin.write(" ".join(map(str, _watched)).encode() + b"\n")


class _BoundedOutput:
    """The start and the end of a stream of any length."""

    def __init__(self) -> None:
        self._head = bytearray()
        self._tail: deque[bytes] = deque()
        self._tail_size = 0
        self._dropped = 0

    def drain(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := os.read(stream.fileno(), 1 << 16):
                if len(self._head) < KEPT_HEAD_BYTES:
                    self._head += chunk
                    continue
                self._tail.append(chunk)
                self._tail_size += len(chunk)
                while self._tail_size > KEPT_TAIL_BYTES:
                    size = len(self._tail.popleft())
                    self._tail_size -= size
                    self._dropped += size

    def text(self) -> str:
        gap = f"\n[{self._dropped} bytes of output left out]\n".encode() if self._dropped else b""
        return decode_output(b"".join([self._head, gap, *self._tail.copy()]))
