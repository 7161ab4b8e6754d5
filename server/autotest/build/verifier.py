"""What a test run is asked to do, and the steps of one that are the same for every build tool."""

import abc
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from autotest.build.errors import CompileError
from autotest.build.existing_tests import has_test_annotation
from autotest.build.guard import TestRunGuard
from autotest.build.junit_xml import TestCase
from autotest.build.private_copy import PrivateCopy
from autotest.build.verification import Rejection, Verification
from autotest.graph.languages import is_source_file, without_source_suffix
from autotest.model.layout import Problem

# javac stops at the first stage with errors, so each attempt may find more broken tests in the project. After this
# many attempts, all of the project's tests are left out.
_ATTEMPTS_WITH_PROJECT_TESTS = 3
_MAX_COMPLAINT_LINES = 5


@dataclass(slots=True)
class ProjectFaults:
    """What is wrong with the project itself. It is remembered, so that each fault costs only one extra run."""

    failing_checks: dict[str, str] = field(default_factory=dict)  # each plugin's complaint
    broken_tests: list[CompileError] = field(default_factory=list)
    hidden_files: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True, kw_only=True)
class RunRequest:
    """Which tests to run, and how."""

    modules: Sequence[str]
    test_folders: Mapping[str, Sequence[str]]  # of those modules and the siblings that they depend on
    files: Mapping[str, bytes | None]  # ours, in the copy for this run only; None hides a file
    runs_all_tests: bool  # otherwise only the test classes among `files`
    agent_option: str  # empty without coverage
    guard: TestRunGuard | None  # None where the project's own tests run, which may need what it stops
    output_folder: Path


class Verifier(abc.ABC):
    """Carries out one `RunRequest`, and again without whatever kept the tests from running.

    It adds to `faults` what it finds wrong with the project.
    """

    _runner_name: ClassVar[str]
    _test_command: ClassVar[str]  # the user's own

    def __init__(self, copy: PrivateCopy, faults: ProjectFaults, request: RunRequest) -> None:
        self._copy = copy
        self._faults = faults
        self._request = request
        self._built_modules = list(request.test_folders)
        self._our_errors: list[CompileError] = []
        self._rejections: list[Rejection] = []
        self._logs: list[str] = []  # one for each attempt

    @abc.abstractmethod
    def run(self) -> Verification: ...

    def _sources(self) -> dict[str, bytes | None]:
        """Returns the files that the next attempt has in place of the copy's."""
        files: dict[str, bytes | None] = dict.fromkeys(self._faults.hidden_files)
        files.update(self._request.files)
        files.update(dict.fromkeys(error.file for error in self._our_errors))
        return files

    def _failed_checks(self) -> set[str]:
        return {*self._faults.failing_checks, *(rejection.plugin for rejection in self._rejections)}

    def _note_complaints(self, plugin: str, output: str, summarize: Callable[[str], str]) -> None:
        """Notes which of our files a failed check names in its output, or else that it fails on the project."""
        output = output.replace("\\", "/").replace(f"{self._copy.root.as_posix()}/", "")
        rejections = []
        for file, content in self._request.files.items():
            complaint = None if content is None else _complaint_about(file, output)
            if complaint is not None:
                rejections.append(Rejection(file, plugin, complaint))
        self._rejections += rejections
        if not rejections:
            self._faults.failing_checks[plugin] = summarize(output)

    def _note_compile_errors(self, reported: Iterable[CompileError]) -> bool:
        """Returns whether there are errors in test files that have not been left out yet."""
        left_out = self._faults.hidden_files | {error.file for error in self._our_errors}
        errors = [error for error in reported if error.file not in left_out]
        test_folders = self._test_folder_prefixes(self._built_modules)
        ours = [error for error in errors if error.file in self._request.files]
        theirs = [error for error in errors if error not in ours and error.file.startswith(test_folders)]
        self._our_errors += ours
        self._faults.broken_tests += theirs
        self._faults.hidden_files |= {error.file for error in theirs}
        if theirs and len(self._logs) >= _ATTEMPTS_WITH_PROJECT_TESTS:
            sources = filter(is_source_file, self._copy.digests)
            self._faults.hidden_files |= {name for name in sources if name.startswith(test_folders)}
        return bool(ours or theirs)

    def _our_test_classes(self, modules: Sequence[str] = ()) -> list[str]:
        """Returns the qualified names of the given test classes, without those that did not compile."""
        failed = {error.file for error in self._our_errors}
        classes = set()
        for folder in self._test_folder_prefixes(modules or self._request.modules):
            for file, content in self._request.files.items():
                if file.startswith(folder) and file not in failed and has_test_annotation(content):
                    classes.add(without_source_suffix(file.removeprefix(folder)).replace("/", "."))
        return sorted(classes)

    def _test_folder_prefixes(self, modules: Iterable[str]) -> tuple[str, ...]:
        return tuple(f"{folder}/" for module in modules for folder in self._request.test_folders[module])

    def _result(self, cases: Sequence[TestCase], crash: str | None, obstacles: Iterable[Problem]) -> Verification:
        reported = {case.top_level_class for case in cases}
        not_run = [name for name in self._our_test_classes() if name not in reported]
        hits = self._request.guard.hits() if self._request.guard else ()
        return Verification(
            cases=tuple(cases),
            compile_errors=tuple(self._our_errors),
            broken_tests=tuple(self._faults.broken_tests),
            rejections=tuple(self._rejections),
            not_run=tuple(not_run),
            crash=crash,
            warnings=(*self._warnings(crash, not_run), *map(str, obstacles), *dict.fromkeys(map(str, hits))),
            guard_hits=hits,
            log="\n".join(self._logs),
        )

    def _warnings(self, crash: str | None, not_run: Sequence[str]) -> list[str]:
        warnings = [crash] if crash else []
        warnings += [f"{self._runner_name} ran no test of {name}." for name in not_run]
        for rejection in self._rejections:
            warnings.append(f"The project's {rejection.plugin} rejects {rejection.file}: {rejection.message}")
        for plugin, complaint in self._faults.failing_checks.items():
            warnings.append(f"The project's {plugin} fails, though not on our tests, and was skipped: {complaint}")
        if broken := self._faults.broken_tests:
            warnings.append(
                f"{len({error.file for error in broken})} of the project's test files do not compile and were left "
                f"out; '{self._test_command}' fails until they are corrected. "
                f"The first error: {broken[0]}"
            )
        return warnings


def kept_test_classes(output_folder: Path, module: str) -> Path:
    """Returns the folder in which a run keeps a module's compiled tests, for PIT."""
    return output_folder / "test-classes" / re.sub(r"\W", lambda character: f"-{ord(character[0]):x}", module)


def _complaint_about(file: str, plugin_output: str) -> str | None:
    """Returns what a check said about the file. Plugins print paths in many forms, so only the end is looked for."""
    path_end = "/".join(file.split("/")[-3:])
    lines = [re.sub(r"^\[\w+]\s*", "", line) for line in plugin_output.splitlines() if path_end in line]
    if not lines:
        return None
    if all(map(is_source_file, lines)):  # a formatter only lists the files
        return "it is not formatted as the plugin wants"
    return "\n".join(lines[:_MAX_COMPLAINT_LINES])
