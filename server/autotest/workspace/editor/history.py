"""What runs have shown about a project, with each result tied to the text that it was seen on.

The history is kept in the cache folder, so it outlives the server. The field names here are its file format.
"""

import contextlib
import hashlib
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.results import ChangedBehaviour, EndpointResult, Finding
from autotest.report.coverage import Line
from autotest.report.model import endpoint_id
from autotest.system.cache_folder import cache_folder
from autotest.system.safe_files import write_file
from autotest.workspace.editor.line_map import Fingerprint

_FORMAT_VERSION = 1
DOES_NOT_COMPILE = "It no longer compiles"  # begins the message of such a failure


def endpoint_key(endpoint: Endpoint) -> str:
    """Identifies an endpoint in a way that stays the same while its handler moves within the file."""
    return endpoint_id(replace(endpoint, line=0))


@dataclass(frozen=True, slots=True)
class MeasuredFile:
    """The coverage of a file, by the line numbers of the text that was measured."""

    fingerprint: Fingerprint
    lines: dict[int, Line]


class MethodLines(NamedTuple):
    """Where a method was when it was measured."""

    file: str
    first_line: int
    last_line: int


@dataclass(frozen=True, slots=True)
class EndpointMethods:
    """The methods that an endpoint with tests can reach."""

    label: str
    methods: tuple[MethodLines, ...]
    counted: tuple[MethodLines, ...] | None = None  # those in its call tree, which make up its figures


@dataclass(frozen=True)
class Measurement:
    """What one module's tests cover, also in the modules that it uses."""

    files: dict[str, MeasuredFile]
    reach: dict[str, EndpointMethods]  # by `endpoint_key`
    resources: dict[str, Fingerprint] = field(default_factory=dict)

    @cached_property
    def endpoints_by_method(self) -> dict[str, dict[MethodLines, list[str]]]:
        """For each file and method, the labels of the endpoints that reach it."""
        labels: dict[str, dict[MethodLines, list[str]]] = {}
        for endpoint in self.reach.values():
            for method in endpoint.methods:
                labels.setdefault(method.file, {}).setdefault(method, []).append(endpoint.label)
        return labels


@dataclass(frozen=True, slots=True)
class RecordedEndpoint:
    """The outcome of the last search of an endpoint."""

    result: EndpointResult
    fingerprint: Fingerprint  # of the handler's file; empty unless the result has a reason to show there


@dataclass(frozen=True, slots=True)
class RecordedFinding:
    """A finding, with the text of its file to which its line number refers."""

    finding: Finding
    fingerprint: Fingerprint
    is_fixed: bool = False  # its reproducer passed when it last ran; it is kept in case the fix is undone
    is_fixed_in_place: bool = False  # by a change of its own method, which may never have been saved


class ChangedLines(NamedTuple):
    """Lines of a main source or a resource that were edited, with the text to which their numbers refer."""

    file: str
    fingerprint: Fingerprint
    first_line: int
    last_line: int


@dataclass(frozen=True, slots=True)
class RecordedFailure:
    """A generated test that failed when it last ran."""

    change: ChangedBehaviour
    checksum: int  # of the test's text; once the user edits the test, the failure no longer applies
    basis: str = ""  # as in `ProjectSnapshot.basis_of`
    causes: tuple[ChangedLines, ...] = ()


@dataclass(frozen=True, slots=True)
class UnconfirmedEdit:
    """A change of ours to a test file, which the build has yet to format and run."""

    module: str
    before: str  # empty for a new file
    after: str


@dataclass(frozen=True, slots=True)
class RunHistory:
    """The latest result of each kind for one project. It is immutable: every change gives a new history."""

    measurements: dict[str, Measurement] = field(default_factory=dict)  # by module
    endpoints: dict[str, RecordedEndpoint] = field(default_factory=dict)  # by `endpoint_key`
    findings: dict[str, RecordedFinding] = field(default_factory=dict)  # by the finding's key
    failures: dict[str, RecordedFailure] = field(default_factory=dict)  # by `Class#method`
    unconfirmed: dict[str, UnconfirmedEdit] = field(default_factory=dict)  # by file
    report_stamp: str = ""  # of the last audit report that was taken in
    passes: dict[str, str] = field(default_factory=dict)  # by `Class#method`, the basis on which it last passed

    def with_endpoints(
        self, endpoints: Iterable[RecordedEndpoint], findings: Iterable[RecordedFinding]
    ) -> "RunHistory":
        """Adds search results. An endpoint that was searched in a running context loses its earlier findings."""
        new_endpoints = {endpoint_key(each.result.endpoint): each for each in endpoints}
        searched_labels = {each.result.endpoint.label for each in new_endpoints.values() if each.result.context}
        kept_findings = {}
        for key, recorded in self.findings.items():
            if f"{recorded.finding.verb} {recorded.finding.path}" not in searched_labels:
                kept_findings[key] = recorded
        new_findings = {recorded.finding.key: recorded for recorded in findings}
        return replace(self, endpoints=self.endpoints | new_endpoints, findings=kept_findings | new_findings)

    def with_test_runs(self, passes: Mapping[str, str], failures: Mapping[str, RecordedFailure]) -> "RunHistory":
        """A pass on other code outlives a failure, so that undoing the change needs no run to show it again."""
        kept_failures = {test: failure for test, failure in self.failures.items() if test not in passes}
        kept_passes = {
            test: basis
            for test, basis in {**self.passes, **passes}.items()
            if test not in failures or failures[test].basis != basis
        }
        return replace(self, failures={**kept_failures, **failures}, passes=kept_passes)

    def with_measurements(self, by_module: Mapping[str, Measurement]) -> "RunHistory":
        return replace(self, measurements={**self.measurements, **by_module})

    def with_unconfirmed(self, edits: Mapping[str, UnconfirmedEdit]) -> "RunHistory":
        return replace(self, unconfirmed={**self.unconfirmed, **edits})

    def without_unconfirmed(self, settled: Collection[UnconfirmedEdit]) -> "RunHistory":
        """Forgets exactly these edits, so that a newer edit of the same file stays."""
        kept = {file: edit for file, edit in self.unconfirmed.items() if edit not in settled}
        return replace(self, unconfirmed=kept)


HistoryChange = Callable[[RunHistory], RunHistory]

_FILE_FORMAT = TypeAdapter(RunHistory)


def load_history(root: Path) -> RunHistory:
    """Reads a project's history, which is empty if the cache has none or a damaged one."""
    with contextlib.suppress(OSError, ValueError, AutotestError):
        return _FILE_FORMAT.validate_json((cache_folder("editor") / _file_name(root)).read_bytes())
    return RunHistory()


def store_history(root: Path, history: RunHistory) -> None:
    write_file(cache_folder("editor"), _file_name(root), _FILE_FORMAT.dump_json(history))


def _file_name(root: Path) -> str:
    return f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}-v{_FORMAT_VERSION}.json"
