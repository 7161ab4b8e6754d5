"""Finds Gradle, and has it do one job of our init script."""

import contextlib
import json
import os
import re
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from autotest.build.gradle import plugins
from autotest.build.jdks import QUICK_START
from autotest.build.launching import absolute_paths_in, installed_program, plain_log, timeout_error
from autotest.build.versions import version_key
from autotest.model.errors import AutotestError
from autotest.model.events import Listener, Noted, ignore
from autotest.model.module_build import Jdk
from autotest.system.cache_folder import cache_folder, scratch_folder
from autotest.system.processes import run_process
from autotest.system.safe_files import write_file

INIT_SCRIPT = Path(__file__).with_name("autotest.init.gradle")
OLDEST_GRADLE = (7,)
INSTALL_REMEDY = "Install Gradle 7 or later and put its bin folder on PATH, or commit the project's wrapper."
_JOB_VARIABLE = "AUTOTEST_GRADLE_JOB"
_OPTIONS_WITH_A_PATH = ("-I", "--init-script", "-g", "--gradle-user-home", "--include-build")
_TOOLCHAINS = "org.gradle.java.installations.paths"
# These follow the user's arguments, and win. Nothing of a run in the copy may be published, replayed or left running.
_OPTIONS = (
    "--no-daemon",
    "--no-build-cache",
    "--no-configuration-cache",
    "--no-configure-on-demand",
    "--no-scan",
    "--no-watch-fs",
    "--continue",
    "--console=plain",
    "--warning-mode=none",
    "-Dorg.gradle.welcome=never",
    "-Dorg.gradle.isolated-projects=false",
    "-Dorg.gradle.unsafe.isolated-projects=false",
    "-Dkotlin.compiler.execution.strategy=in-process",
    "-Pkotlin.compiler.execution.strategy=in-process",
)
_WRAPPER_FAILED = re.compile(r"\bat org\.gradle\.wrapper\.(Download|Install)\b")
# Formatters of Java use the inside of javac, which JDK 16 closed. Older ones do not open it for themselves.
_FIRST_JDK_WITH_CLOSED_JAVAC = 16
_OPEN_JAVAC = " ".join(
    f"--add-exports=jdk.compiler/com.sun.tools.javac.{package}=ALL-UNNAMED"
    for package in ("api", "code", "comp", "file", "main", "parser", "tree", "util")
)
_DAEMON_EXIT_SECONDS = 5


@dataclass(frozen=True, slots=True)
class GradleCommand:
    """A way to start Gradle."""

    words: tuple[str, ...]
    version: str  # empty where only starting it would tell
    is_wrapper: bool = False


@dataclass(frozen=True, slots=True)
class GradleRun:
    """How one run of Gradle ended."""

    succeeded: bool
    log: str
    answers: Sequence[Mapping[str, Any]] = ()  # of the init script
    killed_by: int | None = None  # the number of the signal

    def answers_of(self, kind: str) -> list[dict[str, Any]]:
        return [{key: each[key] for key in each if key != "kind"} for each in self.answers if each["kind"] == kind]


