"""Summarises many files on every core.

The helpers are plain child processes that run this module. Unlike `multiprocessing` they neither fork a language
server's threads nor import the caller's main script, and they end by themselves.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress

from autotest.graph.index.sources import Role, Summary, summarize_file

Job = tuple[str, Role, str]  # location, role, encoding
_FILES_WORTH_A_PROCESS = 300


def summarize_all(jobs: list[Job]) -> list[Summary]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = max(1, min(cores, len(jobs) // _FILES_WORTH_A_PROCESS))
    summaries = [Summary("")] * len(jobs)
    with ExitStack() as stack:
        helpers = [None, *(_start(jobs[share::count], stack) for share in range(1, count))]
        for share, helper in enumerate(helpers):
            summaries[share::count] = _collect(helper) or [summarize_file(*job) for job in jobs[share::count]]
    return summaries


def _start(jobs: list[Job], stack: ExitStack) -> subprocess.Popen[bytes] | None:
    """None where no process can be had; the caller then does that share itself."""
    with suppress(OSError), tempfile.TemporaryFile() as request:
        request.write(json.dumps(jobs).encode())
        request.seek(0)
        # -P keeps the current folder, which may be the user's project, off the module path.
        command = [sys.executable, "-P", "-m", __name__]
        helper = subprocess.Popen(command, stdin=request, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        stack.enter_context(helper)
        stack.callback(helper.kill)
        return helper
    return None


def _collect(helper: subprocess.Popen[bytes] | None) -> list[Summary]:
    if helper is None:
        return []
    try:
        return [Summary(*row) for row in json.loads(helper.communicate()[0])]
    except ValueError:
        return []


if __name__ == "__main__":
    sys.stdout.write(json.dumps([summarize_file(*job) for job in json.load(sys.stdin)]))
