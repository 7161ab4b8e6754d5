"""The worker's operations as typed methods. Compiling Java and running JUnit need no Spring."""

import itertools
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autotest.jvm.assembly import ToolJars, assemble
from autotest.jvm.client import Jvm
from autotest.jvm.protocol.coverage import Coverage, LineCount, Probes, Redefinition, read_coverage, write_probes
from autotest.jvm.protocol.environments import Environment, write_environment
from autotest.jvm.protocol.mock_calls import read_question, write_call_key
from autotest.jvm.protocol.observations import Observation, Route, read_observation, read_route
from autotest.jvm.protocol.requests import ContextMembers, MockAnswers, RunOptions, Step
from autotest.jvm.protocol.snapshots import Snapshot, read_snapshot
from autotest.jvm.thrown import Causes, read_causes
from autotest.model.expressions import Expression
from autotest.model.module_build import Jdk
from autotest.system.cache_folder import cache_folder

# A JVM that takes longer than this for an operation is killed.
_LOAD_SECONDS = 120
_COMPILE_SECONDS = 180
TEST_SECONDS = 300
_START_SECONDS = 240
_CASE_SECONDS = 20
_OTHER_SECONDS = 90


@dataclass(frozen=True, slots=True)
class CompileError:
    """One error that a compiler reported."""

    file: str  # as named in the sources that were given; empty where the compiler names none
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class TestResult:
    """How one JUnit test ended."""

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
    """One worker: a JVM and its scratch folder.

    Any operation raises `OperationFailed` if it throws in the JVM, and `JvmLost` if the JVM dies or takes too long.
    """

    def __init__(
        self,
        jdk: Jdk,
        libraries: Sequence[Path],
        tool_jars: ToolJars,
        cwd: Path | None = None,
        jvm_options: Sequence[str] = (),
        is_reactive: bool = False,
    ) -> None:
        self._assembly = assemble(jdk, libraries, tool_jars, is_reactive=is_reactive)
        self._scratch = Path(tempfile.mkdtemp(dir=cache_folder("scratch")))
        self._folder_numbers = itertools.count()
        self._sent_factories: set[str] = set()
        self.jvm = Jvm(jdk, self._assembly, self._scratch, cwd or self._scratch, jvm_options)

    @property
    def is_alive(self) -> bool:
        return self.jvm.is_alive

    def close(self) -> None:
        self.jvm.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def configure_lombok(self, settings: bytes) -> None:
        """Lombok looks for its settings in the folders above a source, and sources are compiled in `scratch`."""
        (self._scratch / "lombok.config").write_bytes(settings)

    def new_folder(self) -> Path:
        """Makes an empty folder in which the JVM may write."""
        folder = self._scratch / f"folder-{next(self._folder_numbers)}"
        folder.mkdir()
        return folder

    def load(self, class_path: Iterable[Path], traced: Iterable[Path] = (), *, probes_by_method: bool = False) -> None:
        """Starts afresh with a new class loader. The classes in `traced` report coverage.

        With `probes_by_method` they do so through `measured_lines`, and can be redefined.
        """
        self._sent_factories.clear()
        folders = _texts(class_path)
        self.jvm.request("load", _LOAD_SECONDS, folders=folders, traced=_texts(traced), probesByMethod=probes_by_method)

    def redefine(self, class_files: Mapping[str, Path]) -> Redefinition:
        """Gives the loaded classes new code, if the JVM can. The caller then moves the files over the old ones."""
        raw = self.request("redefine", classes={name: str(file) for name, file in class_files.items()})
        return Redefinition(raw["isRedefined"], tuple(raw["changedOutlines"]), frozenset(raw["affected"]))

    def methods_not_run_again(self) -> list[str]:
        """Those that tests ran before they were redefined, but not since."""
        return list(self.request("notRunAgain"))

    def measured_lines(self, tests: Iterable[str]) -> dict[str, list[LineCount] | None]:
        """What the recorded tests cover together, by class. None stands for the same as the last time."""
        raw = self.request("lines", tests=list(tests))
        return {name: None if lines is None else [LineCount(*line) for line in lines] for name, lines in raw.items()}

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
        given_names = write_sources(folder, sources)
        errors = self.jvm.request(
            "compile",
            _COMPILE_SECONDS,
            sources=list(given_names),
            output=str(output),
            classPath=_texts([output, *class_path, *self._assembly.libraries]),
            processorPath=_texts(processor_path),
            options=["-g", "-parameters", "-nowarn", "-Xmaxerrs", "500", *options],
        )
        shutil.rmtree(folder, ignore_errors=True)
        return [CompileError(given_names.get(error["file"], ""), error["line"], error["message"]) for error in errors]

    def run_tests(
        self,
        classes: Sequence[str],
        is_junit4: bool,
        seconds: float = TEST_SECONDS,
        *,
        methods: Sequence[str] | None = None,
        recorded_as: str | None = None,
    ) -> list[TestResult]:
        """With `recorded_as`, the worker keeps what each test ran as `NAME#method`, and the rest as `NAME#`."""
        operation = "junit4" if is_junit4 else "junit5"
        results = self.jvm.request(operation, seconds, classes=classes, methods=methods, recordedAs=recorded_as)
        return [TestResult(raw["class"], raw["method"], read_causes(raw["failure"])) for raw in results]

    def coverage(self) -> Coverage:
        """Returns what the latest test run went through."""
        return read_coverage(self.request("coverage"))

    def unfinished_lines(self, class_name: str, probes: Probes) -> frozenset[int]:
        return frozenset(self.request("unfinished", name=class_name, probes=write_probes(probes)))

    def evaluate(self, expression: Expression, seconds: float = _OTHER_SECONDS) -> Snapshot | None:
        return read_snapshot(self.jvm.request("evaluate", seconds, expression=expression))

    def value_of(self, expression: Expression) -> Any:
        """Evaluates an expression that gives plain data: texts, booleans, lists and maps, of any size."""
        return self.request("value", expression=expression)

    def set_environment(self, environment: Environment | None) -> None:
        """None brings back the JVM's own surroundings."""
        self.request("environment", **write_environment(environment or Environment()))

    def loaded_classes(self) -> list[str]:
        return list(self.request("loaded"))

    def preload(self, classes: Sequence[str]) -> None:
        self.request("preload", names=classes)

    def swap_classes(self) -> None:
        """Changes to a second class loader for the same files, or back. Each keeps its static state."""
        self._sent_factories.clear()
        self.request("swap")

    def request(self, operation: str, /, **arguments: object) -> Any:
        """Returns an operation's raw result. Only a `Catalog` should need this."""
        return self.jvm.request(operation, _OTHER_SECONDS, **arguments)

    # The operations below need Spring.

    def start_context(self, test_class: str, members: ContextMembers) -> frozenset[str]:
        """Starts the context of a compiled test class, or takes it from Spring's cache.

        Returns the project's classes that have something to do at shutdown.
        """
        destroyers = self.jvm.request(
            "start",
            _START_SECONDS,
            testClass=test_class,
            mocks=members.mocks,
            spies=members.spies,
            staticMocks=members.static_mocks,
            setUp=members.set_up,
            afterEachCase=members.after_each_case,
            keepsState=members.keeps_state,
            locators=members.locators,
        )
        return frozenset(destroyers)

    def methods_of_starts(self) -> list[str]:
        """The project's methods that have run while any context started, as "class.name"."""
        return list(self.request("methodsOfStarts"))

    def shut_down(self) -> Causes:
        """Closes the context and runs the project's shutdown hooks. Returns what the guard stopped."""
        return read_causes(self.request("shutDown"))

    def close_context(self) -> None:
        self.request("close")

    def close_all_contexts(self) -> None:
        """Closes those that test runs have started."""
        self.request("closeAll")

    def invoke(self, method: str) -> None:
        """Calls a method of the test class whose context is open."""
        self.request("invoke", methods=[method])

    def routes(self) -> list[Route]:
        """Only Spring MVC has this operation."""
        return [read_route(raw) for raw in self.request("routes")]

    def forget_answers(self) -> None:
        """Makes the worker ask anew about every call of a mock, and take every factory anew."""
        self._sent_factories.clear()
        self.request("forget")

    def run_case(self, steps: Sequence[Step], answers: MockAnswers, options: RunOptions) -> Observation:
        def answer(question: dict[str, Any]) -> dict[str, object]:
            sequence = answers.usual(read_question(question))
            return {"sequence": sequence, "factories": self._unsent_factories(answers)}

        raw = self.jvm.request(
            "case",
            _CASE_SECONDS,
            answer,
            steps=[_write_step(step) for step in steps],
            answers=[{"key": write_call_key(key), "sequence": sequence} for key, sequence in answers.changed.items()],
            factories=self._unsent_factories(answers),
            inDetail=options.in_detail,
            withLines=options.with_lines,
            withSpyCalls=options.with_spy_calls,
            loopLimit=options.loop_limit,
        )
        return read_observation(raw)

    def _unsent_factories(self, answers: MockAnswers) -> dict[str, Expression]:
        unsent = {name: body for name, body in answers.factories().items() if name not in self._sent_factories}
        self._sent_factories.update(unsent)
        return unsent


def write_sources(folder: Path, sources: Mapping[str, str]) -> dict[str, str]:
    """Writes texts for a compiler, and returns their given names by their paths."""
    given_names = {}
    for number, (name, text) in enumerate(sources.items()):
        file = folder / str(number) / Path(name).name
        file.parent.mkdir()
        file.write_text(text, encoding="utf-8", errors="replace", newline="")
        given_names[str(file)] = name
    return given_names


def _write_step(step: Step) -> dict[str, object]:
    return {"client": step.client, "before": step.before, "request": step.request, "handler": step.handler}


def _texts(paths: Iterable[Path]) -> list[str]:
    return [str(path) for path in paths]
