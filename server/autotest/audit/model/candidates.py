"""Checks and runs the test methods that a model wrote, in a copy of the controller's generated class."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from autotest.audit.model.covered import Covered
from autotest.engine.session import ModuleSession, WorkerTestRun
from autotest.graph.languages import is_kotlin
from autotest.graph.project import ProjectGraph
from autotest.llm.context import GAP_MARK, EndpointContext, Line
from autotest.llm.java_tree import parse
from autotest.llm.junit_source import (
    assertionless_tests,
    helpers_used,
    keeping_tests,
    names_of_tests,
    skeleton_of,
    source_of_test,
    with_methods_of,
)
from autotest.llm.prompts import MAX_TESTS
from autotest.llm.replies import java_blocks
from autotest.llm.safety import check_java
from autotest.model.endpoint import Endpoint
from autotest.model.test_naming import TestNaming
from autotest.render.source_style import newline_of
from autotest.system.redaction import MASK

_REPEAT_RUNS = 2  # further runs that a test must pass, so that one which passes only once is not kept
_MAX_SHOWN_ERRORS = 8  # in a request for a repair
_LONGEST_FAILURE = 200  # characters, in the log


class ProposalRefused(Exception):
    """The model's code was not accepted. The message goes back to the model, which may repair it."""


class CandidateClass:
    """The class for one endpoint's model-written tests. It has the context of the generated class in `base_file`."""

    def __init__(
        self, session: ModuleSession, graph: ProjectGraph, endpoint: Endpoint, files: Mapping[str, str], base_file: str
    ) -> None:
        path = PurePosixPath(base_file)
        self.class_name = TestNaming(endpoint.controller).model_simple_name(endpoint.method)
        self.file = str(path.with_stem(self.class_name))
        self.base_file = base_file
        self.proposed = 0  # the number of tests in the last reply
        self.dropped: dict[str, str] = {}  # why, by the name of each test that ran and was not kept
        self._session = session
        self._endpoint = endpoint
        self._newline = newline_of(files[base_file])
        self._base = files[base_file].replace("\r\n", "\n")
        self._support = {name: text for name, text in files.items() if not names_of_tests(text)}
        self._own_types = {name for file in graph.index.files.values() for name in file.summary.classes.split()}
        self.skeleton = skeleton_of(self._base, self.class_name)

    def run_base(self) -> WorkerTestRun:
        """Runs the controller's generated tests."""
        return self._session.run_tests({**self._support, self.base_file: self._base})

    def factories(self) -> str:
        """The shared methods that make the values which the controller's tests use."""
        return "\n\n".join(filter(None, (helpers_used(text, self._base) for text in self._support.values())))

    def nearest_test(self, context: EndpointContext) -> str:
        """Picks an example for the model: the endpoint's test that shares most words with the methods with gaps."""
        words = set(_words(" ".join(section.body for section in context.path() if GAP_MARK in section.body)))
        names = [name for name in names_of_tests(self._base) if name.startswith(self._endpoint.method)]
        tests = [source_of_test(self._base, name) for name in names]
        return max(tests, key=lambda test: len(words.intersection(_words(test))), default="")

    def checked(self, reply: str) -> str:
        """Gives the class with the reply's tests in it, after the checks that need no compiler."""
        code = next((block for block in java_blocks(reply) if names_of_tests(block)), None)
        if code is None:
            raise ProposalRefused("Your reply holds no ```java block with a test method.")
        self.proposed = len(names_of_tests(code))
        if parse(code).has_error:
            raise ProposalRefused("Your code has a syntax error.")
        source = with_methods_of(self.skeleton, code.replace("\r\n", "\n"))
        without_assertion = assertionless_tests(source)
        names = [name for name in names_of_tests(source) if name not in without_assertion]
        if not names:
            raise ProposalRefused("Your tests assert nothing.")
        source = keeping_tests(source, names[:MAX_TESTS])
        violations = check_java(source, self._own_types, before=self.skeleton)
        faults = [f"{each.kind}: {each.name}" for each in violations]
        if MASK in source:
            faults.append(MASK)
        if faults:
            raise ProposalRefused("\n".join(["This is not allowed:", *faults[:_MAX_SHOWN_ERRORS]]))
        return source

    def proven(self, source: str, gaps: set[Line], covered: Covered) -> tuple[str, int]:
        """Gives the class with only the tests that close a further gap and pass every time, and their number.

        `covered` takes in what they cover, and `dropped` says why each of the others is left out.
        """
        kept: set[str] = set()
        self.dropped = {}
        runs = {name: self._run(keeping_tests(source, [name])) for name in names_of_tests(source)}
        for name, run in runs.items():
            if name not in _passed(run):
                failure = next((result.message for result in run.results if not result.passed), "it did not run")
                self.dropped[name] = f"it fails: {' '.join(failure.split())[:_LONGEST_FAILURE]}"
            elif not covered.gains_from(run, gaps):
                self.dropped[name] = "it covers no line or branch that is missing"
            elif not self._pass_repeatedly(source, {*kept, name}):
                self.dropped[name] = "it does not pass every time"
            else:
                kept.add(name)
                covered.add(run)
        if not kept:
            return "", 0
        return keeping_tests(source, kept).replace("\n", self._newline), len(kept)

    def _pass_repeatedly(self, source: str, names: set[str]) -> bool:
        return all(names <= _passed(self._run(keeping_tests(source, names))) for _ in range(_REPEAT_RUNS))

    def _run(self, source: str) -> WorkerTestRun:
        run = self._session.run_tests({**self._support, self.file: source})
        if run.compile_errors:
            lines = source.split("\n")
            errors = []
            for error in run.compile_errors[:_MAX_SHOWN_ERRORS]:
                code = "".join(lines[error.line - 1 : error.line]).strip()  # empty if the error names no line of ours
                errors.append(f"{error.message}\n  in: {code}")
            raise ProposalRefused("\n".join(["It does not compile:", *errors]))
        return run


def candidate_for(
    session: ModuleSession, graph: ProjectGraph, endpoint: Endpoint, files: Mapping[str, str]
) -> CandidateClass | None:
    """Gives None if the controller has no Java class of ours, or if the model's class exists and so is the user's.

    A model writes no Kotlin, because only Java is checked for safety before it runs.
    """
    naming = TestNaming(endpoint.controller)
    base_file = next((file for file in files if naming.is_main_file(file)), "")
    if not base_file or is_kotlin(base_file):
        return None
    candidate = CandidateClass(session, graph, endpoint, files, base_file)
    if candidate.file in files or (graph.root / candidate.file).exists():
        return None
    return candidate


def _passed(run: WorkerTestRun) -> set[str]:
    failed = {result.method for result in run.results if not result.passed}
    if "" in failed:  # the class failed as a whole
        return set()
    return {result.method for result in run.results} - failed


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text)
