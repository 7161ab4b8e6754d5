"""A database's tables as its server describes them, and what a request changed in them."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass

# By column name. Values are text: booleans are "true" and "false", dates and times are in ISO order.
Row = Mapping[str, str | None]


class ColumnKind(enum.Enum):
    """What a column holds, as far as making up a value for it goes."""

    TEXT = "text"
    INTEGER = "integer"
    DECIMAL = "decimal"
    BOOLEAN = "boolean"
    DATE = "date"
    TIME = "time"
    TIMESTAMP = "timestamp"
    UUID = "uuid"
    JSON = "json"
    BINARY = "binary"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Column:
    """One column. Its name is in lower case."""

    name: str
    kind: ColumnKind
    size: int | None = None  # characters or digits
    is_nullable: bool = True
    has_default: bool = False  # the server fills it in, as it does an identity
    references: str | None = None  # the table whose primary key it holds, by a declared foreign key
    allowed: tuple[str, ...] = ()  # the values of an enum type, or of a check that lists them


@dataclass(frozen=True, slots=True)
class Table:
    """One table of the application. Its name is in lower case."""

    name: str
    columns: tuple[Column, ...]
    primary_key: tuple[str, ...] = ()
    unique: tuple[tuple[str, ...], ...] = ()  # the columns of each unique constraint or index

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)


@dataclass(frozen=True, slots=True)
class RowChange:
    """A row that was inserted (no `before`), deleted (no `after`) or updated."""

    table: str
    before: Row | None
    after: Row | None
