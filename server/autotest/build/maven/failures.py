"""Reads from Maven's log what went wrong."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from autotest.build.errors import CompileError, CompileFailed, compiled_file
from autotest.build.maven.launcher import MavenRun
from autotest.model.errors import AutotestError
from autotest.system.safe_files import SAYS_DISK_FULL, disk_full

_COMPILE_ERROR = re.compile(
    r"^\[ERROR] (?P<file>.+?\.java):(?:\[(?P<line>\d+)(?:,\d+)?]|(?P<bare_line>\d+):) ?(?P<message>.*)"
    r"(?P<details>(?:\n(?:\[ERROR] )? +(?:symbol|location|required|found|reason) *:.*)*)",
    re.MULTILINE,
)
_KOTLIN_ERROR = re.compile(
    r"^\[ERROR] (?P<file>.+?\.kt):(?: ?\()?(?P<line>\d+)(?:[,:] ?\d+)?\)? (?P<message>.*\S)",
    re.MULTILINE,
)
_FAILED_GOAL = re.compile(r"^\[ERROR] Failed to execute goal [\w.-]+:([\w.-]+):", re.MULTILINE)
_BOILERPLATE = re.compile(
    r"-> \[Help|\[Help \d|To see the full stack|Re-run Maven|For more information|After correct|mvn <"
)
_OUT_OF_MEMORY = re.compile(r"OutOfMemoryError|Java heap space|Too small (maximum|initial) heap|insufficient memory")
_OLD_DEFAULT_LEVEL = re.compile(r"-source (1\.)?[5-7]\b")
_SIGKILL = 9
_MAX_LINES_SHOWN = 5
_MAX_LINE_LENGTH = 600


@dataclass(frozen=True, slots=True)
class _KnownFailure:
    pattern: str  # in Maven's summary
    code: str
    cause: str
    remedy: str


_KNOWN_FAILURES = (
    _KnownFailure(
        pattern=r"in offline mode",
        code="dependency-unresolved",
        cause="Maven is offline, and lacks something that it needs",
        remedy="Run once without -o, so that Maven can download it.",
    ),
    _KnownFailure(
        pattern=(
            r"Could not (resolve|find artifact|transfer|collect)|could not be resolved|Non-resolvable|Failure to find"
        ),
        code="dependency-unresolved",
        cause="Maven cannot get a dependency or plugin",
        remedy="Check the network and pass your settings after '--' (-- -s settings.xml). If it is a module of this "
        "project, run on the folder of the top pom.xml with --module.",
    ),
    _KnownFailure(
        pattern=r"Could not find the selected project",
        code="unknown-module",
        cause="A module is not part of Maven's build",
        remedy="Activate the profile that lists it after '--' (-- -Pname), or leave it out with --module.",
    ),
    _KnownFailure(
        pattern=r"requires Maven version",
        code="maven-too-old",
        cause="This Maven is too old",
        remedy="Put a later Maven on PATH.",
    ),
    _KnownFailure(
        pattern=r"Non-parseable POM|while processing the POMs|could not read \d+ project",
        code="bad-pom",
        cause="Maven cannot read the pom",
        remedy="Correct the pom, so that 'mvn validate' passes.",
    ),
)


def compile_errors(log: str, root: Path) -> list[CompileError]:
    """Lists the compiler's errors, each once although Maven prints it twice. `root` is where Maven ran."""
    errors: dict[tuple[str, int, str], CompileError] = {}
    for match in _COMPILE_ERROR.finditer(log):
        path = re.sub(r"^/(?=[A-Za-z]:)", "", match["file"])  # Windows paths are printed as /C:/...
        file = Path(os.path.relpath(root / path, root)).as_posix()
        line = int(match["line"] or match["bare_line"])
        details = [" ".join(text.removeprefix("[ERROR]").split()) for text in match["details"].splitlines() if text]
        message = "; ".join([match["message"].strip(), *details])
        errors.setdefault((file, line, match["message"]), CompileError(file, line, message))
    for match in _KOTLIN_ERROR.finditer(log):
        file = compiled_file(match["file"], root)
        error = CompileError(file, int(match["line"]), match["message"])
        errors.setdefault((error.file, error.line, error.message), error)
    return list(errors.values())


def failed_plugin(log: str) -> str | None:
    """Returns the artifact of the plugin that failed the build."""
    found = _FAILED_GOAL.search(log)
    return found[1] if found else None


def failure_summary(log: str) -> str:
    """Returns the first of the lines in which Maven sums up a failure, or else the log's last lines."""
    errors = []
    for line in log[max(log.rfind("BUILD FAILURE"), 0) :].splitlines():
        if line.startswith("[ERROR]"):
            text = re.sub(r" -> \[Help \d+]", "", line.removeprefix("[ERROR]")).strip()
            if text and not _BOILERPLATE.match(text):
                errors.append(text)
    shown = errors[:_MAX_LINES_SHOWN] or log.strip().splitlines()[-_MAX_LINES_SHOWN:]
    return "\n".join(line[:_MAX_LINE_LENGTH] for line in shown)


def explain_failure(run: MavenRun, root: Path) -> AutotestError:
    """Turns a failed run into an error that names its cause and a remedy. `root` is where Maven ran."""
    log = run.log
    if SAYS_DISK_FULL.search(log):
        return disk_full(root)
    if _OUT_OF_MEMORY.search(log):
        return AutotestError(
            "maven-out-of-memory",
            "Maven ran out of memory.",
            "Give it more, for example with MAVEN_OPTS=-Xmx2g, or close other programs.",
        )
    if run.killed_by == _SIGKILL:
        return AutotestError(
            "maven-out-of-memory",
            "Maven was killed, which is what the system does when memory runs out.",
            "Close other programs, or raise the container's memory limit.",
        )
    if errors := compile_errors(log, root):
        remedy = "Correct these errors, so that 'mvn compile' passes, then run again."
        if _OLD_DEFAULT_LEVEL.search(log):
            remedy = "Set maven.compiler.source and maven.compiler.target in the pom, or use Maven 3.9 or later."
        return CompileFailed(errors, remedy)
    summary = failure_summary(log).replace(f"{root}{os.sep}", "")
    for known in _KNOWN_FAILURES:
        if re.search(known.pattern, summary):
            return AutotestError(known.code, f"{known.cause}:\n{summary}", known.remedy)
    return AutotestError(
        "maven-failed",
        f"Maven failed:\n{summary}",
        "Check that 'mvn test-compile' passes in the project. Pass the profiles or properties it needs after '--'.",
    )
