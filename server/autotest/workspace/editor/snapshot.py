"""A project at one moment: its graph, the editor's buffers and the history of runs. Any thread may read it."""

import hashlib
import weakref
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from autotest.graph.endpoints.own_tests import TestRequest
from autotest.graph.index.sources import SourceFile
from autotest.graph.languages import is_source_file, source_files_in
from autotest.graph.project import ProjectGraph
from autotest.java.text import decode
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.layout import is_inside
from autotest.model.results import ChangedBehaviour, Finding
from autotest.model.test_naming import TestNaming, is_generated_test
from autotest.workspace.editor.disk_state import ModuleOnDisk, stamp_of, with_dependencies
from autotest.workspace.editor.generated_tests import (
    GeneratedTest,
    id_of,
    is_generated_file,
    possible_test_files,
    read_tests,
)
from autotest.workspace.editor.history import RunHistory, endpoint_key
from autotest.workspace.editor.line_map import Fingerprint, LineMap, checksum, fingerprint

_UNKNOWN_VERSION = -1  # of a text that we have sent, and that the editor has not numbered yet
_FINGERPRINTS: weakref.WeakKeyDictionary[SourceFile, Fingerprint] = weakref.WeakKeyDictionary()

TestState = Literal["passed", "failed", "notRun"]


@dataclass(frozen=True, slots=True)
class Buffer:
    """The text of a file that is open in the editor."""

    uri: str  # as the editor spells it
    version: int
    text: str


@dataclass(frozen=True, slots=True)
class ParsedTests:
    """The tests of a file, and the version of the file that they were read from."""

    version: Buffer | str  # the buffer, or the `stamp_of` the saved file
    tests: tuple[GeneratedTest, ...]


@dataclass(frozen=True, slots=True)
class PlacedFinding:
    """A finding at its line in the current text."""

    finding: Finding
    line: int
    is_stale: bool  # the method around it has changed since it was found


class LineRange(NamedTuple):
    """Consecutive lines, both ends included."""

    first: int
    last: int


