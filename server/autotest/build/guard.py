"""Puts the worker's guard into the JVMs in which the build tool or PIT runs our tests, and reads what it stopped."""

import hashlib
import os
import shutil
import zipfile
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from autotest.build.jar_fetcher import JarFetcher
from autotest.build.verification import GuardHit
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk
from autotest.system.cache_folder import cache_folder, scratch_folder
from autotest.system.processes import run_process
from autotest.system.safe_files import explaining_write_errors, write_file

ASM = "org.ow2.asm:asm:9.10.1"
# The guard has one source, which lies with the worker's.
_SOURCE_FOLDER = Path(__file__).parent.parent / "jvm" / "jvm_source"
_TOOLS = ("GuardHooks", "GuardInstaller", "LogRedirector")
_MANIFEST = (
    "Manifest-Version: 1.0\nPremain-Class: autotest.hooks.TestRunAgent\n"
    "Can-Retransform-Classes: true\nBoot-Class-Path: guard.jar\n"
)
_COMPILE_SECONDS = 300
_SETTINGS_FILE = "guard.properties"
_HITS_FILE = "guard-hits.tsv"


@dataclass(frozen=True, slots=True, kw_only=True)
class TestRunGuard:
    """The guard of one run. Its settings, its hits and the tests' temporary folder are in `folder`."""

    __test__ = False  # keeps pytest from collecting this class

    jdk: Jdk
    fetcher: JarFetcher
    folder: Path
    writable: Path  # the private copy
    class_folders: Collection[Path]  # the project's

    def prepare(self, test_classes: Iterable[str]) -> list[str]:
        """Returns the options for JAVA_TOOL_OPTIONS. In a JVM that runs no tests, the agent does nothing."""
        [asm] = self.fetcher.jars([ASM])
        agent = _compiled_agent(self.jdk, asm)
        temporary = self.folder / "tmp"
        with explaining_write_errors(self.folder):
            temporary.mkdir(parents=True, exist_ok=True)
            (self.folder / _HITS_FILE).unlink(missing_ok=True)
        settings: dict[str, Iterable[object]] = {
            "tools": [agent / "classes", asm],
            "temporary": [temporary],
            "writable": [self.writable],
            "servers": [cache_folder("servers")],
            "hits": [self.folder / _HITS_FILE],
            "testClasses": test_classes,
            "classFolders": self.class_folders,
        }
        write_file(self.folder, _SETTINGS_FILE, "".join(_property(*setting) for setting in settings.items()))
        options = [f"-javaagent:{agent / 'guard.jar'}={self.folder / _SETTINGS_FILE}"]
        if self.jdk.version > 8:  # JDK 8 has little room for options, and lets the agent set this in time
            options.append(f"-Djava.io.tmpdir={temporary}")
        return [f"'{option}'" if '"' in option else f'"{option}"' for option in options]

    @property
    def has_started(self) -> bool:
        """Whether the agent has armed the guard in a JVM since `prepare`."""
        return (self.folder / _HITS_FILE).is_file()

    def hits(self) -> tuple[GuardHit, ...]:
        file = self.folder / _HITS_FILE
        text = file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
        hits = []
        for line in dict.fromkeys(text.split("\n")[:-1]):  # a JVM that was killed may leave half a line
            kind, target, test_class, method, classes = line.split("\t")
            hits.append(GuardHit(kind, target, test_class, method, tuple(classes.split())))
        return tuple(hits)


def _property(key: str, values: Iterable[object]) -> str:
    return f"{key}=" + "\\n".join(str(value).replace("\\", "\\\\") for value in values) + "\n"


def _compiled_agent(jdk: Jdk, asm: Path) -> Path:
    """Returns a folder with `guard.jar`, for the boot class path, and with the `classes` that need ASM."""
    sources = sorted((_SOURCE_FOLDER / "hooks").glob("*.java"))
    sources += [_SOURCE_FOLDER / "tools" / f"{name}.java" for name in _TOOLS]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
    target = cache_folder("workers") / f"guard-{digest.hexdigest()[:10]}"
    if (target / "guard.jar").is_file():
        return target
    with scratch_folder(target.parent) as scratch:
        classes = scratch / "guard" / "classes"
        classes.mkdir(parents=True)
        # For Java 8, since a toolchain may run the tests on an older JDK than this one.
        release = ["--release", "8"] if jdk.version > 8 else []
        arguments = [*release, "-proc:none", "-encoding", "UTF-8", "-d", classes, "-cp", asm, *sources]
        command = [os.fspath(jdk.tool("javac")), "-J-XX:TieredStopAtLevel=1", *map(str, arguments)]
        javac = run_process(command, timeout_seconds=_COMPILE_SECONDS)
        if javac.status != 0:
            message = f"The guard does not compile with the JDK in {jdk.home}:\n{javac.output}"
            raise AutotestError("worker-does-not-compile", message, "Set JAVA_HOME to a complete JDK.")
        hooks = classes / "autotest" / "hooks"
        with zipfile.ZipFile(classes.parent / "guard.jar", "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", _MANIFEST)
            for file in sorted(hooks.iterdir()):
                jar.write(file, file.relative_to(classes).as_posix())
        shutil.rmtree(hooks)
        try:
            classes.parent.rename(target)
        except OSError:
            if not (target / "guard.jar").is_file():  # else another process was faster
                raise
    return target
