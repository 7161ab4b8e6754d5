"""The JDKs that are installed, in the order in which a user would expect them to be tried."""

import contextlib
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
    """JAVA_HOME's first, then the one on PATH, then the rest. A JRE does not count: it has no compiler."""
    jdks: dict[Path, Jdk] = {}
    for candidate in _candidates():
        with contextlib.suppress(OSError):
            home = candidate.resolve()
            if home not in jdks and (version := _version(home)):
                jdks[home] = Jdk(home, version)
    return list(jdks.values())


def _candidates() -> Iterator[Path]:
    if java_home := os.environ.get("JAVA_HOME", "").strip('" '):
        yield Path(java_home)
    if (javac := shutil.which("javac")) and (home := Path(javac).resolve().parent.parent) != Path("/usr"):
        yield home  # /usr/bin/javac on macOS is a stub, not a JDK
    yield from (Path(home) for home in os.environ.get(EXTRA_JDKS_VARIABLE, "").split(os.pathsep) if home)
    yield from (Path(home) for name, home in sorted(os.environ.items()) if re.match(r"JAVA_HOME_\d", name))  # CI
    with contextlib.suppress(BadXml, OSError):
        for element in stream(Path.home() / ".m2" / "toolchains.xml", "jdkHome"):
            yield Path(re.sub(r"\$\{env\.(\w+)}", lambda m: os.environ.get(m[1], ""), (element.text or "").strip()))
    if sdkman := os.environ.get("SDKMAN_CANDIDATES_DIR"):
        yield from sorted(Path(sdkman).glob("java/*"))
    for pattern in _HOME_FOLDERS:
        yield from sorted(Path.home().glob(pattern))
    for pattern in _SYSTEM_FOLDERS:
        yield from sorted(Path("/").glob(pattern[1:]))
    if programs := os.environ.get("PROGRAMFILES"):
        for vendor in _WINDOWS_VENDORS:
            yield from sorted(Path(programs, vendor).glob("*"))


def _version(home: Path) -> int | None:
    javac = shutil.which("javac", path=home / "bin")
    if javac is None:
        return None
    with contextlib.suppress(OSError):
        if stated := re.search(r'^JAVA_VERSION="?([\d.]+)', (home / "release").read_text("latin-1"), re.MULTILINE):
            return java_version(stated[1])
    answer = re.search(r"javac ([\d.]+)", run_process([javac, "-version"], timeout_seconds=30).output)
    return java_version(answer[1]) if answer else None
