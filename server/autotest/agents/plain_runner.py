"""The warm runner for a folder with no build: one guarded JVM for all rounds, and a fresh class loader for each."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

from autotest.agents.options import WARM_SECONDS, LoopOptions
from autotest.agents.verdict import Ran, Run, name_of_test
from autotest.agents.workspace import Workspace
from autotest.build.jdks import installed_jdks
from autotest.build.maven.tools import tools_without_project
from autotest.jvm.assembly import ToolJars
from autotest.jvm.client import JvmLost, OperationFailed
from autotest.jvm.workbench import CompileError, TestResult, Workbench
from autotest.llm.java_tree import imports_of, parse, qualified_types
from autotest.llm.junit_source import names_of_tests
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk
from autotest.system.cache_folder import cache_folder

JUNIT = (
    *(f"org.junit.jupiter:junit-jupiter-{part}:5.11.4" for part in ("api", "engine", "params")),
    *(f"org.junit.platform:junit-platform-{part}:1.11.4" for part in ("commons", "engine", "launcher")),
    "org.opentest4j:opentest4j:1.3.0",
    "org.apiguardian:apiguardian-api:1.1.2",
    "junit:junit:4.13.2",
    "org.hamcrest:hamcrest-core:1.3",
)


class PlainRunner:
    """For code that needs only the JDK."""

    framework = "JUnit 5"

    def __init__(self, workspace: Workspace, jdk: Jdk, tool_jars: ToolJars, seconds: float) -> None:
        self._workspace = workspace
        self._seconds = seconds
        self._start: Callable[[], Workbench] = lambda: Workbench(jdk, tool_jars(*JUNIT), tool_jars)
        self._bench = self._start()  # before the first question, so that a missing tool costs no tokens
        try:
            self._bench.load([])
        except JvmLost as lost:
            self.close()
            raise AutotestError("jvm-failed", str(lost), f"Check that the JDK in {jdk.home} works.") from None

    def run(self, changes: Mapping[str, str]) -> Run:
        if not self._bench.jvm.is_alive:
            self._bench.close()
            self._bench = self._start()
        bench, sources = self._bench, {**self._workspace.originals, **changes}
        tests = [text for name, text in sources.items() if self._workspace.is_test(name) and names_of_tests(text)]
        try:
            classes = bench.new_folder()
            if sources and (errors := bench.compile(sources, classes)):
                return run_of(errors, ())
            bench.load([classes])
            results: list[TestResult] = []
            for is_junit4 in (True, False):
                if names := [qualified_types(text)[0] for text in tests if _is_junit4(text) == is_junit4]:
                    results += bench.run_tests(names, is_junit4, self._seconds)
        except JvmLost as lost:
            return Run(problem=f"The tests did not end within {self._seconds:g} s." if lost.timed_out else str(lost))
        except OperationFailed as failure:
            return Run(problem=str(failure))
        return run_of((), results)

    def close(self) -> None:
        self._bench.close()


@contextmanager
def plain_runner(workspace: Workspace, options: LoopOptions, stop: threading.Event | None) -> Iterator[PlainRunner]:
    jdk = next((jdk for jdk in installed_jdks() if jdk.version >= 8), None)
    if jdk is None:
        raise AutotestError("no-jdk", "No JDK was found.", "Install JDK 17 or later, and set JAVA_HOME.")
    tools = tools_without_project(cache_folder("agents"), jdk, options.maven_arguments, stop)
    seconds = options.timeout_seconds or WARM_SECONDS
    with closing(PlainRunner(workspace, jdk, lambda *jars: tools.jars(jars), seconds)) as runner:
        yield runner


def run_of(errors: Iterable[CompileError], results: Iterable[TestResult]) -> Run:
    tests = (Ran(name_of_test(r.class_name, r.method), None if r.passed else r.message) for r in results)
    return Run(tuple(tests), tuple(f"{error.file}:{error.line}: {error.message}" for error in errors))


def _is_junit4(test_source: str) -> bool:
    return any(each.name in ("org.junit", "org.junit.Test") for each in imports_of(parse(test_source)))
