"""All that the search of flows asks of the application's database."""

from typing import Protocol

from autotest.model.schema import Row, RowChange, Table

SEEDED = ""  # the name of the state after start-up


class Database(Protocol):
    """A throw-away database whose states can be kept under names."""

    @property
    def tables(self) -> tuple[Table, ...]: ...

    @property
    def database_class(self) -> str:
        """The generated class through which tests insert and read rows."""

    def save(self, name: str) -> None: ...

    def restore(self, name: str) -> None:
        """Also empties the application's caches. Raises `KeyError` for a state that was lost with its JVM."""

    def forget(self, name: str) -> None: ...

    def rows(self) -> dict[str, list[Row]]: ...

    def changes_since(self, name: str) -> tuple[RowChange, ...]: ...
