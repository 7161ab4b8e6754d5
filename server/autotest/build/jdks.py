"""Finds the JDKs that are installed."""

import contextlib
import functools
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from autotest.build.versions import java_version
from autotest.build.xml_files import BadXml, stream
from autotest.model.module_build import Jdk
from autotest.system.processes import run_process

EXTRA_JDKS_VARIABLE = "AUTOTEST_JDKS"
# For a JVM that runs only for seconds, which the optimising compiler would spend on itself.
QUICK_START = "-XX:TieredStopAtLevel=1"
_SYSTEM_FOLDERS = (
    "/usr/lib/jvm/*",
    "/usr/lib64/jvm/*",
    "/usr/java/*",
    "/usr/local/openjdk*",
    "/opt/java/*",
    "/opt/*jdk*",
    "/Library/Java/JavaVirtualMachines/*/Contents/Home",
    "/opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
    "/usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
)
_HOME_FOLDERS = (
    ".sdkman/candidates/java/*",
    ".jdks/*",
    ".gradle/jdks/*",
    ".asdf/installs/java/*",
    ".local/share/mise/installs/java/*",
    ".jenv/versions/*",
    "Library/Java/JavaVirtualMachines/*/Contents/Home",
    "scoop/apps/*jdk*/current",
)
_WINDOWS_VENDORS = ("Java", "Eclipse Adoptium", "Microsoft", "Zulu", "Amazon Corretto", "BellSoft")


def installed_jdks() -> list[Jdk]:
    """Lists JAVA_HOME's first, then the one on PATH, then the rest. A JRE does not count: it has no compiler."""
    jdks: dict[Path, Jdk] = {}
    for candidate in (*_homes_in_environment(), *_homes_in_toolchains(), *_homes_in_usual_folders()):
        with contextlib.suppress(OSError):
            home = candidate.resolve()
            if home in jdks:
                continue
            if version := _version_at(home):
                jdks[home] = Jdk(home, version)
    return list(jdks.values())


def _homes_in_environment() -> Iterator[Path]:
    if java_home := os.environ.get("JAVA_HOME", "").strip('" '):
        yield Path(java_home)
    if javac := shutil.which("javac"):
        home = Path(javac).resolve().parent.parent
        if home != Path("/usr"):  # /usr/bin/javac on macOS is a stub, not a JDK
            yield home
    for extra_home in os.environ.get(EXTRA_JDKS_VARIABLE, "").split(os.pathsep):
        if extra_home:
            yield Path(extra_home)
    for name, value in sorted(os.environ.items()):
        if re.match(r"JAVA_HOME_\d", name):  # CI images set one for each version
            yield Path(value)


def _homes_in_toolchains() -> Iterator[Path]:
    with contextlib.suppress(BadXml, OSError):
        for element in stream(Path.home() / ".m2" / "toolchains.xml", "jdkHome"):
            written = (element.text or "").strip()
            yield Path(re.sub(r"\$\{env\.(\w+)}", lambda variable: os.environ.get(variable[1], ""), written))


def _homes_in_usual_folders() -> Iterator[Path]:
    if sdkman := os.environ.get("SDKMAN_CANDIDATES_DIR"):
        yield from sorted(Path(sdkman).glob("java/*"))
    for pattern in _HOME_FOLDERS:
        yield from sorted(Path.home().glob(pattern))
    for pattern in _SYSTEM_FOLDERS:
        yield from sorted(Path("/").glob(pattern.removeprefix("/")))
    if programs := os.environ.get("PROGRAMFILES"):
        for vendor in _WINDOWS_VENDORS:
            yield from sorted(Path(programs, vendor).glob("*"))


def _version_at(home: Path) -> int | None:
    """Reads the JDK's `release` file, and starts its compiler only if that does not tell."""
    javac = shutil.which("javac", path=home / "bin")
    if javac is None:
        return None
    with contextlib.suppress(OSError):
        release = (home / "release").read_text("latin-1")
        if stated := re.search(r'^JAVA_VERSION="?([\d.]+)', release, re.MULTILINE):
            return java_version(stated[1])
    return _version_of_compiler(javac, Path(javac).stat().st_mtime_ns)


@functools.cache
def _version_of_compiler(javac: str, _modified: int) -> int | None:
    answer = re.search(r"javac ([\d.]+)", run_process([javac, "-version"], timeout_seconds=30).output)
    return java_version(answer[1]) if answer else None