@dataclass(frozen=True, eq=False, kw_only=True)
class ProjectSnapshot:
    """Answers questions about a project as it was. Files are named relative to the root, and lines count from 1."""

    graph: ProjectGraph
    folder: Path  # the root as the editor spells it, perhaps through a symbolic link
    buffers: Mapping[str, Buffer]
    history: RunHistory
    accepted: Mapping[str, str]  # by key, the findings that the user has accepted
    position_encoding: str  # the unit in which the editor counts columns
    parsed_tests: dict[str, ParsedTests]  # a cache by file, which all of a project's snapshots share
    checksums: dict[str, tuple[Buffer | str, int]]  # another, of the generated files' texts
    disk: Mapping[str, ModuleOnDisk]  # by module
    obstacles: Mapping[str, str]  # by module, why the last run of its tests could not be finished
    _bases: dict[str, str] = field(default_factory=dict, init=False)  # by module, and by test file
    _texts: dict[str, str] = field(default_factory=dict, init=False)
    _line_maps: dict[tuple[str, int], LineMap] = field(default_factory=dict, init=False)

    @cached_property
    def buffer_texts(self) -> dict[str, str]:
        return {file: buffer.text for file, buffer in self.buffers.items()}

    @cached_property
    def unsaved(self) -> dict[str, str]:
        """The buffers that differ from their files. Line endings do not count, since editors make them uniform."""
        return {
            file: text
            for file, text in self.buffer_texts.items()
            if text.splitlines() != self._saved_text(file).splitlines()
        }

    def require_saved(self, matters: Callable[[str], bool], reader: str) -> None:
        """Raises if a file that `matters` is unsaved. `reader` names, for the message, the work that needs it."""
        names = [file.rpartition("/")[2] for file in self.unsaved if matters(file)]
        if names:
            raise AutotestError("unsaved", f"{reader} works on the saved files.", f"Save {', '.join(names)} first.")

    def with_texts(self, test_files: Mapping[str, str]) -> "ProjectSnapshot":
        """Gives the snapshot as it will be once the editor has reported an edit that we sent."""
        buffers = {file: Buffer(self.uri(file), _UNKNOWN_VERSION, text) for file, text in test_files.items()}
        return replace(self, buffers={**self.buffers, **buffers})

    def uri(self, file: str) -> str:
        return self.buffers[file].uri if file in self.buffers else (self.folder / file).as_uri()

    def text(self, file: str) -> str:
        """Gives a file's text as the user sees it, which is empty for a file that is not there."""
        if file in self.buffers:
            return self.buffers[file].text
        if file not in self._texts:
            self._texts[file] = self.graph.source_of(file) or self._saved_text(file)
        return self._texts[file]

    def fingerprint(self, file: str) -> Fingerprint:
        if not is_source_file(file):
            return next(filter(None, (each.resource_fingerprints.get(file) for each in self.disk.values())), ())
        indexed = self.graph.index.files.get(file)
        if indexed is None or file in self.buffers:
            return fingerprint(self.text(file))
        if indexed not in _FINGERPRINTS:  # each run asks for those of a whole module
            _FINGERPRINTS[indexed] = fingerprint(self.text(file))
        return _FINGERPRINTS[indexed]

    def line_map(self, file: str, earlier: Fingerprint) -> LineMap:
        """Maps the lines of an earlier version of a file to its current text."""
        key = (file, hash(earlier))
        if key not in self._line_maps:
            self._line_maps[key] = LineMap(earlier, self.fingerprint(file))
        return self._line_maps[key]

    def methods(self, file: str) -> list[LineRange]:
        ranges = []
        for declared in self.graph.index.classes_in(file).values():
            ranges += [LineRange(method.span.line, method.span.end_line) for method in declared.declaration.methods]
        return ranges

    def has_method_changed(self, file: str, line: int, since: Fingerprint) -> bool:
        """Whether the innermost method around a line of the current text has changed, or else the line itself."""
        around = [method for method in self.methods(file) if method.first <= line <= method.last]
        innermost = max(around, default=LineRange(line, line))
        return self.line_map(file, since).has_changes(innermost.first, innermost.last)

    def findings_in(self, file: str) -> Iterator[PlacedFinding]:
        """Gives each open finding in the file. One whose line was deleted moves up to the code before it."""
        for key, recorded in self.history.findings.items():
            if recorded.finding.file != file or key in self.accepted:
                continue
            line = self.line_map(file, recorded.fingerprint).nearest_line(recorded.finding.line)
            if not line:
                continue
            has_changed = self.has_method_changed(file, line, recorded.fingerprint)
            if not recorded.is_fixed or (recorded.is_fixed_in_place and not has_changed):
                yield PlacedFinding(recorded.finding, line, has_changed)

    def failure_of(self, test: GeneratedTest) -> ChangedBehaviour | None:
        """Says how the test failed when it last ran, unless it was edited since, or the code is as when it passed."""
        recorded = self.history.failures.get(test.id)
        applies = recorded and recorded.checksum == test.checksum and not self._has_passed(test)
        return recorded.change if recorded and applies else None

    def state_of_test(self, test: GeneratedTest) -> TestState:
        """A pass counts only for the very code that it was seen on. A failure stays until the test runs again."""
        if self._has_passed(test):
            return "passed"
        return "failed" if self.failure_of(test) else "notRun"

    def basis_of(self, test_file: str) -> str:
        """Gives a digest of all that the results of a test class depend on."""
        if test_file not in self._bases:
            module = self.graph.layout.module_of(test_file)
            self._bases[test_file] = _digest(module and self._basis_of_module(module.name), self._checksum(test_file))
        return self._bases[test_file]

    def state_of(self, module: str) -> str:
        """Gives a digest of all that the results of a module's tests depend on."""
        return _digest([self.basis_of(file) for file in self.test_files(module)])

    def test_files(self, module: str) -> list[str]:
        """Lists the module's generated test classes."""
        return list(filter(is_generated_test, self._generated_names(module)))

    def _has_passed(self, test: GeneratedTest) -> bool:
        return test.id in self.history.passes and self.history.passes[test.id] == self.basis_of(test.file)

    def _basis_of_module(self, module: str) -> str:
        if module not in self._bases:
            support = [self._checksum(file) for file in self._generated_names(module) if not is_generated_test(file)]
            sources = [self._source_digests.get(name) for name in with_dependencies(self.graph.layout, module)]
            resources = self.disk.get(module, ModuleOnDisk()).resource_stamps
            self._bases[module] = _digest(list(filter(None, support)), sources, resources)
        return self._bases[module]

    @cached_property
    def _source_digests(self) -> dict[str, str]:
        by_module: dict[str, list[str]] = {}
        for file in self.graph.index.files.values():
            if file.found.role == "main":
                by_module.setdefault(file.module.name, []).append(file.summary.digest)
        return {module: _digest(sorted(digests)) for module, digests in by_module.items()}

    def _generated_names(self, module: str) -> list[str]:
        folders = self.graph.layout.module(module).test_folders
        opened = [file for file in self.buffers if is_inside(file, *folders) and is_generated_file(file)]
        return sorted({*self.disk.get(module, ModuleOnDisk()).generated_files, *opened})

    def _checksum(self, file: str) -> int:
        buffer = self.buffers.get(file)
        version = buffer or stamp_of(self.graph.root / file)
        known = self.checksums.get(file)
        if known is None or known[0] != version:
            text = buffer.text if buffer else self._saved_text(file)
            known = self.checksums[file] = (version, checksum(text.removeprefix("\ufeff")))
        return known[1]

    def own_tests(self, endpoint: Endpoint) -> list[TestRequest]:
        """Gives one request for each of the project's own test methods that call the endpoint."""
        requests = self.graph.requests_in_tests().get(endpoint, ())
        # Going backwards leaves each method's first request.
        by_method = {(each.file, each.class_name, each.method): each for each in reversed(requests)}
        return list(reversed(by_method.values()))

    def generated_tests(self, endpoint: Endpoint) -> list[GeneratedTest]:
        """Gives the tests that a search wrote for the endpoint, or whose names say that they test it."""
        recorded = self.history.endpoints.get(endpoint_key(endpoint))
        written = recorded.result.tests if recorded else ()
        written_ids = {id_of(test) for test in written}
        classes = possible_test_files(self.graph.layout, endpoint) | {test.file: test.class_name for test in written}
        candidates = [test for file, class_name in classes.items() for test in self.tests_in(file, class_name)]
        tests = [test for test in candidates if test.id in written_ids or test.describes(endpoint)]
        if tests and self._handlers_per_label[endpoint.controller, endpoint.label] > 1:
            return [test for test in tests if test.id in written_ids or test.is_named_after(endpoint)]
        return tests

    def tests_in(self, file: str, class_name: str) -> tuple[GeneratedTest, ...]:
        """Lists the tests of a generated class. A half-typed file keeps the tests that it last had."""
        buffer = self.buffers.get(file)
        version = buffer or stamp_of(self.graph.root / file)
        if not version:
            return ()
        earlier = self.parsed_tests.get(file)
        if earlier and earlier.version == version:
            return earlier.tests
        tests = read_tests(file, class_name, buffer.text if buffer else self._saved_text(file))
        if tests is None:
            tests = earlier.tests if earlier else ()
        self.parsed_tests[file] = ParsedTests(version, tests)
        return tests

    def generated_files(self, module: str) -> dict[str, str]:
        """Gives the texts of the module's generated test classes, and of the support classes that they use."""
        root = self.graph.root
        folders = self.graph.layout.module(module).test_folders
        files = [path.relative_to(root).as_posix() for folder in folders for path in source_files_in(root / folder)]
        files += [file for file in self.buffers if is_inside(file, *folders)]
        texts = {file: self.text(file) for file in sorted(files) if is_generated_file(file)}
        return {file: text for file, text in texts.items() if text.strip()}

    def endpoints_tested_in(self, file: str) -> list[Endpoint]:
        """Gives the endpoints of the controller whose flows or mocked tests are in `file`."""
        controllers = {endpoint.controller for endpoint in self.graph.endpoints}
        owners = {controller for controller in controllers if TestNaming(controller).owns(file)}
        return [
            endpoint
            for endpoint in self.graph.endpoints
            if endpoint.controller in owners and file in possible_test_files(self.graph.layout, endpoint)
        ]

    @cached_property
    def _handlers_per_label(self) -> Counter[tuple[str, str]]:
        """Handlers may share a verb and a path, and differ only in parameters or media types."""
        return Counter((endpoint.controller, endpoint.label) for endpoint in self.graph.endpoints)

    def _saved_text(self, file: str) -> str:
        module = self.graph.layout.module_of(file)
        path = self.graph.root / file
        try:
            if not path.is_file():
                return ""
            text, _ = decode(path.read_bytes(), module.encoding if module else "utf-8")
        except OSError:
            return ""
        return text


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(errors="replace"), digest_size=8).hexdigest()
