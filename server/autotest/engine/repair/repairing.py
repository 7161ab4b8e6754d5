"""Repairs one test class with its support classes, and keeps the version in which the fewest tests fail."""

import contextlib
import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from autotest.engine.partial_runs import PartialRun, run_what_compiles
from autotest.engine.repair.call_repair import CallRepair
from autotest.engine.repair.java_names import Guesses
from autotest.engine.repair.kotlin_members import as_kotlin_calls
from autotest.engine.repair.member_names import with_todays_members
from autotest.engine.repair.mock_fields import with_todays_fields
from autotest.engine.repair.moved_class import as_class, controller_in, former_file_in
from autotest.engine.repair.type_names import with_todays_types
from autotest.engine.test_files import TestFiles
from autotest.graph.languages import is_kotlin
from autotest.graph.project import ProjectGraph
from autotest.jvm import kotlin
from autotest.jvm.classes import ClassInfo, InstructionKind, Method
from autotest.model.endpoint import Endpoint
from autotest.render.merge.merging import ListedTest, test_methods
from autotest.search.core.handler import NotMapped, read_handler

_MOST_LAYERS = 4  # javac misses a class's members only once it has found the class
_MOST_SECOND_GUESSES = 6


@dataclass(frozen=True, slots=True)
class Repair:
    """Without `files`, nothing needed repair or nothing could be repaired."""

    files: dict[str, str] = field(default_factory=dict)  # the test class and its support classes
    moved: dict[str, str] = field(default_factory=dict)  # for a file, the one that it replaces
    doubts: dict[str, str] = field(default_factory=dict)  # by test, why a changed call was not followed


@dataclass(frozen=True, slots=True)
class _Attempt:
    files: dict[str, str]
    outcome: PartialRun
    doubts: dict[str, str]
    guesses: Guesses


class ClassRepair:
    """The repair of the class that holds, or held, the tests of one controller's `endpoints`."""

    def __init__(
        self,
        files: TestFiles,
        graph: ProjectGraph,
        endpoints: Sequence[Endpoint],
        owner_of: Callable[[ListedTest], Endpoint | None],
    ) -> None:
        self._files = files
        self._graph = graph
        self._endpoints = endpoints
        self._owner_of = owner_of
        self._context = files.target.context
        self._catalog = self._context.catalog
        self._mocks = self._context.mocks | self._context.spies
        self._calls_by_endpoint = functools.cache(self._read_calls)

    @functools.cached_property
    def former_file(self) -> str | None:
        """Where the tests are, if the controller has been renamed or moved since they were written."""
        files = self._files
        if files.read_file(files.file) is not None:
            return None
        return former_file_in(files.target.live.build, self._graph, files.file, self._endpoints, files.read_file)

    def run(self) -> Repair:
        files, former = self._files, self.former_file
        if former:
            files = files.reading({files.file: as_class(files.read_file(former) or "", files.class_name)})
        elif not files.read_file(files.file):
            return Repair()
        unrepaired = files.in_todays_context()
        theirs = {file: text for file in unrepaired if (text := files.read_file(file))}
        start = files.reading(with_todays_fields(self._catalog, theirs, self._mocks)).in_todays_context()
        best = self._best_attempt(start)
        if best.files == unrepaired and not former:
            return Repair(doubts=best.doubts)
        return Repair(best.files, {files.file: former} if former else {}, best.doubts)

    def _best_attempt(self, start: dict[str, str]) -> _Attempt:
        best = self._attempt(start, Guesses())
        others = [(subject, rank) for subject, count in best.guesses.counts.items() for rank in range(1, count)]
        for subject, rank in sorted(others, key=lambda other: other[1])[:_MOST_SECOND_GUESSES]:
            if not best.outcome.problems:
                break
            attempt = self._attempt(start, Guesses(best.guesses.ranks | {subject: rank}))
            best = min(best, attempt, key=lambda each: (len(each.outcome.uncompilable), len(each.outcome.problems)))
        return best

    def _attempt(self, texts: dict[str, str], guesses: Guesses) -> _Attempt:
        known = {controller_in(self.former_file): self._endpoints[0].controller} if self.former_file else {}
        for _ in range(_MOST_LAYERS):
            errors = self._files.compile(texts)
            renamed = with_todays_types(self._catalog, texts, errors, known, guesses)
            if renamed == texts:
                renamed = with_todays_members(self._catalog, texts, errors, self._mocks, guesses)
            if renamed == texts:
                break
            texts = renamed

        file = self._files.file
        owners = {test.name: self._owner_of(test) for test in test_methods(texts[file])}

        def calls_of(member: str, mock: str) -> list[Method]:
            endpoints = [owner] if (owner := owners.get(member)) else self._endpoints
            return [method for endpoint in endpoints for method in self._calls_by_endpoint(endpoint, mock)]

        mocks = {name: info for name in self._mocks if (info := self._class_of(name))}
        calls = CallRepair(self._catalog, mocks, calls_of, self._run, dict(texts), file, self._run(texts, None))
        calls.repair()
        return _Attempt(calls.files, calls.outcome, calls.doubts, guesses)

    def _run(self, texts: Mapping[str, str], only: Collection[str] | None) -> PartialRun:
        return run_what_compiles(self._files.run, texts, self._files.file, only)

    def _read_calls(self, endpoint: Endpoint, mock: str) -> list[Method]:
        """The mock's methods that a request of the endpoint can call, in its handler or on the way there."""
        context, info = self._context, self._class_of(mock)
        reaches = [context.web_reach, context.security_reach]
        with contextlib.suppress(NotMapped):
            reaches.append(read_handler(context, endpoint).reach)
        calls = (
            each for reach in reaches for each in reach.instructions(InstructionKind.CALL, InstructionKind.STATIC_CALL)
        )
        if info is None:
            return []
        names = {call.name for call in calls if call.owner in info.supertypes and call.owner != "java.lang.Object"}
        names |= set(map(kotlin.source_name, names)) if is_kotlin(self._files.file) else set()
        return [method for method in info.methods if method.name in names]

    def _class_of(self, mock: str) -> ClassInfo | None:
        info = self._catalog.find(self._mocks[mock].name)
        return as_kotlin_calls(info) if info and is_kotlin(self._files.file) else info
