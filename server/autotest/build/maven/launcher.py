"""Finding Maven and running it."""

import os
import re
import shutil
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.build.errors import BuildTimeout
from autotest.build.versions import version_key
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk
from autotest.system.processes import run_process

OLDEST_MAVEN = (3, 6, 3)  # what the plugins that we call need
# Maven runs for seconds, which the optimising compiler would spend on itself.
QUICK_START = "-XX:TieredStopAtLevel=1"
# By default a JVM starts with a 64th of the machine's memory, and grows rather than collects.
_SMALL_HEAP = "-Xms64m -XX:GCTimeRatio=4"
_PATH_OPTIONS = ("-s", "--settings", "-gs", "--global-settings", "-t", "--toolchains", "-Dmaven.repo.local")
_INSTALL = "Install Maven 3.6.3 or later and put its bin folder on PATH."
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True, slots=True)
class MavenRun:
    succeeded: bool
    log: str


class MavenTimeout(BuildTimeout):
    def __init__(self, seconds: float, log: str) -> None:
        last = next((line.strip() for line in reversed(log.splitlines()) if line.strip()), "none")
        super().__init__(
            "maven-timeout",
            f"Maven did not finish within {seconds:g} s and was stopped. Its last line: {last[:300]}",
            "Raise --maven-timeout-ms if the build is just slow; a first run downloads its dependencies.",
            log,
        )


@dataclass(slots=True)
class Maven:
    """One project's Maven, with the user's arguments."""

    command: Sequence[str]
    arguments: Sequence[str]
    timeout_seconds: float
    stop: threading.Event | None = None
    starts: int = 0

    def run(self, folder: Path, jdk: Jdk, goals: Sequence[str], env: Mapping[str, str] | None = None) -> MavenRun:
        self.starts += 1
        command = [*self.command, "--batch-mode", "-Dstyle.color=never", *self.arguments, *goals]
        # English, because we read the compiler's messages; the user's own options come later and win.
        options = f"{lean_jvm_options()} -Duser.language=en {os.environ.get('MAVEN_OPTS', '')}"
        environment = {
            "JAVA_HOME": str(jdk.home),
            "MAVEN_OPTS": options,
            "GIT_CEILING_DIRECTORIES": str(folder.parent),  # a home folder under git is not this project's repository
            **(env or {}),
        }
        try:
            finished = run_process(
                command, cwd=folder, env=environment, timeout_seconds=self.timeout_seconds, stop=self.stop
            )
        except OSError as error:
            message = f"Cannot start {self.command[-1]}: {error.strerror}."
            raise AutotestError("no-maven", message, _INSTALL) from error
        log = _COLOUR.sub("", finished.output).replace("\r\n", "\n")
        if finished.timed_out:
            raise MavenTimeout(self.timeout_seconds, log)
        if finished.status < 0:
            log += f"\n[ERROR] Maven was killed by signal {-finished.status}\n"
        return MavenRun(finished.status == 0, log)


def lean_jvm_options() -> str:
    """A user who sizes the heap keeps the say over it."""
    theirs = " ".join(os.environ.get(name, "") for name in ("MAVEN_OPTS", "JAVA_TOOL_OPTIONS"))
    return QUICK_START if "-Xm" in theirs else f"{QUICK_START} {_SMALL_HEAP}"


def find_maven(root: Path | None) -> list[str]:
    """The project's wrapper if it has nothing to download, else the installed Maven, else the wrapper after all.

    The wrapper is named relative to the folder that Maven runs in, so that the copy's runs and not the user's.
    """
    homes = [Path(os.environ[name], "bin") for name in ("MAVEN_HOME", "M2_HOME") if os.environ.get(name)]
    installed = next(filter(None, (shutil.which("mvn", path=path) for path in (None, *homes))), None)
    distribution = _wrapper_distribution(root) if root else None
    if distribution and (not installed or _is_downloaded(distribution)):
        return ["cmd", "/c", r".\mvnw.cmd"] if sys.platform == "win32" else ["/bin/sh", "./mvnw"]
    if not installed:
        raise AutotestError(
            "no-maven",
            "Maven was not found: no mvn on PATH, and no usable Maven wrapper in the project.",
            _INSTALL,
        )
    return [installed]


def maven_version(root: Path | None, jdk: Jdk | None) -> str:
    """Which Maven would build the project, in words. A wrapper is not started, since it may download."""
    command = find_maven(root)
    if root and len(command) > 1:
        return f"{_wrapper_distribution(root)}, through the project's wrapper"
    if jdk is None:
        return command[0]
    log = Maven(command, (), timeout_seconds=60).run(Path.home(), jdk, ["--version"]).log
    version = re.search(r"Apache Maven (\S+)", log)
    if version is None:
        raise AutotestError("no-maven", f"{command[0]} does not start: {log.strip()[:300]}", _INSTALL)
    if version_key(version[1]) < OLDEST_MAVEN:
        raise AutotestError("maven-too-old", f"{command[0]} is Maven {version[1]}.", _INSTALL)
    return f"{version[1]} ({command[0]})"


def with_absolute_paths(arguments: Sequence[str], root: Path) -> list[str]:
    """Maven runs in the copy, so a settings file named from the terminal's folder or the project's needs its path."""

    def absolute(text: str) -> str:
        path = Path(text).expanduser()
        return str(path.resolve() if path.exists() else root / path)

    result = []
    for before, argument in zip(["", *arguments], arguments, strict=False):
        option, equals, value = argument.partition("=")
        if before in _PATH_OPTIONS:
            argument = absolute(argument)
        elif equals and option in _PATH_OPTIONS:
            argument = f"{option}={absolute(value)}"
        result.append(argument)
    return result


def _wrapper_distribution(root: Path) -> str | None:
    """The name of the wrapper's Maven, if the wrapper is whole and that Maven recent enough."""
    try:
        script = (root / ("mvnw.cmd" if sys.platform == "win32" else "mvnw")).read_bytes()
        settings = (root / ".mvn/wrapper/maven-wrapper.properties").read_text("latin-1")
    except OSError:
        return None
    named = re.search(r"^\s*distributionUrl\s*=.*/(apache-maven-(\S+?))-bin\.", settings, re.MULTILINE)
    has_wrong_line_ends = sys.platform != "win32" and b"\r\n" in script
    return named[1] if named and version_key(named[2]) >= OLDEST_MAVEN and not has_wrong_line_ends else None


def _is_downloaded(distribution: str) -> bool:
    folder = Path(os.environ.get("MAVEN_USER_HOME") or Path.home() / ".m2", "wrapper", "dists")
    return any(folder.glob(f"{distribution}/*/bin")) or any(folder.glob(f"{distribution}-bin/*/*/bin"))
