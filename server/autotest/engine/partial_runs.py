"""Runs those tests of a class that compile, so that one broken name does not hide how the others fare."""

import dataclasses
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from autotest.engine.worker_tests import WorkerTestRun
from autotest.jvm.workbench import CompileError, TestResult
from autotest.render.merge.class_outline import read_outline
from autotest.render.merge.members import MemberKind

RunFiles = Callable[[Mapping[str, str]], WorkerTestRun]
WHOLE_CLASS = ""  # in place of a test's name, where a problem is the class's

_MOST_COMPILATIONS = 8  # each takes out one more layer: an import, the factory that needs it, the test that calls that
_IMPORT = re.compile(r"^\s*import\s(?:[^;]*;|(?!static\b)[\w.`* ]+)")


@dataclass(frozen=True, slots=True)
class PartialRun:
    """How each test of one class fared."""

    run: WorkerTestRun  # of what compiled
    errors: tuple[CompileError, ...] = ()  # of the files as they were given
    uncompilable: dict[str, str] = field(default_factory=dict)  # the compiler's message, by test
    broken_helpers: frozenset[str] = frozenset()  # of any of the files

    @property
    def failures(self) -> dict[str, TestResult]:
        """The first failure of each test; a parameterized one runs several times."""
        return {result.method: result for result in reversed(self.run.results) if not result.passed}

    @property
    def problems(self) -> dict[str, str]:
        """The tests that do not compile or pass, each with why."""
        return {name: result.message for name, result in self.failures.items()} | self.uncompilable

    @property
    def passed(self) -> set[str]:
        return {result.method for result in self.run.results} - self.failures.keys()


def run_what_compiles(
    run_files: RunFiles, files: Mapping[str, str], file: str, only: Collection[str] | None = None
) -> PartialRun:
    """Runs the tests of `file`, or `only` some. `files` has its support classes too."""
    texts = dict(files)
    if only is not None:
        texts[file] = with_only_tests(texts[file], only)
    tests = _test_names(texts[file])
    run = run_files(texts)
    first_errors = run.compile_errors
    if not first_errors:
        return PartialRun(run)
    own_errors = _errors_by_test(texts[file], [error for error in first_errors if error.file == file])
    for _ in range(_MOST_COMPILATIONS):
        rest = {name: _without(text, run.compile_errors, name) for name, text in texts.items()}
        if not run.compile_errors or rest == texts:
            break
        texts = rest
        run = run_files(texts)
    lost = tests if run.compile_errors else tests - _test_names(texts[file])
    messages = {name: own_errors.get(name, first_errors[0].message) for name in sorted(lost) or [WHOLE_CLASS]}
    helpers = frozenset(name for each in files for name in _helper_names(files[each]) - _helper_names(texts[each]))
    return PartialRun(run, first_errors, {name: " ".join(text.split()) for name, text in messages.items()}, helpers)


def with_only_tests(text: str, names: Collection[str]) -> str:
    """The class without its other tests, whoever wrote them. It is for running, and never for the user's file."""
    outline = read_outline(text)
    members = tuple(member for member in outline.members if not member.is_test or member.name in names)
    return dataclasses.replace(outline, members=members).text


def _test_names(text: str) -> set[str]:
    return {member.name for member in read_outline(text).members if member.is_test}


def _helper_names(text: str) -> set[str]:
    return {member.name for member in read_outline(text).members if not member.is_test}


def _errors_by_test(text: str, errors: list[CompileError]) -> dict[str, str]:
    placed = list(read_outline(text).with_lines())
    return {
        member.name: error.message
        for error in reversed(errors)
        for member, first_line, last_line in placed
        if first_line <= error.line <= last_line
    }


def _without(text: str, errors: Collection[CompileError], file: str) -> str:
    """Takes out the imports and members that have errors."""
    lines = {error.line for error in errors if error.file == file}
    if not lines:
        return text
    text = "\n".join(_IMPORT.sub("", each) if n in lines else each for n, each in enumerate(text.split("\n"), 1))
    outline = read_outline(text)
    faulty = {
        id(member)
        for member, first_line, last_line in outline.with_lines()
        if member.kind is not MemberKind.HEADER and any(first_line <= line <= last_line for line in lines)
    }
    return dataclasses.replace(outline, members=tuple(each for each in outline.members if id(each) not in faulty)).text
