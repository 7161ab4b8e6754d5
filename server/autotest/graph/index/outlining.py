"""Summarises many files on every core.

The work is shared with plain child processes that run this module. Unlike `multiprocessing` they neither fork a
language server's threads nor import the caller's main script, and they end by themselves.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from typing import NamedTuple

from autotest.graph.index.discovery import Role
from autotest.graph.index.summaries import Summary, summarize_file

_MIN_FILES_PER_PROCESS = 300  # starting a process takes time too, so a small project gets none


class Job(NamedTuple):
    """The arguments of one call of `summarize_file`."""

    location: str
    role: Role
    encoding: str


def summarize_all(jobs: list[Job]) -> list[Summary]:
    """Returns the summaries in the order of the jobs."""
    count = max(1, min(_usable_cores(), len(jobs) // _MIN_FILES_PER_PROCESS))
    summaries = [Summary("")] * len(jobs)
    with ExitStack() as stack:
        children = {share: _start_child(jobs[share::count], stack) for share in range(1, count)}
        for share in range(count):
            child = children.get(share)
            results = _results_of(child) if child else []
            if not results:  # the first share, and that of any child that failed
                results = [summarize_file(*job) for job in jobs[share::count]]
            summaries[share::count] = results
    return summaries


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _start_child(jobs: list[Job], stack: ExitStack) -> subprocess.Popen[bytes] | None:
    """None if no process can be started."""
    with suppress(OSError), tempfile.TemporaryFile() as request:
        request.write(json.dumps(jobs).encode())
        request.seek(0)
        # -P keeps the current folder, which may be the user's project, off the module path.
        command = [sys.executable, "-P", "-m", __name__]
        child = subprocess.Popen(command, stdin=request, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        stack.enter_context(child)
        stack.callback(child.kill)
        return child
    return None


def _results_of(child: subprocess.Popen[bytes]) -> list[Summary]:
    output, _ = child.communicate()
    try:
        return [Summary(*row) for row in json.loads(output)]
    except ValueError:
        return []


if __name__ == "__main__":
    sys.stdout.write(json.dumps([summarize_file(*job) for job in json.load(sys.stdin)]))
