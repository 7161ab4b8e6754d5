"""The project's own Kotlin compiler, kept warm in a JVM of its own.

All modules and workers of this process that have the same compiler share that JVM. It starts on first use, and ends
when nobody has needed it for a while, or with us.
"""

import atexit
import contextlib
import os
import shutil
import tempfile
import threading
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from autotest.jvm.assembly import assemble_kotlin_compiler
from autotest.jvm.client import AnsweringJvm, JvmLost
from autotest.jvm.workbench import CompileError, write_sources
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk, KotlinOptions, ModuleBuild
from autotest.system.cache_folder import cache_folder, scratch_folder

_JVM_OPTIONS = (
    "-XX:TieredStopAtLevel=1",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:ReservedCodeCacheSize=192m",
    "-Xss4m",
    "-Xms256m",
    "-Xmx1500m",
    "-Djava.awt.headless=true",
    "-Dkotlin.environment.keepalive=true",  # keeps what it has read of the jars
)
_COMPILE_SECONDS = 300
_IDLE_SECONDS = 120  # long enough for a build between two workers
_LONGEST_MESSAGE = 1500  # characters; a crash of the compiler comes with its stack
_WARM_UP_SOURCE = """
data class Warm(val names: List<String>, val size: Int = 1) {
    fun greet(other: Warm?) = names.filter { it.length > size }.joinToString { "$it ${other?.size ?: 0}" }
    companion object { @JvmStatic fun of() = Warm(java.util.Arrays.asList("a")).also { check(it.size == 1) } }
}
"""


class _Compiler:
    """One compiler's JVM. Runs take turns."""

    def __init__(self, jdk: Jdk, class_path: Sequence[Path]) -> None:
        self._jdk = jdk
        self._class_path = class_path
        self._turn = threading.Lock()
        self._jvm: AnsweringJvm | None = None
        self._scratch: Path | None = None
        self._idle: threading.Timer | None = None

    @property
    def is_started(self) -> bool:
        return self._turn.locked() or self._jvm is not None

    def run(self, arguments: Sequence[str]) -> list[dict[str, Any]]:
        with self._turn:
            try:
                if self._jvm:
                    with contextlib.suppress(JvmLost):  # a new one has all of its memory
                        return list(self._jvm.request("compile", _COMPILE_SECONDS, arguments=arguments))
                return list(self._start().request("compile", _COMPILE_SECONDS, arguments=arguments))
            except JvmLost as lost:
                self.close()
                remedy = f"Check that the build's Kotlin version runs on JDK {self._jdk.version}, then try again."
                raise AutotestError("worker-lost", f"The Kotlin compiler was lost. {lost}", remedy) from None
            finally:
                self.close_later()

    def close_later(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = threading.Timer(_IDLE_SECONDS, self._close_if_unused)
        self._idle.daemon = True
        self._idle.start()

    def close(self) -> None:
        jvm, self._jvm = self._jvm, None
        if jvm:
            jvm.close()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _close_if_unused(self) -> None:
        with self._turn:
            if not _users[self]:
                self.close()

    def _start(self) -> AnsweringJvm:
        self.close()
        class_path = [assemble_kotlin_compiler(self._jdk, self._class_path), *self._class_path]
        self._scratch = scratch = Path(tempfile.mkdtemp(dir=cache_folder("scratch")))
        java = [str(self._jdk.tool("java")), *_JVM_OPTIONS, f"-Djava.io.tmpdir={scratch}"]
        self._jvm = AnsweringJvm([*java, "autotest.worker.KotlinCompiler"], class_path, scratch, scratch)
        return self._jvm


_lock = threading.Lock()
_compilers: dict[tuple[Jdk, tuple[Path, ...]], _Compiler] = {}
_users: Counter[_Compiler] = Counter()


@contextlib.contextmanager
def warm_kotlin_compiler(build: ModuleBuild) -> Iterator[None]:
    """Starts the module's Kotlin compiler in the background, if it has one, and keeps it for the time of the block."""
    if build.kotlin is None:
        yield
        return
    compiler = _compiler_of(build)
    with _lock:
        _users[compiler] += 1
    if not compiler.is_started:
        threading.Thread(target=_warm_up, args=(build,), daemon=True).start()
    try:
        yield
    finally:
        with _lock:
            _users[compiler] -= 1
        compiler.close_later()


def compile_kotlin(
    build: ModuleBuild,
    sources: Mapping[str, str],
    output: Path,
    class_folders: Sequence[Path],
    *,
    are_tests: bool,
    lists_functions: bool = True,
) -> list[CompileError]:
    """Compiles the Kotlin among the sources, by file name. It may use the Java among them, which is only read.

    The code sees the `internal` members in `class_folders`, unless they belong to a sibling module. Without
    `lists_functions`, later runs do not find its top-level functions.
    """
    if build.kotlin is None:
        return [CompileError(next(iter(sources)), 1, "The module's build compiles no Kotlin tests.")]
    options = build.kotlin.tests if are_tests else build.kotlin.main
    folders = [folder for folder in class_folders if folder.is_dir()]
    friends = [folder for folder in folders if folder not in build.class_folders[1:]]
    libraries = [jar for jar in build.libraries if jar not in build.lent_libraries]
    class_path = [*folders, *(() if are_tests else build.compile_only), *libraries]
    with scratch_folder(cache_folder("scratch")) as scratch:
        given_names = write_sources(scratch.resolve(), sources)
        classes = scratch / "classes"
        errors = _compiler_of(build).run([*_arguments(options, class_path, friends), "-d", str(classes), *given_names])
        if not errors:
            _deliver(classes, output, lists_functions)
    return [
        CompileError(given_names.get(str(Path(error["file"])), ""), error["line"], error["message"][:_LONGEST_MESSAGE])
        for error in errors
    ]


@atexit.register
def close_kotlin_compilers() -> None:
    for compiler in list(_compilers.values()):
        compiler.close()


def _compiler_of(build: ModuleBuild) -> _Compiler:
    assert build.kotlin is not None
    key = (build.jdk, build.kotlin.compiler)
    with _lock:
        return _compilers.setdefault(key, _Compiler(*key))


def _warm_up(build: ModuleBuild) -> None:
    with contextlib.suppress(AutotestError, OSError), scratch_folder(cache_folder("scratch")) as output:
        compile_kotlin(build, {"Warm.kt": _WARM_UP_SOURCE}, output, (), are_tests=True)


def _arguments(options: KotlinOptions, class_path: Sequence[Path], friends: Sequence[Path]) -> list[str]:
    arguments = [argument for argument in options.arguments if argument != "-Werror"]
    arguments += ["-no-stdlib", "-no-reflect", "-nowarn", "-Xdisable-default-scripting-plugin"]
    arguments += ["-module-name", options.module_name, "-classpath", os.pathsep.join(map(str, class_path))]
    arguments += [f"-Xplugin={jar}" for jar in options.plugins]
    return arguments + [f"-Xfriend-paths={folder}" for folder in friends]


def _deliver(classes: Path, output: Path, lists_functions: bool) -> None:
    """Each run lists its files' top-level functions under the module's name, and must not replace an earlier list."""
    for listing in list(classes.glob("META-INF/*.kotlin_module")):
        if lists_functions:
            listing.rename(listing.with_stem(uuid.uuid4().hex))
        else:
            listing.unlink()
    if classes.is_dir() and output.is_dir():  # else its worker was closed meanwhile
        shutil.copytree(classes, output, dirs_exist_ok=True)
