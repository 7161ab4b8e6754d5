"""Compiles Java and runs JUnit in a warm, guarded JVM. Needs no Spring."""

import itertools
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.jvm.assembly import ToolJars, assemble
from autotest.jvm.client import Jvm
from autotest.jvm.thrown import Causes, read_causes
from autotest.model.module_build import Jdk
from autotest.system.cache_folder import cache_folder

LOAD_SECONDS = 120
COMPILE_SECONDS = 180
TEST_SECONDS = 300


@dataclass(frozen=True, slots=True)
class CompileError:
    file: str  # as named in the sources that were given; empty where javac names none
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class TestResult:
    class_name: str
    method: str  # empty where the class failed as a whole
    failure: Causes

    @property
    def passed(self) -> bool:
        return not self.failure

    @property
    def message(self) -> str:
        return "\ncaused by ".join(f"{thrown.types[0]}: {thrown.message}" for thrown in self.failure)


class Workbench:
    """Owns a JVM and its scratch folder. The JVM may be lost at any call: see `JvmLost`."""

    def __init__(
        self,
        jdk: Jdk,
        libraries: Sequence[Path],
        tool_jars: ToolJars,
        cwd: Path | None = None,
        jvm_options: Sequence[str] = (),
    ) -> None:
        self._assembly = assemble(jdk, libraries, tool_jars)
        self._scratch = Path(tempfile.mkdtemp(dir=cache_folder("scratch")))
        self._numbers = itertools.count()
        self.jvm = Jvm(jdk, self._assembly, self._scratch, cwd or self._scratch, jvm_options)

    def new_folder(self) -> Path:
        folder = self._scratch / f"folder-{next(self._numbers)}"
        folder.mkdir()
        return folder

    def load(self, class_path: Iterable[Path], traced: Iterable[Path] = ()) -> None:
        """Starts afresh with a new class loader. The classes in `traced` report coverage."""
        self.jvm.request("load", LOAD_SECONDS, folders=list(map(str, class_path)), traced=list(map(str, traced)))

    def compile(
        self,
        sources: Mapping[str, str],
        output: Path,
        class_path: Iterable[Path] = (),
        options: Sequence[str] = ("-proc:none",),
        processor_path: Iterable[Path] = (),
    ) -> list[CompileError]:
        """Compiles source texts, by file name, against `class_path` and the libraries."""
        folder = self.new_folder()
        names = {}
        for number, (name, text) in enumerate(sources.items()):
            file = folder / str(number) / Path(name).name
            file.parent.mkdir()
            file.write_text(text, encoding="utf-8", errors="replace")
            names[str(file)] = name
        errors = self.jvm.request(
            "compile",
            COMPILE_SECONDS,
            sources=list(names),
            output=str(output),
            classPath=list(map(str, [output, *class_path, *self._assembly.libraries])),
            processorPath=list(map(str, processor_path)),
            options=["-g", "-parameters", "-nowarn", "-Xmaxerrs", "500", *options],
        )
        shutil.rmtree(folder, ignore_errors=True)
        return [CompileError(names.get(error["file"], ""), error["line"], error["message"]) for error in errors]

    def run_tests(self, classes: Sequence[str], is_junit4: bool, seconds: float = TEST_SECONDS) -> list[TestResult]:
        results = self.jvm.request("junit4" if is_junit4 else "junit5", seconds, classes=classes)
        return [TestResult(found["class"], found["method"], read_causes(found["failure"])) for found in results]

    def close(self) -> None:
        self.jvm.close()
        shutil.rmtree(self._scratch, ignore_errors=True)
