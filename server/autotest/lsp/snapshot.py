"""A project at one moment: its graph, the editor's buffers and the evidence. Any thread may read it."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from lsprotocol import types

from autotest.graph.endpoints.own_tests import TestRequest
from autotest.graph.project import ProjectGraph
from autotest.java.text import decode
from autotest.lsp.drift import Drift, Fingerprint, fingerprint
from autotest.lsp.evidence import Evidence, key_of
from autotest.lsp.generated_tests import SUFFIX, GeneratedTest, id_of, is_generated, read_tests, test_classes_of
from autotest.lsp.positions import LineIndex
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.layout import is_inside

# By file: what identified its text when it was last read, and its tests. A project's snapshots share one.
TestLists = dict[str, tuple[object, tuple[GeneratedTest, ...]]]


@dataclass(frozen=True, slots=True)
class Buffer:
    uri: str  # as the editor spells it
    version: int
    text: str


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Files are named relative to the project's root, and lines count from 1."""

    graph: ProjectGraph
    folder: Path  # the root as the editor spells it, perhaps through a symbolic link
    buffers: Mapping[str, Buffer]
    evidence: Evidence
    accepted: Mapping[str, str]
    position_encoding: str
    test_lists: TestLists
    _lines: dict[str, LineIndex] = field(default_factory=dict, init=False)
    _drifts: dict[tuple[str, int], Drift] = field(default_factory=dict, init=False)

    @cached_property
    def texts(self) -> dict[str, str]:
        return {file: buffer.text for file, buffer in self.buffers.items()}

    @cached_property
    def unsaved(self) -> dict[str, str]:
        """Line endings are no difference: an editor makes them uniform as it opens a file."""
        return {file: text for file, text in self.texts.items() if text.splitlines() != self._read(file).splitlines()}

    def require_saved(self, matters: Callable[[str], bool], reader: str) -> None:
        if names := [file.rpartition("/")[2] for file in self.unsaved if matters(file)]:
            raise AutotestError("unsaved", f"{reader} works on the saved files.", f"Save {', '.join(names)} first.")

    def with_texts(self, test_files: Mapping[str, str]) -> "Snapshot":
        """As it will be once the editor has told us of an edit that we sent."""
        buffers = {file: Buffer(self.uri(file), -1, text) for file, text in test_files.items()}
        return replace(self, buffers={**self.buffers, **buffers})

    def uri(self, file: str) -> str:
        return self.buffers[file].uri if file in self.buffers else (self.folder / file).as_uri()

    def location(self, file: str, line: int) -> types.Location:
        """The start of a line, which takes no reading of the file."""
        start = types.Position(max(line - 1, 0), 0)
        return types.Location(self.uri(file), types.Range(start, start))

    def lines(self, file: str) -> LineIndex:
        """Empty for a file that is not there."""
        if file not in self._lines:
            text = self.buffers[file].text if file in self.buffers else self.graph.source_of(file) or self._read(file)
            self._lines[file] = LineIndex(text, self.position_encoding)
        return self._lines[file]

    def fingerprint(self, file: str) -> Fingerprint:
        return fingerprint(self.lines(file).text)

    def drift(self, file: str, earlier: Fingerprint) -> Drift:
        key = file, hash(earlier)
        if key not in self._drifts:
            self._drifts[key] = Drift(earlier, self.fingerprint(file))
        return self._drifts[key]

    def methods(self, file: str) -> list[tuple[int, int]]:
        classes = self.graph.index.classes_in(file).values()
        return [(method.span.line, method.span.end_line) for each in classes for method in each.declaration.methods]

    def has_changed(self, file: str, line: int, since: Fingerprint) -> bool:
        """Whether the method around a line of the current text has."""
        around = [(first, last) for first, last in self.methods(file) if first <= line <= last]
        return self.drift(file, since).touches(*max(around, default=(line, line)))

    def own_tests(self, endpoint: Endpoint) -> list[TestRequest]:
        requests = self.graph.requests_in_tests().get(endpoint, ())
        return list({(each.file, each.class_name, each.method): each for each in reversed(requests)}.values())[::-1]

    def generated_tests(self, endpoint: Endpoint) -> list[GeneratedTest]:
        seen = self.evidence.endpoints.get(key_of(endpoint))
        known = seen.result.tests if seen else ()
        ids = {id_of(test) for test in known}
        classes = test_classes_of(self.graph.layout, endpoint) | {test.file: test.class_name for test in known}
        tests = [test for file, class_name in classes.items() for test in self.tests_in(file, class_name)]
        described = [test for test in tests if test.id in ids or test.describes(endpoint)]
        if described and self._mappings[endpoint.controller, endpoint.label] > 1:
            return [test for test in described if test.id in ids or test.is_named_after(endpoint)]
        return described

    def tests_in(self, file: str, class_name: str) -> tuple[GeneratedTest, ...]:
        """A half-typed file keeps the tests that it last had."""
        version = self.buffers.get(file) or stamp_of(self.graph.root / file)
        if not version:
            return ()
        known_version, tests = self.test_lists.get(file, (None, ()))
        if version != known_version:
            listed = read_tests(file, class_name, self.buffers[file].text if file in self.buffers else self._read(file))
            tests = tests if listed is None else listed
            self.test_lists[file] = version, tests
        return tests

    def generated_files(self, module: str) -> dict[str, str]:
        """The module's generated test classes, and the support classes in its `generated` packages."""
        root, folders = self.graph.root, self.graph.layout.module(module).test_folders
        files = [path.relative_to(root).as_posix() for folder in folders for path in (root / folder).rglob("*.java")]
        files += [file for file in self.buffers if is_inside(file, *folders)]
        texts = {file: self.lines(file).text for file in sorted(files) if is_generated(file)}
        return {file: text for file, text in texts.items() if text.strip()}

    def endpoints_tested_in(self, file: str) -> list[Endpoint]:
        """For a file of generated tests."""
        name = file.rpartition("/")[2].removesuffix(SUFFIX)
        alike = [each for each in self.graph.endpoints if each.controller.replace("$", "").endswith(name)]
        return [each for each in alike if file in test_classes_of(self.graph.layout, each)]

    @cached_property
    def _mappings(self) -> Counter[tuple[str, str]]:
        """Handlers may share a verb and path, and differ in parameters or media types."""
        return Counter((endpoint.controller, endpoint.label) for endpoint in self.graph.endpoints)

    def _read(self, file: str) -> str:
        module, path = self.graph.layout.module_of(file), self.graph.root / file
        try:
            return decode(path.read_bytes(), module.encoding if module else "utf-8")[0] if path.is_file() else ""
        except OSError:
            return ""


def stamp_of(path: Path) -> str:
    """Changes when the file does. Empty if there is none."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"
