"""What runs have shown about a project, each fact tied to the text that it was seen on. It outlives the server."""

import contextlib
import hashlib
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from pydantic import TypeAdapter

from autotest.lsp.drift import Fingerprint
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.results import ChangedBehaviour, EndpointResult, Finding
from autotest.report.coverage import Line
from autotest.report.model import endpoint_id
from autotest.system.cache_folder import cache_folder
from autotest.system.safe_files import write_file

_VERSION = 1


def key_of(endpoint: Endpoint) -> str:
    """Stays the same while the handler moves."""
    return endpoint_id(replace(endpoint, line=0))


@dataclass(frozen=True, slots=True)
class MeasuredFile:
    fingerprint: Fingerprint
    lines: dict[int, Line]


@dataclass(frozen=True, slots=True)
class Reach:
    """The methods behind an endpoint that has tests: file, first and last line, as measured."""

    label: str
    methods: tuple[tuple[str, int, int], ...]


@dataclass(frozen=True)
class Measurement:
    """What one module's tests cover, also in the modules that it uses."""

    files: dict[str, MeasuredFile]
    reach: dict[str, Reach]  # by `key_of`

    @cached_property
    def reached_in(self) -> dict[str, dict[tuple[int, int], list[str]]]:
        """By file and method, the labels of the endpoints."""
        reached: dict[str, dict[tuple[int, int], list[str]]] = {}
        for reach in self.reach.values():
            for file, first, last in reach.methods:
                reached.setdefault(file, {}).setdefault((first, last), []).append(reach.label)
        return reached


@dataclass(frozen=True, slots=True)
class SeenEndpoint:
    result: EndpointResult
    fingerprint: Fingerprint


@dataclass(frozen=True, slots=True)
class SeenFinding:
    finding: Finding
    fingerprint: Fingerprint


@dataclass(frozen=True, slots=True)
class SeenFailure:
    change: ChangedBehaviour
    checksum: int  # of the test's text: once the user edits it, the failure is history


@dataclass(frozen=True, slots=True)
class Handover:
    module: str
    before: str  # empty for a new file
    after: str


@dataclass(frozen=True, slots=True)
class Evidence:
    measurements: dict[str, Measurement] = field(default_factory=dict)  # by module
    endpoints: dict[str, SeenEndpoint] = field(default_factory=dict)  # by `key_of`
    findings: dict[str, SeenFinding] = field(default_factory=dict)  # by the finding's key
    failures: dict[str, SeenFailure] = field(default_factory=dict)  # by `Class#method`
    unconfirmed: dict[str, Handover] = field(default_factory=dict)  # by file; Maven has yet to format and run these
    report_stamp: str = ""  # of the last audit report that was taken in

    def with_endpoints(self, endpoints: Iterable[SeenEndpoint], findings: Iterable[SeenFinding]) -> "Evidence":
        """A new look at endpoints replaces their earlier findings."""
        seen = {key_of(each.result.endpoint): each for each in endpoints}
        searched = {each.result.endpoint.label for each in seen.values() if each.result.context}
        kept = {
            key: old for key, old in self.findings.items() if f"{old.finding.verb} {old.finding.path}" not in searched
        }
        return replace(
            self, endpoints=self.endpoints | seen, findings=kept | {new.finding.key: new for new in findings}
        )

    def with_runs(self, ran: Collection[str], failures: Mapping[str, SeenFailure]) -> "Evidence":
        kept = {test: failure for test, failure in self.failures.items() if test not in ran}
        return replace(self, failures={**kept, **failures})

    def with_measurements(self, by_module: Mapping[str, Measurement]) -> "Evidence":
        return replace(self, measurements={**self.measurements, **by_module})

    def with_handovers(self, handovers: Mapping[str, Handover], settled: Collection[Handover] = ()) -> "Evidence":
        kept = {file: handover for file, handover in self.unconfirmed.items() if handover not in settled}
        return replace(self, unconfirmed={**kept, **handovers})


_STORED = TypeAdapter(Evidence)


def load_evidence(root: Path) -> Evidence:
    """Empty where the cache has none, or a damaged one."""
    with contextlib.suppress(OSError, ValueError, AutotestError):
        return _STORED.validate_json((cache_folder("editor") / _file_name(root)).read_bytes())
    return Evidence()


def store_evidence(root: Path, evidence: Evidence) -> None:
    write_file(cache_folder("editor"), _file_name(root), _STORED.dump_json(evidence))


def _file_name(root: Path) -> str:
    return f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}-v{_VERSION}.json"
