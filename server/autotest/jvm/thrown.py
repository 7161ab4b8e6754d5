"""Java exceptions as the worker reports them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from autotest.model.java_types import simple_name


class Frame(NamedTuple):
    class_name: str
    method: str
    line: int


@dataclass(frozen=True, slots=True)
class Thrown:
    types: tuple[str, ...]  # its class, then the superclasses
    message: str | None
    frames: tuple[Frame, ...]  # the top frame, the project's, and those that the project's code called
    guard: str | None = None  # what the guard stopped: network, process, exit, file, hang, sleep or runaway

    def is_a(self, *simple_names: str) -> bool:
        return any(simple_name(name) in simple_names for name in self.types)

    def __str__(self) -> str:
        first_line = (self.message or "").strip().partition("\n")[0]
        return simple_name(self.types[0]) + (f": {first_line}" if first_line else "")


Causes = tuple[Thrown, ...]  # outermost first


def read_causes(chain: list[dict[str, Any]] | None) -> Causes:
    return tuple(
        Thrown(tuple(link["types"]), link["message"], tuple(map(Frame._make, link["frames"])), link.get("guard"))
        for link in chain or ()
    )
