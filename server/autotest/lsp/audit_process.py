"""An audit or a diff in a process of its own, so that it never competes with typing for Python's one running thread.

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
from autotest.diff.model import DiffOptions, DiffReport
from autotest.model.errors import AutotestError
from autotest.model.events import Event, Noted, Progressed
from autotest.model.wording import plural
from autotest.report.model import Report
from autotest.system.processes import kill_process, start_process
from autotest.workspace.flows.joining import NOT_STARTED
from autotest.workspace.job_control import JobControl

_NICENESS = 5  # the audit yields the processor to the editor


@dataclass(frozen=True, slots=True)
class AuditSummary:
    """How an audit ended, in a few sentences for the user."""

    text: str
    has_passed: bool


@dataclass(frozen=True, slots=True)
class _Failed:
    """An `AutotestError` on its way from the child."""

    code: str
    message: str
    remedy: str


@dataclass(frozen=True, slots=True)
class _Message:
    """One line of the child's output. Exactly one of the fields is set."""

    progressed: Progressed | None = None
    noted: Noted | None = None
    summary: AuditSummary | None = None
    diff: DiffReport | None = None
    failed: _Failed | None = None


@dataclass(frozen=True, slots=True)
class _Request:
    """The child's input. One of the two jobs is set."""

    root: Path
    audit: AuditOptions | None = None
    diff: DiffOptions | None = None


_REQUEST = TypeAdapter(_Request)
_MESSAGE = TypeAdapter(_Message)


def audit_in_child(root: Path, options: AuditOptions, job: JobControl) -> AuditSummary:
    """Runs an audit and passes its events on to the job. It blocks, and cancelling the job kills the child."""
    summary = _in_child(_Request(root, audit=options), job).summary
    assert summary is not None
    return summary


def diff_in_child(root: Path, options: DiffOptions, job: JobControl) -> DiffReport:
    """Like `audit_in_child`."""
    report = _in_child(_Request(root, diff=options), job).diff
    assert report is not None
    return report


def _in_child(request: _Request, job: JobControl) -> _Message:
    # -P keeps the current folder, which may be the user's project, off the module path.
    child = start_process([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stderr=None)
    assert child.stdin and child.stdout
    job.on_cancel = lambda: kill_process(child)
    try:
        job.raise_if_cancelled()
        with contextlib.suppress(BrokenPipeError), child.stdin:
            child.stdin.write(_REQUEST.dump_json(request))
        for text in child.stdout:
            job.raise_if_cancelled()
            line = _MESSAGE.validate_json(text)
            if line.summary or line.diff:
                return line
            if line.failed:
                raise AutotestError(line.failed.code, line.failed.message, line.failed.remedy)
            if event := line.progressed or line.noted:
                job.listener(event)
    finally:
        job.on_cancel = None
        kill_process(child)
        child.stdout.close()
    job.raise_if_cancelled()
    work = "audit" if request.audit else "diff"
    raise AutotestError("audit-died", f"The {work}'s process ended before its work did.", "Run it again: it resumes.")


def _main() -> None:
    from autotest.audit.pipeline import run_audit
    from autotest.diff.pipeline import run_diff

    write_lock = threading.Lock()

    def send(line: _Message) -> None:
        with write_lock:
            sys.stdout.buffer.write(_MESSAGE.dump_json(line) + b"\n")
            sys.stdout.buffer.flush()

    def listen(event: Event) -> None:
        send(_Message(noted=event) if isinstance(event, Noted) else _Message(progressed=event))

    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    request = _REQUEST.validate_json(sys.stdin.buffer.read())
    try:
        if request.audit:
            last = _Message(summary=_summarize(run_audit(request.root, request.audit, listen).report))
        else:
            last = _Message(diff=run_diff(request.root, request.diff, listen))
    except AutotestError as error:
        send(_Message(failed=_Failed(error.code, error.message, error.remedy)))
    except OSError as error:
        send(_Message(failed=_Failed("system-error", f"{error}.", "Remove the cause, then try again.")))
    else:
        send(last)


def _summarize(report: Report) -> AuditSummary:
    # An editor shows only the start of a long message.
    findings = f", with {plural(len(report.open_findings), 'finding')}" if report.open_findings else ""
    sentences = [f"Audit {report.verdict.status}{findings}. {report.verdict.explanation}"]
    for position, notice in enumerate(report.notices):
        if position == 0 or notice.code == NOT_STARTED:
            sentences.append(f"{notice.message} {notice.remedy}")
    if report.hint:
        sentences.append(report.hint)
    return AuditSummary(" ".join(sentences), has_passed=report.verdict.status == "PASSED")


if __name__ == "__main__":
    _main()
