"""Runs the user's own test command in a fresh copy of their folder."""

import re
import shutil
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from autotest.agents.build_runner import executed_tests
from autotest.agents.options import BUILD_SECONDS
from autotest.agents.verdict import ExecutedTest, SuiteRun
from autotest.agents.work_folder import WorkFolder
from autotest.build.junit_xml import read_cases
from autotest.build.xml_files import BadXml
from autotest.model.errors import AutotestError
from autotest.system.cache_folder import cache_folder, scratch_folder
from autotest.system.processes import run_process, through_shell
from autotest.system.safe_files import write_file

_REPORT_FILES = "TEST-*.xml"
_NOT_COPIED = (".git", ".autotest", ".gradle", ".venv", "node_modules", "*.class", _REPORT_FILES)
# How much of the end of the output is quoted, to the Write agent and in the error for a command that did not start.
_FAILURE_OUTPUT_CHARACTERS = 1400
_START_OUTPUT_CHARACTERS = 300
_COMMAND_NOT_FOUND = (127, 9009)  # the exit status from a POSIX shell, and from cmd.exe
_COMPILE_ERROR = re.compile(r"^.*\.java:(?:\d+: error: .*|\[\d+,\d+] error.*)|^\[ERROR] .*\.java:\[\d+.*", re.MULTILINE)
# The summaries of JUnit 4's runner, JUnit 5's console and Maven.
_PASS_COUNT = re.compile(r"^OK \((\d+) tests?\)|(\d+) tests successful|Tests run: (\d+), Failures: 0, Errors: 0", re.M)


class CommandRunner:
    """Learns the result from JUnit's XML reports, or else from the output. Status 0 alone is no pass."""

    def __init__(
        self, command: str, work_folder: WorkFolder, timeout_seconds: float | None, stop: threading.Event | None
    ) -> None:
        self._command = command
        self._work_folder = work_folder
        self._timeout_seconds = timeout_seconds or BUILD_SECONDS
        self._stop = stop
        uses_junit4 = any("import org.junit.Test;" in text for text in work_folder.originals.values())
        self.framework = "JUnit 4" if uses_junit4 else "JUnit 5"

    def run(self, changes: Mapping[str, str]) -> SuiteRun:
        with scratch_folder(cache_folder("agents")) as scratch:
            copy = scratch / "project"
            self._copy_project(copy, changes)
            command, env = through_shell(self._command)
            finished = run_process(command, timeout_seconds=self._timeout_seconds, cwd=copy, env=env, stop=self._stop)
            tests = _reported_tests(copy)
            output = finished.output.replace(f"{copy.as_posix()}/", "").strip()

        if finished.timed_out:
            return SuiteRun(problem=f"The tests did not end within {self._timeout_seconds:g} s.")
        if finished.status in _COMMAND_NOT_FOUND:
            cause = f"The test command did not start: {output[-_START_OUTPUT_CHARACTERS:]}"
            raise AutotestError("bad-test-command", cause, "Correct it.")
        if finished.status == 0:
            return SuiteRun(tests=tests) if tests else SuiteRun(unnamed_passes=_counted_passes(output))
        problem = ""
        if all(test.failure is None for test in tests):
            problem = f"The command ended with status {finished.status}:\n{output[-_FAILURE_OUTPUT_CHARACTERS:]}"
        compile_errors = tuple(dict.fromkeys(_COMPILE_ERROR.findall(output)))
        return SuiteRun(tests=tests, compile_errors=compile_errors, problem=problem)

    def _copy_project(self, copy: Path, changes: Mapping[str, str]) -> None:
        shutil.copytree(self._work_folder.root, copy, symlinks=True, ignore=shutil.ignore_patterns(*_NOT_COPIED))
        for name, text in changes.items():
            write_file(copy, name, self._work_folder.as_saved(name, text))


def _reported_tests(folder: Path) -> tuple[ExecutedTest, ...]:
    tests: list[ExecutedTest] = []
    for report in sorted(folder.rglob(_REPORT_FILES)):
        with suppress(BadXml):  # its tests then count as not run
            tests += executed_tests(read_cases(report, "."))
    return tuple(tests)


def _counted_passes(output: str) -> int:
    """Only the last count is the tool's own: whatever the code under test prints comes earlier."""
    matches = _PASS_COUNT.findall(output)
    if not matches:
        return 0
    return int("".join(matches[-1]))  # one group has matched, and the others are empty
