"""What test generation hands to reports, the editor and agents. Files are relative to the project's root."""

from dataclasses import dataclass, field
from typing import Literal

from autotest.model.endpoint import Endpoint

Outcome = Literal["tested", "partial", "blocked", "unverified"]
FindingKind = Literal["server-error", "invalid-input-accepted", "missing-authorization", "hang"]


@dataclass(frozen=True, slots=True)
class Reason:
    """Why an endpoint is not `tested`."""

    code: str
    message: str
    remedy: str
    file: str | None = None
    line: int | None = None

    @property
    def with_remedy(self) -> str:
        """A message that quotes an exception may lack its full stop."""
        return f"{self.message}{'' if self.message.endswith(('.', '!', '?')) else '.'} {self.remedy}"


class MachineFault(Reason):
    """A reason that lies with the machine and not with the project, so the next run may not meet it."""


@dataclass(frozen=True, slots=True)
class HttpRequest:
    """A request as a client would send it."""

    verb: str
    url: str  # encoded path and query, without the servlet context path
    headers: tuple[tuple[str, str], ...] = ()
    body: str | None = None
    files: tuple[tuple[str, str], ...] = ()  # multipart: field and file name


@dataclass(frozen=True, slots=True)
class Finding:
    """A likely bug in the project, with a request that shows it."""

    kind: FindingKind
    verb: str
    path: str
    file: str
    line: int
    message: str
    request: HttpRequest
    key: str  # one per cause; survives line moves
    state: tuple[str, ...] = ()  # what must hold for the request to show the bug, in plain words
    also_at: tuple[str, ...] = ()  # labels of other endpoints with the same cause
    reproducer_file: str | None = None  # where the reproducer would compile; it is never written there unasked
    reproducer: str | None = None  # a JUnit class that fails until the bug is fixed
    script: str | None = None  # of a finding in a flow: shell commands that sign in, create the state and show the bug
    is_bad_input: bool = False  # the request is wrong anyway, and only its answer is at fault, such as 500 for 400
    exceptions: tuple[str, ...] = ()  # all that were seen, where one handler answers several wrongly


@dataclass(frozen=True, slots=True)
class Access:
    """How an endpoint answered one kind of caller, whose request was valid otherwise."""

    endpoint: Endpoint
    caller: str  # "anonymous", "owner", "another user", or the name of a role
    status: int
    is_allowed: bool  # whether it succeeded; a body may report a refusal under status 200


@dataclass(frozen=True, slots=True)
class WrittenTest:
    """One generated test method."""

    class_name: str  # qualified
    method: str
    file: str
    is_success: bool  # runs the handler to a successful answer


@dataclass(frozen=True, slots=True)
class EndpointResult:
    """How far test generation got with one endpoint."""

    endpoint: Endpoint
    outcome: Outcome
    context: str | None = None  # the level of the test context; None where no context started
    reason: Reason | None = None
    tests: tuple[WrittenTest, ...] = ()
    example: HttpRequest | None = None
    limits: tuple[str, ...] | None = None  # what its context leaves out; None where that is not known


@dataclass(frozen=True, slots=True)
class ChangedBehaviour:
    """A generated test that passed when it was written and fails now."""

    class_name: str
    method: str
    file: str
    message: str
    old: str | None = None
    new: str | None = None
    is_updated: bool = False
    is_edited: bool = False  # by the user, so `--update` leaves it alone
    is_refusal_lost: bool = False  # it expects a refusal, and its request succeeds now


@dataclass(frozen=True, slots=True)
class Replacement:
    """A statement or an assertion, before and after. One that was added has no `old`, one that was dropped no `new`."""

    old: str | None
    new: str | None


@dataclass(frozen=True, slots=True)
class Rewrite:
    """A test, or a helper of tests, that the user had and that a run changed or took out."""

    class_name: str
    method: str
    file: str
    action: Literal["repaired", "rewritten", "removed"]  # a repair keeps the request and the expected response
    replacements: tuple[Replacement, ...] = ()
    replaced_by: str | None = None  # the new test of the same case, where its name differs
    is_refusal_lost: bool = False


@dataclass(frozen=True, slots=True)
class SearchRecord:
    """What the next audit needs to know of one endpoint's search with mocks."""

    endpoint: Endpoint
    methods: frozenset[tuple[str, str]]  # the files and names of those that ran in its cases
    cases: bytes  # those that became tests
    is_exhausted: bool = False  # it ended because nothing new came, so that a longer one is unlikely to gain
    start_methods: frozenset[tuple[str, str]] = frozenset()  # those that ran as its context started


@dataclass(slots=True)
class Generation:
    """The work of one call on one module. Nothing in it has been written to the user's tree."""

    files: dict[str, str] = field(default_factory=dict)  # whole text of each test and support file, changed or not
    endpoints: list[EndpointResult] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    changed: list[ChangedBehaviour] = field(default_factory=list)
    orphans: list[WrittenTest] = field(default_factory=list)  # tests of endpoints that no longer exist
    cases: int = 0  # requests that the search sent
    warnings: list[str] = field(default_factory=list)
    dated: list[WrittenTest] = field(default_factory=list)  # existing tests that will fail on another day
    access: list[Access] = field(default_factory=list)  # only flows tell
    covered_lines: frozenset[tuple[str, int]] = frozenset()  # the files and lines that the passing flows run
    whole_lines: frozenset[tuple[str, int]] = frozenset()  # those of them that are known to have no missed branch
    # By class, the `Probes.hits` of those flows. They tell the branches of one line apart.
    covered_probes: dict[str, int] = field(default_factory=dict)
    # The verbs, paths and kinds of which flows have shown that a finding made with mocks does not hold.
    refuted: set[tuple[str, str, FindingKind]] = field(default_factory=set)
    repaired: dict[str, str] = field(default_factory=dict)  # files as their repair left them, before any other change
    moved: dict[str, str] = field(default_factory=dict)  # a renamed controller's class, and the file that it replaces
    records: list[SearchRecord] = field(default_factory=list)  # none for an endpoint of which too little is known

    def add(self, other: "Generation") -> None:
        """Takes in the work on other endpoints. Its files are the later versions."""
        self.files |= other.files
        self.endpoints += other.endpoints
        self.findings += other.findings
        self.changed += other.changed
        self.orphans += [test for test in other.orphans if test not in self.orphans]
        self.cases += other.cases
        self.warnings += other.warnings
        self.dated += other.dated
        self.access += other.access
        self.covered_lines |= other.covered_lines
        self.whole_lines |= other.whole_lines
        for class_name, hits in other.covered_probes.items():
            self.covered_probes[class_name] = self.covered_probes.get(class_name, 0) | hits
        self.refuted |= other.refuted
        self.repaired |= other.repaired
        self.moved |= other.moved
        self.records += other.records
