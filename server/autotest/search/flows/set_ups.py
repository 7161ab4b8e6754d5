"""The steps that come before a request under test, as data."""

import base64
import enum
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from autotest.jvm.protocol import Response
from autotest.model.endpoint import Endpoint
from autotest.model.schema import Row, RowChange
from autotest.search.core.case import Carried, Case, Path, Shape, Value

# The paths of the slots that only flows have.
WHO: Path = ("who",)  # a `Carried` that names a person, or ABSENT
_BACKGROUND = "background"  # whether a set-up runs although the request names nothing of it
_EARLIER = "earlier"  # an input of a set-up's request

Cell = str | Carried
Cells = tuple[tuple[str, Cell], ...]  # columns and their values


@dataclass(frozen=True, slots=True)
class Send:
    """A request that must succeed."""

    endpoint: Endpoint
    case: Case


@dataclass(frozen=True, slots=True)
class Insert:
    """A row that no endpoint makes."""

    table: str
    values: Cells


@dataclass(frozen=True, slots=True)
class Update:
    """A change of one row that no endpoint makes."""

    table: str
    key: tuple[str, Cell]
    values: Cells


@dataclass(frozen=True, slots=True)
class Find:
    """The first row with this value: a seed row, or one that another set-up stores along with its own."""

    table: str
    column: str
    value: Cell


Action = Send | Insert | Update | Find


class Source(enum.Enum):
    """Where a test reads a key or a token."""

    JSON = enum.auto()  # the argument is a JSON path
    BODY = enum.auto()
    HEADER = enum.auto()  # the argument is its name
    LOCATION = enum.auto()  # the last segment of that header
    COOKIE = enum.auto()
    SESSION = enum.auto()
    COLUMN = enum.auto()  # the key of the row that has the sent value in the column that the argument names
    NEWEST = enum.auto()  # the table's highest key
    CONSTANT = enum.auto()  # the argument itself


@dataclass(frozen=True, slots=True)
class Reading:
    """How to get a value after a request."""

    source: Source
    argument: str = ""

    def of(self, response: Response) -> str | None:
        """The value, for the sources that a response answers."""
        match self.source:
            case Source.JSON:
                return next((text for path, text in json_texts(response.body) if path == self.argument), None)
            case Source.BODY:
                return response.body
            case Source.HEADER:
                return response.headers.get(self.argument)
            case Source.SESSION:
                return response.session
            case Source.COOKIE:
                return response.headers.get("Set-Cookie", "").partition(";")[0]
        return self.argument


@dataclass(frozen=True, slots=True)
class Credential:
    """What a person sends with each request."""

    reading: Reading  # from the response to signing in
    header: str = "Authorization"
    prefix: str = ""

    @property
    def is_header(self) -> bool:
        """Otherwise it is what a browser keeps: a cookie, or the session."""
        return self.reading.source not in (Source.COOKIE, Source.SESSION)

    @staticmethod
    def basic(login: str, password: str) -> "Credential":
        token = base64.b64encode(f"{login}:{password}".encode()).decode()
        return Credential(Reading(Source.CONSTANT, token), prefix="Basic ")


@dataclass(frozen=True, slots=True)
class Grant:
    """One role, as a value in a column of the account's own row or of a row that refers to the account."""

    role: str
    table: str
    column: str
    value: Cell
    stored: str  # the value as the column holds it
    account_column: str = ""  # where the table is not that of the accounts

    def is_stored_by(self, changes: Iterable[RowChange]) -> bool:
        return any(each.table == self.table and (each.after or {}).get(self.column) == self.stored for each in changes)


@dataclass(frozen=True, slots=True)
class Person:
    """What makes a set-up a caller. One without a credential signs in through Spring Security's test support."""

    login: str
    role: str  # as the application spells it; empty where it has none
    credential: Credential | None = None
    is_ordinary: bool = True


@dataclass(frozen=True, slots=True, eq=False)
class SetUp:
    """A named way to bring about a row, a later state of a row, or a signed-in person."""

    name: str  # unique in the module, and fit for a Java variable
    actions: tuple[Action, ...]  # the first makes the row
    table: str = ""
    previous: str = ""  # the set-up whose row this one changes
    phrase: str = ""  # with `previous`, the new state: "is paid". Otherwise which row it is: "a second order"
    key: Reading | None = None  # where the first action is a request
    row: Row = field(default_factory=dict)  # as it was first seen
    constants: Mapping[str, str] = field(default_factory=dict)  # the columns that are always the same; "" is the key
    owner: str = ""  # the person to whom the row belongs
    person: Person | None = None
    like: str = ""  # the set-up that does the same to another row

    @property
    def is_deletion(self) -> bool:
        return bool(self.previous) and not self.row

    @property
    def needs(self) -> list[str]:
        """The set-ups that must have run before."""
        names = [self.previous] if self.previous else []
        for action in self.actions:
            if isinstance(action, Send):
                names += named_in(action.case)
            else:
                names += [cell.source for cell in cells_of(action) if isinstance(cell, Carried)]
        return [name for name in dict.fromkeys(names) if name != self.name]


def cells_of(action: Insert | Update | Find) -> list[Cell]:
    if isinstance(action, Find):
        return [action.value]
    values = [cell for _, cell in action.values]
    return [action.key[1], *values] if isinstance(action, Update) else values


def background(name: str) -> Path:
    return (_BACKGROUND, name)


def earlier(name: str, path: Path) -> Path:
    return (_EARLIER, name, *path)


def is_earlier(path: Path) -> bool:
    return path[0] == _EARLIER


def named_in(case: Mapping[Path, Value]) -> list[str]:
    """The set-ups that a case needs directly."""
    names = []
    for path, value in case.items():
        if isinstance(value, Carried):
            names.append(value.source)
        elif path[0] == _BACKGROUND and value is Shape.PRESENT:
            names.append(str(path[1]))
    return names


def carried_inputs(case: Case) -> dict[Path, Carried]:
    """The inputs that take something of a set-up. The caller is not one of them."""
    return {path: value for path, value in case.items() if isinstance(value, Carried) and path != WHO}


def with_rows(case: Case, *set_ups: SetUp) -> Case:
    """The case with these set-ups in its background."""
    return Case({**case, **{background(each.name): Shape.PRESENT for each in set_ups}})


def json_texts(body: str | None) -> Iterator[tuple[str, str]]:
    """Each text and whole number in a JSON body with its path, the shallowest first."""
    try:
        level: list[tuple[str, Any]] = [("$", json.loads(body or ""))]
    except (ValueError, RecursionError):
        return
    while level:
        deeper: list[tuple[str, Any]] = []
        for path, value in level:
            if isinstance(value, dict):
                deeper += [(f"{path}.{key}", item) for key, item in value.items() if re.fullmatch(r"\w+", key)]
            elif isinstance(value, list):
                deeper += [(f"{path}[{index}]", item) for index, item in enumerate(value)]
            elif type(value) in (str, int):
                yield path, str(value)
        level = deeper
