"""Reads from Gradle's log what went wrong."""

import os
import re
from pathlib import Path

from autotest.build.errors import CompileError, CompileFailed, compiled_file
from autotest.build.gradle.launcher import INSTALL_REMEDY, GradleRun, wrapper_failed
from autotest.build.jdks import EXTRA_JDKS_VARIABLE
from autotest.model.errors import AutotestError
from autotest.system.safe_files import SAYS_DISK_FULL, disk_full

# javac speaks the user's language, if that is German, Japanese or Chinese.
_JAVA_ERROR = re.compile(
    r"^ *(?P<file>\S.*?\.java):(?P<line>\d+): (?:error|Fehler|エラー|错误): (?P<message>.*)"
    r"(?:\n.*\n *\^(?P<details>(?:\n +(?:(?:symbol|location|required|found|reason) *:|class file for ).*)*))?",
    re.MULTILINE,
)
_KOTLIN_ERROR = re.compile(
    r"^e: (?P<file>.+?\.kt):(?: \()?(?P<line>\d+)(?::\d+|, \d+\):) (?P<message>.*)(?P<details>)", re.MULTILINE
)
_FAILED_TASK = re.compile(r"^Execution failed for task '([^']+)'", re.MULTILINE)
_FAILURE = re.compile(
    r"^(?:\* Where:\n(.*)\n+)?\* What went wrong:\n((?s:.*?))(?=^\* Try:|^={10}|^BUILD |\Z)", re.MULTILINE
)
_OUT_OF_MEMORY = re.compile(r"OutOfMemoryError|Java heap space|Metaspace$|garbage collector is thrashing", re.MULTILINE)
_NOISE = ("\t", "Picked up ", "NOTE: Picked up ")
_SIGKILL = 9
_MAX_LINES_SHOWN = 8
_MAX_LINE_LENGTH = 600
# Each has a pattern in Gradle's summary, a code, the cause and the remedy.
_KNOWN_FAILURES = (
    (r"autotest needs 7 or later", "gradle-build", "This Gradle is too old", INSTALL_REMEDY),
    (
        r"requires (at least )?Gradle|Minimum supported Gradle",
        "gradle-build",
        "A plugin needs another Gradle",
        "Commit the project's wrapper, or put the Gradle that is named on PATH.",
    ),
    (
        r"Cannot find a Java installation|No (matching|compatible|locally installed) toolchains|download toolchain",
        "jdk-mismatch",
        "The project's toolchain is not installed",
        f"Install such a JDK, and name it in {EXTRA_JDKS_VARIABLE} or org.gradle.java.installations.paths.",
    ),
    (
        r"offline mode",
        "dependency-unresolved",
        "Gradle is offline, and lacks something that it needs",
        "Run once without --offline, so that Gradle can download it.",
    ),
    (
        r"dependency lock state|Dependency verification failed",
        "dependency-unresolved",
        "The build's locks or checksums do not allow a dependency",
        "Declare it in the build script, and renew them with --write-locks or --write-verification-metadata.",
    ),
    (
        r"Could not (resolve|download|GET|HEAD)|Cannot resolve external|was not found in any of the following",
        "dependency-unresolved",
        "Gradle cannot get a dependency or plugin",
        "Check the network and the build's repositories, and pass what they need after '--' (-- -Pname=value).",
    ),
    (
        r"Could not compile (build|settings) file|Script compilation error|Invalid TOML catalog",
        "bad-build-script",
        "Gradle cannot read a build file",
        "Correct it, so that 'gradle help' passes.",
    ),
)


def compile_errors(log: str, root: Path) -> list[CompileError]:
    """Lists the compilers' errors, each once although Gradle may print it twice. `root` is where Gradle ran."""
    errors: dict[tuple[str, int, str], CompileError] = {}
    for match in (*_JAVA_ERROR.finditer(log), *_KOTLIN_ERROR.finditer(log)):
        file = compiled_file(match["file"], root)
        details = [" ".join(text.split()) for text in (match["details"] or "").splitlines() if text]
        error = CompileError(file, int(match["line"]), "; ".join([match["message"].strip(), *details]))
        errors.setdefault((file, error.line, match["message"]), error)
    return list(errors.values())


def failed_tasks(log: str) -> list[str]:
    """Returns their paths, such as `:app:test`."""
    return list(dict.fromkeys(_FAILED_TASK.findall(log)))


def output_of(task: str, log: str) -> str:
    """Returns what a task printed, and what Gradle said about its failure."""
    printed = re.findall(rf"(?ms)^> Task {re.escape(task)}(?: FAILED)?$(.*?)(?=^> Task |^FAILURE: |\Z)", log)
    failures = [match[0] for match in _FAILURE.finditer(log) if task in failed_tasks(match[0])]
    return "\n".join([*printed, *failures])


def failure_summary(log: str) -> str:
    """Returns the first of the lines in which Gradle sums up a failure, or else those that are no stack frames."""
    stated = [line for match in _FAILURE.finditer(log) for part in match.groups("") for line in part.splitlines()]
    others = [line for line in log.splitlines() if line.strip() and not line.startswith(_NOISE)]
    lines = list(dict.fromkeys(filter(str.strip, stated)))[:_MAX_LINES_SHOWN] or others[-_MAX_LINES_SHOWN:]
    return "\n".join(line.strip()[:_MAX_LINE_LENGTH] for line in lines)


def ran_out_of_memory(log: str) -> bool:
    return _OUT_OF_MEMORY.search(log) is not None


def explain_failure(run: GradleRun, root: Path) -> AutotestError:
    """Turns a failed run into an error that names its cause and a remedy. `root` is where Gradle ran."""
    log = run.log
    if SAYS_DISK_FULL.search(log):
        return disk_full(root)
    if ran_out_of_memory(log):
        remedy = "Give it more, for example with org.gradle.jvmargs=-Xmx2g in gradle.properties."
        return AutotestError("gradle-out-of-memory", "Gradle ran out of memory.", remedy)
    if run.killed_by == _SIGKILL or "daemon disappeared unexpectedly" in log:
        message = "Gradle was killed, which is what the system does when memory runs out."
        remedy = "Close other programs, or raise the container's memory limit."
        return AutotestError("gradle-out-of-memory", message, remedy)
    if errors := compile_errors(log, root):
        return CompileFailed(errors, "Correct these errors, so that 'gradle classes' passes, then run again.")
    summary = failure_summary(log).replace(f"{root}{os.sep}", "")
    if wrapper_failed(run):
        remedy = "Check the network and the wrapper's distributionUrl, or put a Gradle on PATH."
        return AutotestError("no-gradle", f"The project's wrapper cannot get its Gradle:\n{summary}", remedy)
    for pattern, code, cause, remedy in _KNOWN_FAILURES:
        if re.search(pattern, summary):
            return AutotestError(code, f"{cause}:\n{summary}", remedy)
    return AutotestError(
        "gradle-failed",
        f"Gradle failed:\n{summary}",
        "Check that 'gradle testClasses' passes in a copy of the project without .git. Pass what it needs after '--'.",
    )
