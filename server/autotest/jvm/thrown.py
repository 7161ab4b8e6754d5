"""Java exceptions as the worker reports them."""

import enum
from dataclasses import dataclass
from typing import Any, NamedTuple

from autotest.model.java_types import simple_name


class StopKind(enum.StrEnum):
    """Why code was stopped before it finished: by the guard, or by losing its JVM."""

    NETWORK = "network"
    PROCESS = "process"
    EXIT = "exit"
    FILE = "file"  # a change to a file that may be the user's
    SLEEP = "sleep"  # longer than a test should wait
    RUNAWAY = "runaway"  # calls of mocks without end
    HANG = "hang"  # a loop that does not end, or a JVM that did not answer in time
    MEMORY = "memory"  # the JVM ran out of it
    CRASH = "crash"  # the JVM ended for any other reason


class Frame(NamedTuple):
    """One entry of a stack trace."""

    class_name: str
    method: str
    line: int


@dataclass(frozen=True, slots=True)
class Thrown:
    """One exception, without its causes."""

    types: tuple[str, ...]  # its class, then the superclasses
    message: str | None
    frames: tuple[Frame, ...]  # the top frame, the project's, and those that the project's code called
    guard: StopKind | None = None  # what the guard stopped, if the guard threw it

    @property
    def is_harm(self) -> bool:
        """Whether the guard stopped something that would reach beyond the JVM."""
        return self.guard in (StopKind.NETWORK, StopKind.PROCESS, StopKind.EXIT, StopKind.FILE)

    @property
    def frames_in_answer(self) -> tuple[Frame, ...]:
        """If it was thrown while a mock made its answer, the frames inside that."""
        methods = [frame.method if frame.class_name.startswith("autotest.") else "" for frame in self.frames]
        return self.frames[: methods.index("makeAnswer")] if "makeAnswer" in methods else ()

    def is_a(self, *simple_names: str) -> bool:
        return any(simple_name(name) in simple_names for name in self.types)

    def __str__(self) -> str:
        first_line = (self.message or "").strip().partition("\n")[0]
        return simple_name(self.types[0]) + (f": {first_line}" if first_line else "")


Causes = tuple[Thrown, ...]  # an exception and its causes, outermost first


def read_causes(chain: list[dict[str, Any]] | None) -> Causes:
    return tuple(_read_thrown(raw) for raw in chain or ())


def read_frames(raw: list[Any]) -> tuple[Frame, ...]:
    return tuple(Frame._make(frame) for frame in raw)


def _read_thrown(raw: dict[str, Any]) -> Thrown:
    guard = StopKind(raw["guard"]) if "guard" in raw else None
    return Thrown(tuple(raw["types"]), raw["message"], read_frames(raw["frames"]), guard)
