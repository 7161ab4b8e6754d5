"""The surroundings that the worker can simulate, and which of them the project's code has read."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


class Influence(enum.Enum):
    """Something besides the request and the mocks on which an answer can depend."""

    CLOCK = enum.auto()
    MACHINE = enum.auto()
    CHANCE = enum.auto()  # draws that the worker can decide
    ENTROPY = enum.auto()  # what stays random: a UUID, random bytes, a stream of numbers
    ORDER = enum.auto()  # of a hashed collection; seen at start-up, and in replays that change it


class HashOrder(enum.Enum):
    """The order in which a collection that promises none, such as `Set.of` or a `HashMap`, gives its members."""

    OWN = enum.auto()
    REVERSED = enum.auto()
    ROTATED = enum.auto()


@dataclass(frozen=True, slots=True)
class Machine:
    """Another computer. The worker also gives it another home, temporary folder and host name."""

    properties: tuple[tuple[str, str], ...]  # the worker alters the other system properties of the machine by itself
    processors: int
    variable: str | None  # the value of every environment variable; None where all are unset


@dataclass(frozen=True, slots=True)
class Environment:
    """What the project's code sees of its surroundings. The defaults are the JVM's own, with typical random draws."""

    zone: str | None = None
    locale: str | None = None
    minutes_later: int = 0
    moment: str | None = None  # a local date and time in ISO form, in place of `minutes_later`
    tick_millis: int = 0  # by which each reading moves the clock on, as on a slow machine
    machine: Machine | None = None
    draws: tuple[float, ...] = ()  # what random draws give in turn, as fractions of their ranges
    order: HashOrder = HashOrder.OWN


@dataclass(frozen=True, slots=True)
class Influences:
    """What the project's code has read of its surroundings, and when."""

    in_case: frozenset[Influence] = frozenset()
    at_start: frozenset[Influence] = frozenset()  # while the context made its beans
    by_initializer: Mapping[str, frozenset[Influence]] = field(default_factory=dict)  # of each class so far


def write_environment(environment: Environment) -> dict[str, object]:
    machine = environment.machine
    return {
        "zone": environment.zone,
        "locale": environment.locale,
        "minutes": environment.minutes_later,
        "moment": environment.moment,
        "tickMillis": environment.tick_millis,
        "machine": machine
        and {"properties": dict(machine.properties), "processors": machine.processors, "variable": machine.variable},
        "draws": [repr(draw) for draw in environment.draws],
        "order": environment.order.name,
    }


def read_influences(raw: dict[str, Any]) -> Influences:
    by_initializer = {name: _read_kinds(kinds) for name, kinds in raw["classes"].items()}
    return Influences(_read_kinds(raw["case"]), _read_kinds(raw["context"] or []), by_initializer)


def _read_kinds(names: list[str]) -> frozenset[Influence]:
    return frozenset(Influence[name] for name in names)
