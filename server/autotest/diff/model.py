"""What a caller may choose about a diff, and what they get back."""

import enum
import json
from dataclasses import asdict, dataclass
from typing import Any

VERSION = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class DiffOptions:
    """Each field is a flag of `autotest diff`."""

    base: str = "HEAD"  # the working tree is compared with the commit at which this and HEAD parted
    all_endpoints: bool = False  # also those that no changed line can affect
    seed: int = 0
    use_cache: bool = True
    maven_timeout_seconds: float = 600
    maven_arguments: tuple[str, ...] = ()
    build_tool: str | None = None  # where the project has both; None leaves it to autotest.toml


class ChangeKind(enum.StrEnum):
    """In the order in which a reviewer should see them."""

    ACCESS_WIDENED = "access-widened"
    FIELD_ADDED = "field-added"
    ITEMS_ADDED = "items-added"
    ENDPOINT_REMOVED = "endpoint-removed"
    ACCESS_NARROWED = "access-narrowed"
    VALIDATION_LOOSENED = "validation-loosened"
    VALIDATION_TIGHTENED = "validation-tightened"
    STATUS_CHANGED = "status-changed"
    FIELD_REMOVED = "field-removed"
    ITEMS_REMOVED = "items-removed"
    VALUE_CHANGED = "value-changed"
    ORDER_CHANGED = "order-changed"
    HEADER_CHANGED = "header-changed"
    STORED_CHANGED = "stored-changed"
    CALLS_CHANGED = "calls-changed"
    LATER_READ_CHANGED = "later-read-changed"
    ENDPOINT_ADDED = "endpoint-added"

    @property
    def rank(self) -> int:
        return list(ChangeKind).index(self)


@dataclass(frozen=True, slots=True)
class SentRequest:
    """One request. `<orderId>` in its texts stands for what an earlier one has made."""

    verb: str
    url: str
    headers: dict[str, str]  # without the caller's credential
    body: str | None
    caller: str


@dataclass(frozen=True, slots=True)
class ChangedLines:
    """A run of lines that differ."""

    file: str
    line: int  # in the working tree; for a deleted file, in the base
    removed: tuple[str, ...]
    added: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """One thing that a client would notice."""

    kind: ChangeKind
    verb: str
    path: str
    details: tuple[str, ...]  # what differs, in words
    caller: str = ""
    conditions: tuple[str, ...] = ()  # what is special about the request, in words
    requests: tuple[SentRequest, ...] = ()  # the last one shows the change, and the others prepare for it
    before: dict[str, Any]  # `status`, and where there are any, `body`, `headers`, `stored`, `calls` and `reads`
    after: dict[str, Any]
    lines: tuple[ChangedLines, ...] = ()
    also_at: tuple[str, ...] = ()  # the labels of other endpoints that show it
    with_mocks: bool = False

    @property
    def label(self) -> str:
        return f"{self.verb} {self.path}"


@dataclass(frozen=True, slots=True)
class NotCompared:
    """A part of the edit about which the diff says nothing."""

    code: str
    message: str
    endpoint: str | None = None  # its label
    file: str | None = None
    lines: tuple[int, ...] = ()

    @property
    def place(self) -> str:
        numbers = ", ".join(map(str, self.lines))
        return self.endpoint or (f"{self.file}:{numbers}" if numbers else self.file or "")


@dataclass(frozen=True, slots=True, kw_only=True)
class DiffReport:
    """The result of a diff, without secrets."""

    base: str  # the commit
    changes: tuple[Change, ...] = ()
    not_compared: tuple[NotCompared, ...] = ()
    changed_files: tuple[str, ...] = ()  # that the application is made of
    endpoints: tuple[str, ...] = ()  # the labels of those that ran on both sides
    cases: int = 0  # that ran on both sides
    notes: tuple[str, ...] = ()  # such as where mocks stood in for the database

    @property
    def exit_status(self) -> int:
        if self.changes:
            return 1
        return 3 if self.not_compared else 0

    def as_json(self) -> str:
        return json.dumps({"version": VERSION, **asdict(self)}, indent=2)
