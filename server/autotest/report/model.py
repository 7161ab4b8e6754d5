"""Everything that an audit found, as plain data. Every report format is a view of it; none needs the project."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from autotest.model.endpoint import Endpoint
from autotest.model.results import Access, ChangedBehaviour, EndpointResult, Finding, Rewrite, WrittenTest
from autotest.model.wording import plural as plural
from autotest.report.coverage import Coverage, LineNumbers, Lines, Scope, Totals, select, totals

Status = Literal["PASSED", "FAILED", "INCONCLUSIVE"]


@dataclass(frozen=True, slots=True)
class Targets:
    """What it takes to pass."""

    lines: float = 80
    branches: float = 70
    scope: Scope = "reachable"
    allow_unmeasured: bool = False
    fail_on_findings: bool = False

    def missed_by(self, coverage: Coverage) -> list[str]:
        reached = coverage.totals(self.scope)
        pairs = (("line", reached.lines, self.lines), ("branch", reached.branches, self.branches))
        return [
            f"{name} coverage is {counter.rounded}, below the target of {target:g}%"
            for name, counter, target in pairs
            if not counter.meets(target)
        ]


@dataclass(frozen=True, slots=True)
class Shard:
    """One of the parts into which an audit was split."""

    index: int  # from 1
    count: int
    plan: str = ""  # a digest of what the whole audit covers, equal in all its shards

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


@dataclass(frozen=True, slots=True, order=True)
class CaseResult:
    """One test as the build ran it."""

    class_name: str
    method: str
    result: Literal["passed", "failed", "skipped"]
    message: str = ""


@dataclass(frozen=True, slots=True)
class Call:
    """One row of an endpoint's call tree."""

    depth: int
    label: str
    file: str | None = None
    first_line: int = 0
    last_line: int = 0
    note: str = ""


@dataclass(frozen=True, slots=True)
class Round:
    """The figures after one round of generating and measuring."""

    number: int
    tests: int
    totals: Totals | None  # on the targets' scope


# From worst to best. A mutant that timed out or crashed is undecided: neither a kill nor a survivor.
Fate = Literal["not-covered", "survived", "undecided", "killed"]


@dataclass(frozen=True, slots=True, order=True)
class Mutant:
    """One change that PIT made to the code, and whether a test noticed it."""

    file: str
    line: int
    description: str
    identity: str  # tells the mutants of one line apart
    fate: Fate


@dataclass(frozen=True, slots=True)
class Mutation:
    """The result of mutation testing."""

    mutants: tuple[Mutant, ...]

    @classmethod
    def of(cls, mutants: Iterable[Mutant]) -> "Mutation":
        """Where several runs met one mutant, its best fate counts."""
        ranked = sorted(mutants, key=lambda mutant: get_args(Fate).index(mutant.fate))
        best = {(each.file, each.line, each.identity): each for each in ranked}
        return cls(tuple(sorted(best.values())))

    def count(self, fate: Fate) -> int:
        return sum(mutant.fate == fate for mutant in self.mutants)

    @property
    def survivors(self) -> list[Mutant]:
        return [mutant for mutant in self.mutants if mutant.fate in ("survived", "not-covered")]


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that the user should do about the run as a whole."""

    code: str
    message: str
    remedy: str
    snippet: str = ""


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether the audit passed, and why."""

    status: Status
    explanation: str


@dataclass(frozen=True, slots=True)
class EarlierResults:
    """What earlier audits found at the endpoints that this one left out. None of it counts for the verdict."""

    endpoints: tuple[EndpointResult, ...] = ()
    findings: tuple[Finding, ...] = ()  # accepted ones included


