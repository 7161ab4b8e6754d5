"""Finds Maven and runs it."""

import os
import re
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.build.jdks import QUICK_START
from autotest.build.launching import absolute_paths_in, installed_program, plain_log, timeout_error
from autotest.build.maven.pom import read_pom
from autotest.build.tool_options import within_limit
from autotest.build.versions import version_key
from autotest.model.build_file_names import POM_FILE
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk
from autotest.system.processes import run_process

OLDEST_MAVEN = (3, 6, 3)  # what the plugins that we call need
# By default a JVM starts with a 64th of the machine's memory, and grows rather than collects.
_SMALL_HEAP = "-Xms64m -XX:GCTimeRatio=4"
_OPTIONS_WITH_A_PATH = ("-s", "--settings", "-gs", "--global-settings", "-t", "--toolchains", "-Dmaven.repo.local")
_INSTALL_REMEDY = "Install Maven 3.6.3 or later and put its bin folder on PATH."
_WRAPPER_DISTRIBUTION = re.compile(
    r"^\s*distributionUrl\s*=.*/(?P<name>apache-maven-(?P<version>\S+?))-bin\.", re.MULTILINE
)


@dataclass(frozen=True, slots=True)
class MavenRun:
    """How one run of Maven ended."""

    succeeded: bool
    log: str
    killed_by: int | None = None  # the number of the signal


@dataclass(slots=True)
class Maven:
    """One project's Maven, with the user's arguments."""

    command: Sequence[str]
    arguments: Sequence[str]
    timeout_seconds: float
    stop: threading.Event | None = None
    starts: int = 0  # how often it has been run

    def run(self, folder: Path, jdk: Jdk, goals: Sequence[str], env: Mapping[str, str] | None = None) -> MavenRun:
        """Runs Maven in `folder`. Raises `BuildTimeout`."""
        self.starts += 1
        command = [*self.command, "--batch-mode", "-Dstyle.color=never", *self.arguments, *goals]
        # English, because we read the compiler's messages. The user's own options come later and win.
        options = f"{lean_jvm_options()} -Duser.language=en {os.environ.get('MAVEN_OPTS', '')}"
        environment = {
            "JAVA_HOME": str(jdk.home),
            "MAVEN_OPTS": options,
            "GIT_CEILING_DIRECTORIES": str(folder.parent),  # a home folder under git is not this project's repository
            **within_limit(env or {}, jdk),
        }
        try:
            finished = run_process(
                command, cwd=folder, env=environment, timeout_seconds=self.timeout_seconds, stop=self.stop
            )
        except OSError as error:
            message = f"Cannot start {self.command[-1]}: {error.strerror}."
            raise AutotestError("no-maven", message, _INSTALL_REMEDY) from error
        log = plain_log(finished.output)
        if finished.timed_out:
            raise timeout_error("maven-timeout", "Maven", self.timeout_seconds, log)
        if finished.status < 0:
            signal = -finished.status
            return MavenRun(False, f"{log}\n[ERROR] Maven was killed by signal {signal}\n", killed_by=signal)
        return MavenRun(finished.status == 0, log)


def lean_jvm_options() -> str:
    """Returns the options for a short-lived JVM. They leave the heap alone if the user sets its size."""
    users_options = " ".join(os.environ.get(name, "") for name in ("MAVEN_OPTS", "JAVA_TOOL_OPTIONS"))
    return QUICK_START if "-Xm" in users_options else f"{QUICK_START} {_SMALL_HEAP}"


def find_maven(root: Path | None) -> list[str]:
    """Returns the command: the project's wrapper if it has nothing to download or no other may do, else `mvn`.

    The wrapper is named relative to the folder that Maven runs in, so that the copy's wrapper runs and not the user's.
    """
    installed = _installed_maven()
    distribution = _wrapper_distribution(root) if root else None
    if root and distribution and (not installed or _is_downloaded(distribution) or _needs_maven_4(root)):
        return ["cmd", "/c", r".\mvnw.cmd"] if sys.platform == "win32" else ["/bin/sh", "./mvnw"]
    if not installed:
        message = "Maven was not found: no mvn on PATH, and no usable Maven wrapper in the project."
        raise AutotestError("no-maven", message, _INSTALL_REMEDY)
    return [installed]


def is_installed() -> bool:
    return _installed_maven() is not None


def maven_version(root: Path | None, jdk: Jdk | None) -> str:
    """Says in words which Maven would build the project. A wrapper is not started, since it may download."""
    command = find_maven(root)
    is_wrapper = len(command) > 1
    if root and is_wrapper:
        return f"{_wrapper_distribution(root)}, through the project's wrapper"
    if jdk is None:
        return command[0]
    log = Maven(command, (), timeout_seconds=60).run(Path.home(), jdk, ["--version"]).log
    if needed := java_needed_by_maven(log):  # the build looks for such a JDK
        return f"{command[0]}, which needs JDK {needed} or later"
    version = re.search(r"Apache Maven (\S+)", log)
    if version is None:
        raise AutotestError("no-maven", f"{command[0]} does not start: {log.strip()[:300]}", _INSTALL_REMEDY)
    if version_key(version[1]) < OLDEST_MAVEN:
        raise AutotestError("maven-too-old", f"{command[0]} is Maven {version[1]}.", _INSTALL_REMEDY)
    return f"{version[1]} ({command[0]})"


def java_needed_by_maven(log: str) -> int:
    """Returns the version of Java that Maven's start script asked for when it refused to run, or 0."""
    refusal = re.search(r"Apache Maven \S+ requires Java (\d+)", log)
    return int(refusal[1]) if refusal else 0


def with_absolute_paths(arguments: Sequence[str], root: Path) -> list[str]:
    return absolute_paths_in(arguments, _OPTIONS_WITH_A_PATH, root)


def _installed_maven() -> str | None:
    return installed_program("mvn", ("MAVEN_HOME", "M2_HOME"))


def _wrapper_distribution(root: Path) -> str | None:
    """Returns the name of the wrapper's Maven, if the wrapper can run and that Maven is recent enough."""
    try:
        script = (root / ("mvnw.cmd" if sys.platform == "win32" else "mvnw")).read_bytes()
        settings = (root / ".mvn/wrapper/maven-wrapper.properties").read_text("latin-1")
    except OSError:
        return None
    if sys.platform != "win32" and b"\r\n" in script:  # the shell cannot read it
        return None
    distribution = _WRAPPER_DISTRIBUTION.search(settings)
    if distribution is None or version_key(distribution["version"]) < OLDEST_MAVEN:
        return None
    return distribution["name"]


def _needs_maven_4(root: Path) -> bool:
    try:
        return read_pom(root / POM_FILE).needs_maven_4
    except AutotestError:  # reported where the build is opened
        return False


def _is_downloaded(distribution: str) -> bool:
    folder = Path(os.environ.get("MAVEN_USER_HOME") or Path.home() / ".m2", "wrapper", "dists")
    return any(folder.glob(f"{distribution}/*/bin")) or any(folder.glob(f"{distribution}-bin/*/*/bin"))
