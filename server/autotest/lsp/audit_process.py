"""An audit in a process of its own, so that it never competes with typing for Python's one running thread.

The child reads its request from standard input, and writes a line of JSON for each event and for the end.
"""

import contextlib
import os
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from autotest.audit.options import AuditOptions
from autotest.lsp.jobs import Job
from autotest.model.errors import AutotestError
from autotest.model.events import Event, Noted, Progressed
from autotest.report.model import plural
from autotest.system.processes import kill_process, start_process

_NICENESS = 5


@dataclass(frozen=True, slots=True)
class Audited:
    summary: str
    has_passed: bool


@dataclass(frozen=True, slots=True)
class _Failed:
    code: str
    message: str
    remedy: str


@dataclass(frozen=True, slots=True)
class _Line:
    """One of the four is set."""

    progressed: Progressed | None = None
    noted: Noted | None = None
    audited: Audited | None = None
    failed: _Failed | None = None


_REQUEST = TypeAdapter(tuple[Path, AuditOptions])
_LINE = TypeAdapter(_Line)


def audit_in_child(root: Path, options: AuditOptions, job: Job) -> Audited:
    # -P keeps the current folder, which may be the user's project, off the module path.
    child = start_process([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stderr=None)
    assert child.stdin and child.stdout
    job.on_cancel = lambda: kill_process(child)
    try:
        job.check()
        with contextlib.suppress(BrokenPipeError), child.stdin:
            child.stdin.write(_REQUEST.dump_json((root, options)))
        for text in child.stdout:
            job.check()
            line = _LINE.validate_json(text)
            if line.audited:
                return line.audited
            if line.failed:
                raise AutotestError(line.failed.code, line.failed.message, line.failed.remedy)
            if event := line.progressed or line.noted:
                job.listen(event)
    finally:
        job.on_cancel = None
        kill_process(child)
        child.stdout.close()
    job.check()
    raise AutotestError("audit-died", "The audit's process ended before its work did.", "Run it again: it resumes.")


def _main() -> None:
    from autotest.audit.pipeline import run_audit

    writing = threading.Lock()

    def send(line: _Line) -> None:
        with writing:
            sys.stdout.buffer.write(_LINE.dump_json(line) + b"\n")
            sys.stdout.buffer.flush()

    def listen(event: Event) -> None:
        send(_Line(noted=event) if isinstance(event, Noted) else _Line(progressed=event))

    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    root, options = _REQUEST.validate_json(sys.stdin.buffer.read())
    try:
        report = run_audit(root, options, listen).report
    except AutotestError as error:
        send(_Line(failed=_Failed(error.code, error.message, error.remedy)))
    except OSError as error:
        send(_Line(failed=_Failed("system-error", f"{error}.", "Remove the cause, then try again.")))
    else:
        sentences = [f"Audit {report.verdict.status}. {report.verdict.explanation}"]
        sentences += [f"{plural(len(report.open_findings), 'finding')}."] if report.open_findings else []
        sentences += [f"{notice.message} {notice.remedy}" for notice in report.notices[:1]]
        send(_Line(audited=Audited(" ".join(sentences), report.verdict.status == "PASSED")))


if __name__ == "__main__":
    _main()