@dataclass(slots=True)
class Gradle:
    """One project's Gradle, with the user's arguments."""

    command: GradleCommand
    arguments: Sequence[str]
    timeout_seconds: float
    stop: threading.Event | None = None
    listener: Listener = ignore
    starts: int = 0  # how often it has been run

    @property
    def user_home(self) -> Path:
        """Guesses where Gradle keeps its downloads. A wrong guess costs one Gradle run."""
        words = [word for argument in self.arguments for word in argument.split("=", 1)]
        for option, value in zip(words, words[1:], strict=False):
            if option in ("-g", "--gradle-user-home"):
                return Path(value)
        return Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")

    def run(self, folder: Path, jdk: Jdk, job: Mapping[str, object], toolchains: Sequence[Jdk] = ()) -> GradleRun:
        """Runs Gradle in `folder`. Raises `BuildTimeout`."""
        run = self._run(folder, jdk, job, toolchains)
        if self.command.is_wrapper and wrapper_failed(run) and (installed := installed_gradle()):
            message = f"The wrapper cannot get Gradle {self.command.version}, so {installed.words[0]} is used instead."
            self.listener(Noted(message, is_warning=True))
            self.command = installed
            return self._run(folder, jdk, job, toolchains)
        return run

    def _run(self, folder: Path, jdk: Jdk, job: Mapping[str, object], toolchains: Sequence[Jdk]) -> GradleRun:
        self.starts += 1
        options = [*self._toolchain_options(folder, toolchains), *_without_our_options(self.arguments), *_OPTIONS]
        with scratch_folder(cache_folder("scratch")) as scratch:
            answers_file = scratch / "answers.jsonl"
            write_file(scratch, "job.json", json.dumps(_whole_job(job, folder, answers_file)))
            environment = {
                "JAVA_HOME": str(jdk.home),
                # Unlike org.gradle.jvmargs, this adds to what the project has set.
                "JAVA_TOOL_OPTIONS": f"{QUICK_START} {os.environ.get('JAVA_TOOL_OPTIONS', '')}".strip(),
                "GIT_CEILING_DIRECTORIES": str(folder.parent),  # a home folder under git is not this project's
                _JOB_VARIABLE: str(scratch / "job.json"),
            }
            if job.get("tasks") and jdk.version >= _FIRST_JDK_WITH_CLOSED_JAVAC:
                # A toolchain of JDK 8 does not read this variable, and would refuse the options.
                environment["JDK_JAVA_OPTIONS"] = f"{_OPEN_JAVAC} {os.environ.get('JDK_JAVA_OPTIONS', '')}".strip()
            command = [*self.command.words, *options, "--init-script", str(INIT_SCRIPT), ":autotest"]
            try:
                finished = run_process(
                    command, cwd=folder, env=environment, timeout_seconds=self.timeout_seconds, stop=self.stop
                )
            except OSError as error:
                message = f"Cannot start {self.command.words[-1]}: {error.strerror}."
                raise AutotestError("no-gradle", message, INSTALL_REMEDY) from error
            answers = _read_answers(answers_file)
            _end_daemon(answers, environment[_JOB_VARIABLE])
        log = plain_log(finished.output)
        if finished.timed_out:
            raise timeout_error("gradle-timeout", "Gradle", self.timeout_seconds, log)
        return GradleRun(finished.status == 0, log, answers, -finished.status if finished.status < 0 else None)

    def _toolchain_options(self, folder: Path, jdks: Sequence[Jdk]) -> list[str]:
        """Shows Gradle the JDKs that we have found, unless the user's properties name some."""
        for file in (folder / "gradle.properties", self.user_home / "gradle.properties"):
            with contextlib.suppress(OSError):
                if re.search(rf"(?m)^\s*{re.escape(_TOOLCHAINS)}\b", file.read_text("latin-1")):
                    return []
        homes = ",".join(str(jdk.home) for jdk in jdks)
        if not homes or any(_TOOLCHAINS in argument for argument in self.arguments):
            return []
        return [f"-D{_TOOLCHAINS}={homes}", f"-P{_TOOLCHAINS}={homes}"]  # which one counts depends on the version


def find_gradle(root: Path | None) -> GradleCommand:
    """Returns the project's wrapper if it can run, else the installed Gradle."""
    command = (_wrapper(root) if root else None) or installed_gradle()
    if command is None:
        message = "Gradle was not found: no usable Gradle wrapper in the project, and no gradle on PATH."
        raise AutotestError("no-gradle", message, INSTALL_REMEDY)
    if command.version and version_key(command.version) < OLDEST_GRADLE:
        which = "The project's wrapper" if command.is_wrapper else command.words[0]
        remedy = "Upgrade the wrapper to Gradle 7 or later." if command.is_wrapper else INSTALL_REMEDY
        remedy += " 'autotest endpoints' and 'autotest explain' work with any."
        raise AutotestError("gradle-build", f"{which} is Gradle {command.version}, which is too old.", remedy)
    return command