@dataclass(slots=True)
class Report:
    """Everything that one audit found."""

    project: str
    targets: Targets = Targets()
    seed: int = 0
    shard: Shard | None = None
    endpoints: list[EndpointResult] = field(default_factory=list)
    calls: dict[str, list[Call]] = field(default_factory=dict)  # by `endpoint_id`
    cases: list[CaseResult] = field(default_factory=list)
    coverage: Coverage | None = None  # with the project's own tests, where `own_lines` is set
    own_lines: Lines | None = None  # of the project's own tests alone
    diff_lines: LineNumbers | None = None  # with --changed
    rounds: list[Round] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # accepted ones included
    accepted: dict[str, str] = field(default_factory=dict)  # a finding's key, and why it was accepted
    changed: list[ChangedBehaviour] = field(default_factory=list)
    orphans: list[WrittenTest] = field(default_factory=list)
    mutation: Mutation | None = None
    model: dict[str, Any] | None = None
    notices: list[Notice] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)  # why part of the audit has no verdict
    wants_verdict: bool = True  # False where no test run was asked for, or there was nothing to test
    test_files: dict[str, str] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)  # the main sources that the endpoints reach
    source_digests: dict[str, str] = field(default_factory=dict)  # tell an editor which version was measured
    folder_in_repository: str = ""  # the project's; empty at the top of a git repository, or outside one
    access: list[Access] = field(default_factory=list)  # what flows executed; empty at the other depths
    hint: str | None = None  # one line about what another audit could add
    rewrites: list[Rewrite] = field(default_factory=list)  # what this run did to the tests that the user had
    broken_files: list[str] = field(default_factory=list)  # generated ones that fail as they are; notices say why
    earlier: EarlierResults = EarlierResults()

    def count(self, result: str) -> int:
        return sum(case.result == result for case in self.cases)

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.key not in self.accepted]

    @property
    def open_earlier_findings(self) -> list[Finding]:
        return [finding for finding in self.earlier.findings if finding.key not in self.accepted]

    @property
    def open_changes(self) -> list[ChangedBehaviour]:
        """A refusal that became a success comes first."""
        failing = (change for change in self.changed if not change.is_updated)
        return sorted(failing, key=lambda change: not change.is_refusal_lost)

    @property
    def own_coverage(self) -> Coverage | None:
        if self.coverage is None or self.own_lines is None:
            return None
        return Coverage(self.own_lines, self.coverage.scopes)

    @property
    def diff_totals(self) -> Totals | None:
        if self.coverage is None or self.diff_lines is None:
            return None
        return totals(select(self.coverage.lines, self.diff_lines))

    @property
    def verdict(self) -> Verdict:
        if failures := self._failures():
            return Verdict("FAILED", _sentence(failures))
        if self.unfinished:
            return Verdict("INCONCLUSIVE", " ".join(self.unfinished))
        if not self.endpoints:
            return Verdict("INCONCLUSIVE", "No endpoint was selected, so no test ran.")
        if not self.count("passed"):
            return Verdict("INCONCLUSIVE", "The build ran none of the generated tests.")
        passed = f"All {plural(self.count('passed'), 'test')} passed"
        if self._is_measured():
            return Verdict("PASSED", f"{passed}, and coverage meets both targets.")
        status: Status = "PASSED" if self.targets.allow_unmeasured else "INCONCLUSIVE"
        return Verdict(status, f"{passed}, but coverage was not measured.")

    @property
    def exit_status(self) -> int:
        return {"PASSED": 0, "FAILED": 1, "INCONCLUSIVE": 3 if self.wants_verdict else 0}[self.verdict.status]

    def _is_measured(self) -> bool:
        """A scope with no line in it meets any target, and proves nothing, unless the endpoints have no code."""
        has_no_code = all(each.endpoint.is_exported for each in self.endpoints)
        return self.coverage is not None and (self.coverage.totals(self.targets.scope).lines.total > 0 or has_no_code)

    def _failures(self) -> list[str]:
        failing = {(case.class_name, case.method) for case in self.cases if case.result == "failed"}
        failing.update((change.class_name, change.method) for change in self.open_changes)
        failures = [f"{plural(len(failing), 'test')} failed"] if failing else []
        if self.broken_files:
            failures.append(f"{plural(len(self.broken_files), 'generated file')} must be repaired")
        if self.coverage and self.count("passed"):
            failures += self.targets.missed_by(self.coverage)
        if self.targets.fail_on_findings and self.open_findings:
            failures.append(f"{plural(len(self.open_findings), 'finding')} not accepted")
        return failures


def endpoint_id(endpoint: Endpoint) -> str:
    """Identifies an endpoint. Verb and path are not enough: mappings also differ by module and parameters."""
    handler = f"{endpoint.controller}.{endpoint.method}({','.join(endpoint.parameter_types)})"
    return f"{endpoint.module} {endpoint.label} {handler}:{endpoint.line}"


def endpoint_order(result: EndpointResult) -> tuple[str, str, str]:
    return result.endpoint.path, result.endpoint.verb, endpoint_id(result.endpoint)


def _sentence(clauses: list[str]) -> str:
    text = "; ".join(clauses)
    return f"{text[0].upper()}{text[1:]}."
