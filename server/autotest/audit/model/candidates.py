"""Checks and runs the test methods that a model wrote, in a copy of the controller's generated class."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from autotest.engine.session import ModuleSession, WorkerTestRun
from autotest.graph.project import ProjectGraph
from autotest.llm.context import GAP_MARK, EndpointContext, Line
from autotest.llm.java_tree import parse
from autotest.llm.junit_source import (
    assertionless_tests,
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
        self.covered: frozenset[Line] = frozenset()  # by the tests that were kept
        self._session = session
        self._endpoint = endpoint
        self._newline = newline_of(files[base_file])
        self._base = files[base_file].replace("\r\n", "\n")
        self._support = {name: text for name, text in files.items() if not names_of_tests(text)}
        self._own_types = {name for file in graph.index.files.values() for name in file.summary.classes.split()}
        self.skeleton = skeleton_of(self._base, self.class_name)

    def lines_of_base(self) -> frozenset[Line]:
        """Runs the controller's generated tests, and gives the lines that they cover."""
        return frozenset(self._session.run_tests({**self._support, self.base_file: self._base}).covered_lines)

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

    def proven(self, source: str, gaps: set[Line]) -> tuple[str, int]:
        """Gives the class with only the tests that cover a further gap and pass every time, and their number."""
        kept: set[str] = set()
        covered: set[Line] = set()
        for name in names_of_tests(source):
            run = self._run(keeping_tests(source, [name]))
            closes_a_gap = bool(gaps.intersection(run.covered_lines) - covered)
            if name in _passed(run) and closes_a_gap and self._pass_repeatedly(source, {*kept, name}):
                kept.add(name)
                covered.update(run.covered_lines)
        self.covered = frozenset(covered)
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
    """Gives None if the controller has no generated class, or if the model's class exists and so is the user's."""
    naming = TestNaming(endpoint.controller)
    base_file = next((file for file in files if naming.is_main_file(file)), "")
    if not base_file:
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
