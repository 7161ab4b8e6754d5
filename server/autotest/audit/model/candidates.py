"""A model's test methods, on trial in a copy of the generated class. A test stays only if it earns its place."""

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

REPEATS = 2  # after the run that measures a test
SHOWN_ERRORS = 8


class ProposalRefused(Exception):
    """The model may repair this."""


class Candidate:
    def __init__(
        self, session: ModuleSession, graph: ProjectGraph, endpoint: Endpoint, files: Mapping[str, str], base_file: str
    ) -> None:
        path = PurePosixPath(base_file)
        self.class_name = TestNaming(endpoint.controller).model_simple_name(endpoint.method)
        self.file = str(path.with_stem(self.class_name))
        self.base_file = base_file
        self.proposed = 0
        self.covered: frozenset[Line] = frozenset()
        self._session = session
        self._endpoint = endpoint
        self._newline = newline_of(files[base_file])
        self._base = files[base_file].replace("\r\n", "\n")
        self._support = {name: text for name, text in files.items() if not names_of_tests(text)}
        self._own_types = {name for file in graph.index.files.values() for name in file.summary.classes.split()}
        self.skeleton = skeleton_of(self._base, self.class_name)

    def lines_of_base(self) -> frozenset[Line]:
        return frozenset(self._session.run_tests({**self._support, self.base_file: self._base}).covered_lines)

    def nearest_test(self, context: EndpointContext) -> str:
        """Of this endpoint's tests, the one that shares most words with the methods that have gaps."""
        words = set(_words(" ".join(section.body for section in context.path() if GAP_MARK in section.body)))
        names = [name for name in names_of_tests(self._base) if name.startswith(self._endpoint.method)]
        tests = [source_of_test(self._base, name) for name in names]
        return max(tests, key=lambda test: len(words.intersection(_words(test))), default="")

    def checked(self, reply: str) -> str:
        """The class with the reply's tests in it. Nothing has been compiled or run."""
        code = next((block for block in java_blocks(reply) if names_of_tests(block)), None)
        if code is None:
            raise ProposalRefused("Your reply holds no ```java block with a test method.")
        self.proposed = len(names_of_tests(code))
        if parse(code).has_error:
            raise ProposalRefused("Your code has a syntax error.")
        source = with_methods_of(self.skeleton, code.replace("\r\n", "\n"))
        idle = assertionless_tests(source)
        names = [name for name in names_of_tests(source) if name not in idle]
        if not names:
            raise ProposalRefused("Your tests assert nothing.")
        source = keeping_tests(source, names[:MAX_TESTS])
        violations = check_java(source, self._own_types, before=self.skeleton)
        faults = [f"{each.kind}: {each.name}" for each in violations]
        if MASK in source:
            faults.append(MASK)
        if faults:
            raise ProposalRefused("\n".join(["This is not allowed:", *faults[:SHOWN_ERRORS]]))
        return source

    def proven(self, source: str, gaps: set[Line]) -> tuple[str, int]:
        """The class with the tests that run a gap and pass every time, and their number."""
        lines_of: dict[str, set[Line]] = {}
        for name in names_of_tests(source):
            run = self._run(keeping_tests(source, [name]))
            if name in _passed(run) and gaps.intersection(run.covered_lines).difference(*lines_of.values()):
                together = {*lines_of, name}
                if all(together <= _passed(self._run(keeping_tests(source, together))) for _ in range(REPEATS)):
                    lines_of[name] = set(run.covered_lines)
        self.covered = frozenset(line for lines in lines_of.values() for line in lines)
        return (keeping_tests(source, lines_of).replace("\n", self._newline) if lines_of else ""), len(lines_of)

    def _run(self, source: str) -> WorkerTestRun:
        run = self._session.run_tests({**self._support, self.file: source})
        if run.compile_errors:
            lines = source.split("\n")
            errors = [
                f"{error.message}\n  in: {''.join(lines[error.line - 1 : error.line]).strip()}"
                for error in run.compile_errors[:SHOWN_ERRORS]
            ]
            raise ProposalRefused("\n".join(["It does not compile:", *errors]))
        return run


def candidate_for(
    session: ModuleSession, graph: ProjectGraph, endpoint: Endpoint, files: Mapping[str, str]
) -> Candidate | None:
    """None where the controller has no generated class, or the model's class exists: that one is the user's now."""
    naming = TestNaming(endpoint.controller)
    base_file = next((file for file in files if naming.is_main_file(file)), "")
    candidate = Candidate(session, graph, endpoint, files, base_file) if base_file else None
    return None if not candidate or candidate.file in files or (graph.root / candidate.file).exists() else candidate


def _passed(run: WorkerTestRun) -> set[str]:
    failed = {result.method for result in run.results if not result.passed}
    return set() if "" in failed else {result.method for result in run.results} - failed


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text)