def installed_gradle() -> GradleCommand | None:
    program = installed_program("gradle", ("GRADLE_HOME",))
    if program is None:
        return None
    jars = Path(program).resolve().parent.parent.glob("lib/gradle-launcher-[0-9]*.jar")
    return GradleCommand((program,), next((jar.stem.removeprefix("gradle-launcher-") for jar in jars), ""))


def gradle_version(root: Path | None) -> str:
    """Says in words which Gradle would build the project, without starting it."""
    command = find_gradle(root)
    if command.is_wrapper:
        return f"{command.version or 'a custom one'}, through the project's wrapper"
    return f"{command.version} ({command.words[0]})" if command.version else command.words[0]


def wrapper_failed(run: GradleRun) -> bool:
    """Whether the wrapper could not get its Gradle. A checksum that does not match is the user's to look into."""
    return not run.succeeded and _WRAPPER_FAILED.search(run.log) is not None and "checksum" not in run.log


def with_absolute_paths(arguments: Sequence[str], root: Path) -> list[str]:
    return absolute_paths_in(arguments, _OPTIONS_WITH_A_PATH, root)


def _without_our_options(arguments: Sequence[str]) -> list[str]:
    """Gradle refuses to get these twice."""
    ours = ("--console", "--warning-mode")
    pairs = zip(["", *arguments], arguments, strict=False)
    return [each for before, each in pairs if before not in ours and each.partition("=")[0] not in ours]


def _wrapper(root: Path) -> GradleCommand | None:
    """It is named relative to the folder that Gradle runs in, so that the copy's wrapper runs and not the user's."""
    try:
        script = (root / ("gradlew.bat" if sys.platform == "win32" else "gradlew")).read_bytes()
        settings = (root / "gradle/wrapper/gradle-wrapper.properties").read_text("latin-1")
    except OSError:
        return None
    if not (root / "gradle/wrapper/gradle-wrapper.jar").is_file():  # often left out of git
        return None
    if sys.platform == "win32":
        words: tuple[str, ...] = ("cmd", "/c", r".\gradlew.bat")
    elif b"\r\n" in script:  # the shell cannot read it
        return None
    else:
        words = ("bash" if b"bash" in script.partition(b"\n")[0] else "/bin/sh", "./gradlew")
    version = re.search(r"(?m)^\s*distributionUrl\s*[=:].*\bgradle-(\d+(?:\.\d+)+)", settings)
    return GradleCommand(words, version[1] if version else "", is_wrapper=True)


def _whole_job(job: Mapping[str, object], root: Path, answers_file: Path) -> dict[str, object]:
    return {
        "root": str(root),
        "writable": str(root),
        "answers": str(answers_file),
        "modules": [],
        "tasks": [],
        "knownTasks": [*plugins.CHECK_TASKS, *plugins.FORMAT_TASKS],
        "checkTypes": plugins.CHECK_TYPES,
        "skippedTypes": plugins.SKIPPED_TYPES,
        "skippedPrograms": plugins.SKIPPED_PROGRAMS,
        **job,
    }


def _read_answers(file: Path) -> list[dict[str, Any]]:
    """A JVM that was killed may leave half a line."""
    lines = file.read_bytes().split(b"\n")[:-1] if file.is_file() else []
    return [json.loads(line) for line in lines]


def _end_daemon(answers: Sequence[Mapping[str, Any]], job_file: str) -> None:
    """Even with --no-daemon Gradle forks one for the run. It leaves our process group, and outlives its client."""
    for process in (each["process"] for each in answers if each["kind"] == "daemon"):
        with contextlib.suppress(psutil.Error, ValueError):
            daemon = psutil.Process(int(process.partition("@")[0]))
            if daemon.environ().get(_JOB_VARIABLE) == job_file:  # else the number is another process's by now
                _, alive = psutil.wait_procs([daemon, *daemon.children(recursive=True)], _DAEMON_EXIT_SECONDS)
                for each in alive:
                    each.kill()
