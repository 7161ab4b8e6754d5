"""Runs the user's own test command in a fresh copy of their folder. Status 0 alone is no pass: a test must have run."""

import re
import shutil
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from autotest.agents.maven_runner import ran
from autotest.agents.options import BUILD_SECONDS
from autotest.agents.verdict import Ran, Run
from autotest.agents.workspace import Workspace
from autotest.build.maven.surefire import read_cases
from autotest.build.xml_files import BadXml
from autotest.model.errors import AutotestError
from autotest.system.cache_folder import cache_folder, scratch_folder
from autotest.system.processes import run_process, through_shell
from autotest.system.safe_files import write_file

REPORTS = "TEST-*.xml"
SHOWN_OUTPUT = 1400
_NOT_COPIED = (".git", ".autotest", ".gradle", ".venv", "node_modules", "*.class", REPORTS)
_COMMAND_NOT_FOUND = (127, 9009)
_COMPILE_ERROR = re.compile(r"^.*\.java:(?:\d+: error: .*|\[\d+,\d+] error.*)|^\[ERROR] .*\.java:\[\d+.*", re.MULTILINE)
# JUnit 4's runner, JUnit 5's console and Maven. Only the last count is the tool's: the code under test prints earlier.
_PASSES = re.compile(r"^OK \((\d+) tests?\)|(\d+) tests successful|Tests run: (\d+), Failures: 0, Errors: 0", re.M)


class CommandRunner:
    framework = "JUnit 5"

    def __init__(self, command: str, workspace: Workspace, seconds: float | None, stop: threading.Event | None) -> None:
        self._command = command
        self._workspace = workspace
        self._seconds = seconds or BUILD_SECONDS
        self._stop = stop
        if any("import org.junit.Test;" in text for text in workspace.originals.values()):
            self.framework = "JUnit 4"

    def run(self, changes: Mapping[str, str]) -> Run:
        with scratch_folder(cache_folder("agents")) as scratch:
            copy = scratch / "project"
            ignored = shutil.ignore_patterns(*_NOT_COPIED)
            shutil.copytree(self._workspace.root, copy, symlinks=True, ignore=ignored)
            for name, text in changes.items():
                write_file(copy, name, self._workspace.as_saved(name, text))
            command, env = through_shell(self._command)
            finished = run_process(command, timeout_seconds=self._seconds, cwd=copy, env=env, stop=self._stop)
            tests = _reported(copy)
            output = finished.output.replace(f"{copy.as_posix()}/", "").strip()
        if finished.timed_out:
            return Run(problem=f"The tests did not end within {self._seconds:g} s.")
        if finished.status in _COMMAND_NOT_FOUND:
            raise AutotestError("bad-test-command", f"The test command did not start: {output[-300:]}", "Correct it.")
        if finished.status == 0:
            counts = _PASSES.findall(output)
            return Run(tests, unnamed_passes=int("".join(counts[-1])) if counts and not tests else 0)
        is_explained = any(test.failure is not None for test in tests)
        problem = "" if is_explained else f"The command ended with status {finished.status}:\n{output[-SHOWN_OUTPUT:]}"
        return Run(tests, tuple(dict.fromkeys(_COMPILE_ERROR.findall(output))), problem)


def _reported(folder: Path) -> tuple[Ran, ...]:
    tests: list[Ran] = []
    for report in sorted(folder.rglob(REPORTS)):
        with suppress(BadXml):  # its tests then count as not run
            tests += ran(read_cases(report, "."))
    return tuple(tests)
