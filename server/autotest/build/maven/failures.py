"""What a Maven log says went wrong."""

import os
import re
from pathlib import Path

from autotest.build.errors import CompileError
from autotest.build.errors import CompileFailed as CompileFailed  # noqa: PLC0414
from autotest.model.errors import AutotestError
from autotest.system.safe_files import SAYS_DISK_FULL, disk_full

_COMPILE_ERROR = re.compile(
    r"^\[ERROR] (?P<file>.+?\.java):(?:\[(?P<line>\d+)(?:,\d+)?]|(?P<bare_line>\d+):) ?(?P<message>.*)"
    r"(?P<details>(?:\n(?:\[ERROR] )? +(?:symbol|location|required|found|reason) *:.*)*)",
    re.MULTILINE,
)
_FAILED_GOAL = re.compile(r"^\[ERROR] Failed to execute goal [\w.-]+:([\w.-]+):", re.MULTILINE)
_BOILERPLATE = re.compile(r"-> \[Help|\[Help \d|To see the full stack|Re-run Maven|For more information|After correct")
_SHOWN = 5


def compile_errors(log: str, root: Path) -> list[CompileError]:
    """`root` is the folder that Maven ran in."""
    errors: dict[tuple[str, int, str], CompileError] = {}
    for match in _COMPILE_ERROR.finditer(log):
        path = re.sub(r"^/(?=[A-Za-z]:)", "", match["file"])  # Windows paths are printed as /C:/...
        file = Path(os.path.relpath(root / path, root)).as_posix()
        line = int(match["line"] or match["bare_line"])
        details = [" ".join(text.removeprefix("[ERROR]").split()) for text in match["details"].splitlines() if text]
        error = CompileError(file, line, "; ".join([match["message"].strip(), *details]))
        errors.setdefault((file, line, match["message"]), error)  # Maven prints each twice
    return list(errors.values())


def failed_plugin(log: str) -> str | None:
    found = _FAILED_GOAL.search(log)
    return found[1] if found else None


def first_errors(log: str) -> str:
    """The lines in which Maven sums up a failure."""
    summary = log[max(log.rfind("BUILD FAILURE"), 0) :].splitlines()
    lines = [re.sub(r" -> \[Help \d+]", "", line[7:]).strip() for line in summary if line.startswith("[ERROR]")]
    lines = [line for line in lines if line and not _BOILERPLATE.match(line) and not line.startswith("mvn <")]
    return "\n".join(line[:600] for line in lines[:_SHOWN] or log.strip().splitlines()[-_SHOWN:])


def explain_failure(log: str, root: Path) -> AutotestError:
    summary = first_errors(log).replace(f"{root}{os.sep}", "")
    if SAYS_DISK_FULL.search(log):
        return disk_full(root)
    if re.search(r"OutOfMemoryError|Java heap space|Too small (maximum|initial) heap|insufficient memory", log):
        return AutotestError(
            "maven-out-of-memory",
            "Maven ran out of memory.",
            "Give it more, for example with MAVEN_OPTS=-Xmx2g, or close other programs.",
        )
    if log.rstrip().endswith("killed by signal 9"):
        return AutotestError(
            "maven-out-of-memory",
            "Maven was killed, which is what the system does when memory runs out.",
            "Close other programs, or raise the container's memory limit.",
        )
    if errors := compile_errors(log, root):
        remedy = "Correct these errors, so that 'mvn compile' passes, then run again."
        if re.search(r"-source (1\.)?[5-7]\b", log):
            remedy = "Set maven.compiler.source and maven.compiler.target in the pom, or use Maven 3.9 or later."
        return CompileFailed(errors, remedy)
    for sign, code, cause, remedy in _CAUSES:
        if re.search(sign, summary):
            return AutotestError(code, f"{cause}:\n{summary}", remedy)
    return AutotestError(
        "maven-failed",
        f"Maven failed:\n{summary}",
        "Check that 'mvn test-compile' passes in the project. Pass the profiles or properties it needs after '--'.",
    )


_CAUSES = (
    (
        r"in offline mode",
        "dependency-unresolved",
        "Maven is offline, and lacks something that it needs",
        "Run once without -o, so that Maven can download it.",
    ),
    (
        r"Could not (resolve|find artifact|transfer|collect)|could not be resolved|Non-resolvable|Failure to find",
        "dependency-unresolved",
        "Maven cannot get a dependency or plugin",
        "Check the network and pass your settings after '--' (-- -s settings.xml). If it is a module of this "
        "project, run on the folder of the top pom.xml with --module.",
    ),
    (
        r"Could not find the selected project",
        "unknown-module",
        "A module is not part of Maven's build",
        "Activate the profile that lists it after '--' (-- -Pname), or leave it out with --module.",
    ),
    (
        r"requires Maven version",
        "maven-too-old",
        "This Maven is too old",
        "Put a later Maven on PATH.",
    ),
    (
        r"Non-parseable POM|while processing the POMs|could not read \d+ project",
        "bad-pom",
        "Maven cannot read the pom",
        "Correct the pom, so that 'mvn validate' passes.",
    ),
)
