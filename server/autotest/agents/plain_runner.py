"""Runs the tests of a folder that has no build: one guarded JVM for all rounds, and a fresh class loader for each."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

from autotest.agents.options import WARM_SECONDS, LoopOptions
from autotest.agents.verdict import ExecutedTest, SuiteRun, name_of_test
from autotest.agents.work_folder import WorkFolder
from autotest.build.jdks import installed_jdks
from autotest.build.opener import open_jar_fetcher
from autotest.jvm.assembly import ToolJars
from autotest.jvm.client import JvmLost, OperationFailed
from autotest.jvm.workbench import CompileError, TestResult, Workbench
from autotest.llm.java_tree import imports_of, parse, qualified_types
from autotest.llm.junit_source import names_of_tests
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk
from autotest.system.cache_folder import cache_folder

_OLDEST_JDK = 8  # the worker's own source is Java 8
_JUNIT_JARS = (
    "org.junit.jupiter:junit-jupiter-api:5.11.4",
    "org.junit.jupiter:junit-jupiter-engine:5.11.4",
    "org.junit.jupiter:junit-jupiter-params:5.11.4",
    "org.junit.platform:junit-platform-commons:1.11.4",
    "org.junit.platform:junit-platform-engine:1.11.4",
    "org.junit.platform:junit-platform-launcher:1.11.4",
    "org.opentest4j:opentest4j:1.3.0",
    "org.apiguardian:apiguardian-api:1.1.2",
    "junit:junit:4.13.2",
    "org.hamcrest:hamcrest-core:1.3",
)


class PlainRunner:
    """Compiles and tests code that needs only the JDK. It runs JUnit 4 tests as well as the JUnit 5 it asks for."""

    framework = "JUnit 5"

    def __init__(self, work_folder: WorkFolder, jdk: Jdk, tool_jars: ToolJars, timeout_seconds: float) -> None:
        self._work_folder = work_folder
        self._jdk = jdk
        self._tool_jars = tool_jars
        self._timeout_seconds = timeout_seconds
        self._worker = self._start_worker()  # before the first question, so that a missing tool costs no tokens
        try:
            self._worker.load([])
        except JvmLost as lost:
            self.close()
            raise AutotestError("jvm-failed", str(lost), f"Check that the JDK in {jdk.home} works.") from None

    def run(self, changes: Mapping[str, str]) -> SuiteRun:
        if not self._worker.is_alive:
            self._worker.close()
            self._worker = self._start_worker()
        try:
            return self._compile_and_test({**self._work_folder.originals, **changes})
        except JvmLost as lost:
            if lost.timed_out:
                return SuiteRun(problem=f"The tests did not end within {self._timeout_seconds:g} s.")
            return SuiteRun(problem=str(lost))
        except OperationFailed as failure:
            return SuiteRun(problem=str(failure))

    def close(self) -> None:
        self._worker.close()

    def _start_worker(self) -> Workbench:
        return Workbench(self._jdk, self._tool_jars(*_JUNIT_JARS), self._tool_jars)

    def _compile_and_test(self, sources: Mapping[str, str]) -> SuiteRun:
        classes = self._worker.new_folder()
        errors = self._worker.compile(sources, classes) if sources else []
        if errors:
            return suite_run_of(errors, ())
        self._worker.load([classes])
        tests = [text for name, text in sources.items() if self._work_folder.is_test(name) and names_of_tests(text)]
        results: list[TestResult] = []
        for is_junit4 in (True, False):
            class_names = [qualified_types(text)[0] for text in tests if _is_junit4(text) == is_junit4]
            if class_names:
                results += self._worker.run_tests(class_names, is_junit4, self._timeout_seconds)
        return suite_run_of((), results)


@contextmanager
def plain_runner(work_folder: WorkFolder, options: LoopOptions, stop: threading.Event | None) -> Iterator[PlainRunner]:
    """Opens a runner on the first suitable JDK, and ends its JVM afterwards."""
    jdk = next((jdk for jdk in installed_jdks() if jdk.version >= _OLDEST_JDK), None)
    if jdk is None:
        raise AutotestError("no-jdk", "No JDK was found.", "Install JDK 17 or later, and set JAVA_HOME.")
    tools = open_jar_fetcher(cache_folder("agents"), jdk, options.maven_arguments, stop)
    timeout_seconds = options.timeout_seconds or WARM_SECONDS
    with closing(PlainRunner(work_folder, jdk, lambda *jars: tools.jars(jars), timeout_seconds)) as runner:
        yield runner


def suite_run_of(errors: Iterable[CompileError], results: Iterable[TestResult]) -> SuiteRun:
    """Converts what a worker JVM reported."""
    tests = [
        ExecutedTest(name_of_test(result.class_name, result.method), None if result.passed else result.message)
        for result in results
    ]
    messages = [f"{error.file}:{error.line}: {error.message}" for error in errors]
    return SuiteRun(tests=tuple(tests), compile_errors=tuple(messages))


def _is_junit4(test_source: str) -> bool:
    return any(imported.name in ("org.junit", "org.junit.Test") for imported in imports_of(parse(test_source)))
