"""The state of Java objects, as `Snapshots.java` reports it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Snapshot:
    """An object's state, read as a test could read it. Java's null has no snapshot, and is None.

    An object has at most one of `text`, `items`, `entries` and `getters`. It has none if it is nested too deeply or
    if its class is a library's that the worker does not look into.
    """

    type: str
    text: str | None = None  # of a string, number, enum constant, date or the like
    size: int | None = None  # of a collection or array
    items: tuple["Snapshot | None", ...] | None = None  # its first few items
    entries: Mapping[str, "Snapshot | None"] | None = None  # of a map: the first few whose keys are strings
    getters: Mapping[str, "Snapshot | None"] | None = None  # of a bean, by the getter's name
    is_fixture: bool = False  # whether one of the test's factories made it, and not the project's code


def walk_snapshots(snapshots: Iterable[Snapshot | None]) -> Iterator[Snapshot | None]:
    """Yields the snapshots and everything inside them, nulls included."""
    for snapshot in snapshots:
        yield snapshot
        if snapshot is not None:
            yield from walk_snapshots(snapshot.items or ())
            yield from walk_snapshots((snapshot.entries or {}).values())
            yield from walk_snapshots((snapshot.getters or {}).values())


def read_snapshot(raw: dict[str, Any] | None) -> Snapshot | None:
    if raw is None:
        return None
    return Snapshot(
        type=raw["type"],
        text=raw.get("text"),
        size=raw.get("size"),
        items=read_snapshots(raw["items"]) if "items" in raw else None,
        entries=read_named_snapshots(raw["entries"]) if "entries" in raw else None,
        getters=read_named_snapshots(raw["getters"]) if "getters" in raw else None,
        is_fixture=raw.get("isFixture", False),
    )


def read_snapshots(raw: list[Any]) -> tuple[Snapshot | None, ...]:
    return tuple(read_snapshot(item) for item in raw)


def read_named_snapshots(raw: dict[str, Any]) -> dict[str, Snapshot | None]:
    return {name: read_snapshot(value) for name, value in raw.items()}
