"""What long work says about itself. The terminal, the editor and MCP all read the same events."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progressed:
    """A stage began or advanced. `total` is None where the amount of work is unknown."""

    stage: str
    detail: str = ""
    done: int = 0
    total: int | None = None


@dataclass(frozen=True, slots=True)
class Noted:
    """A line for the log."""

    message: str
    is_warning: bool = False


Event = Progressed | Noted
Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener of a caller that shows no progress."""
