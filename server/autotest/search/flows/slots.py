"""What a case of a flow can change: the caller, which rows the request names, which other rows exist, and how."""

import dataclasses
from collections.abc import Callable, Iterator

from autotest.model.endpoint import Endpoint
from autotest.model.schema import ColumnKind
from autotest.search.core.case import Carried, Case, Option, Shape, Slot, Value
from autotest.search.dates.moment import Moment
from autotest.search.example_ids import OTHER_UUID
from autotest.search.flows import names
from autotest.search.flows.links import Link, Links
from autotest.search.flows.set_ups import WHO, Find, Send, SetUp, background, earlier, json_texts
from autotest.search.flows.world import World
from autotest.search.inputs.kinds import NUMBER_KINDS, ValueKind
from autotest.search.inputs.options import GIVEN, distinct
from autotest.search.inputs.request_model import RequestModel
from autotest.search.name_guesses import article_for

_MOST_BACKGROUND_TABLES = 5
_MOST_EARLIER_INPUTS = 10  # each change of one runs the rest of the chain again
_MISSING_NUMBER = 99_999  # below the keys that are generated, and above those of seed rows
_CHOICES = (ValueKind.ENUM, ValueKind.BOOLEAN)


class FlowSlots:
    """The slots of one endpoint. `usual` holds the values that take the place of the request's own defaults."""

    def __init__(self, world: World, links: Links, usual: Case, request_of: Callable[[Endpoint], RequestModel]) -> None:
        self._world = world
        self._links = links
        self._usual = usual
        self._request_of = request_of

    @property
    def who(self) -> Slot:
        options = [Option(Carried(each.name), caller_phrase(each)) for each in self._world.people]
        default = self._usual.get(WHO, Shape.ABSENT)
        options = distinct([*options, Option(Shape.ABSENT, "is anonymous")], default)
        return Slot(WHO, "the caller", "caller", ValueKind.ROLE, default, tuple(options))

    @property
    def background_tables(self) -> list[str]:
        """Rows that come along with another row are there when that one is."""
        tables = []
        for rows in filter(None, map(self._world.rows.get, self._links.related)):
            finding = rows[0].actions[0]
            is_side_row = isinstance(finding, Find) and isinstance(finding.value, Carried)
            tables.append(self._world[rows[0].needs[0]].table if is_side_row else rows[0].table)
        return list(dict.fromkeys(tables))[:_MOST_BACKGROUND_TABLES]

    def background_slot(self, set_up: SetUp) -> Slot:
        path = background(set_up.name)
        default = self._usual.get(path, Shape.ABSENT)
        what = row_phrase(self._world, set_up)
        options = [Option(Shape.PRESENT, f"there is {what}"), Option(Shape.ABSENT, names.absence_phrase(what))]
        return Slot(path, "", "state", ValueKind.SHAPE, default, tuple(distinct(options, default)))

    def background(self, case: Case) -> Iterator[Slot]:
        """Those that the case sets, and the usual row of each related table that its chain lacks."""
        in_chain = {planned.set_up.name for planned in self._world.chain_of(case)}
        offered = [self._world.rows[table][0].name for table in self.background_tables]
        mentioned = [str(path[1]) for path in case if path == background(str(path[-1]))]
        for name in dict.fromkeys([*mentioned, *(name for name in offered if name not in in_chain)]):
            yield self.background_slot(self._world[name])

    def of_request(self, slot: Slot, may_guess_tables: bool) -> Slot:
        """The request's own slot, with its usual value in this flow and the rows that it may name."""
        default = self._usual.get(slot.path, slot.default)
        links = self._links.of(slot) if slot.origin == "request" else []
        if not isinstance(default, Carried):
            own = [Option(slot.default, GIVEN)] if default is Shape.ABSENT else []
            options = [*self._guesses(slot, links), *self.tokens(slot), *own, *slot.options]
            return dataclasses.replace(slot, default=default, options=tuple(distinct(options, default)))
        options = list(self._other_rows(slot, default))
        options += self._guesses(slot, links) if may_guess_tables else []
        options += [each for each in slot.options if each.violates or each.is_mistake or each.value is Shape.ABSENT]
        # As an enum it is tried again on each new path, and never steered to a made-up number.
        options = distinct(options, default)
        return dataclasses.replace(slot, default=default, options=tuple(options), kind=ValueKind.ENUM, is_read=True)

    def of_earlier_steps(self, case: Case) -> list[Slot]:
        """The numbers, dates and choices with which the chain's rows are made, the latest row first."""
        slots: list[Slot] = []
        for planned in reversed(self._world.chain_of(case)):
            set_up = planned.set_up
            action = set_up.actions[0] if set_up.actions and not set_up.person and not set_up.like else None
            if not isinstance(action, Send):
                continue
            for slot in self._request_of(action.endpoint).slots(action.case):
                value = action.case.value_of(slot)
                if _can_be_steered(slot, value):
                    slots.append(self._earlier_slot(set_up, slot, value))
        is_set = [slot for slot in slots[_MOST_EARLIER_INPUTS:] if slot.path in case]
        return slots[:_MOST_EARLIER_INPUTS] + is_set

    def _earlier_slot(self, set_up: SetUp, slot: Slot, value: Value) -> Slot:
        path = earlier(set_up.name, slot.path)
        default = self._usual.get(path, value)
        valid = [each for each in slot.options if not (each.is_mistake or each.violates or each.value is Shape.ABSENT)]
        options = distinct([Option(slot.default), *valid], default) if slot.kind in _CHOICES else []
        label = f"the {' '.join(names.nouns(self._world.origin(set_up.name).name))}'s {slot.label}"
        return Slot(path, label, "state", slot.kind, default, tuple(options))

    def _other_rows(self, slot: Slot, default: Carried) -> Iterator[Option]:
        world = self._world
        if default.column.startswith("$"):
            yield Option("unknown", "is unknown", is_notable=True)
            return
        origin = world.origin(default.source)
        noun = world.tables.noun(origin.table)
        link = Link(origin.table, default.column)
        yield Option(self._missing(slot, link), f"names no {noun}", is_notable=True)
        rows = world.rows.get(origin.table, [])
        for state in world.states.get(origin.table, []) if rows and origin is rows[0] else []:
            yield Option(link.to(state, slot), f"names {row_phrase(world, state)}")
        for row in rows:
            is_new = row is origin and world[default.source] is not origin
            yield Option(link.to(row, slot), f"names a new {noun}" if is_new else f"names {row_phrase(world, row)}")
        for each in world.people:  # code often spares an administrator's account, or the caller's own
            if each.table == origin.table and each.person and not each.person.is_ordinary:
                yield Option(link.to(each, slot), f"names a user who {caller_phrase(each)}")

    def _guesses(self, slot: Slot, links: list[Link]) -> list[Option]:
        rows = [(link, row) for link in links for row in self._world.rows.get(link.table, [])[:2]]
        return [
            Option(link.to(row, slot), f"is that of {row_phrase(self._world, row)}")
            for link, row in rows
            if not link.column or row.row.get(link.column)
        ]

    def tokens(self, slot: Slot) -> list[Option]:
        """For an input that takes what signing in has answered, such as a refresh token."""
        person = next(iter(self._world.people), None)
        if person is None or slot.kind is not ValueKind.TEXT or not names.is_token(slot.label):
            return []
        paths = [path for path, _ in json_texts(person.row.get("$")) if names.is_token(path.rpartition(".")[2])]
        paths.sort(key=lambda path: not names.same_name(path.rpartition(".")[2], slot.label))
        return [Option(Carried(person.name, path), f"is the caller's {path.rpartition('.')[2]}") for path in paths]

    def _missing(self, slot: Slot, link: Link) -> Value:
        key = self._world.tables.key_column(link.table)
        if slot.kind is ValueKind.INTEGER:
            return _MISSING_NUMBER
        if link.column or key is None:
            return "nobody@example.com" if "@" in str(slot.default) else "unknown"
        return str(_MISSING_NUMBER) if key.kind is ColumnKind.INTEGER else OTHER_UUID


def caller_phrase(set_up: SetUp) -> str:
    assert set_up.person is not None
    if not set_up.person.is_ordinary:
        return names.role_phrase(set_up.person.role)
    return "is an ordinary user" if set_up.name == names.PEOPLE[0] else "is another user"


def row_phrase(world: World, set_up: SetUp) -> str:
    """As in "a second order", or "an order that is paid"."""
    origin = world.origin(set_up.name)
    noun = world.tables.noun(origin.table) if origin.table else "user"
    described = origin.phrase or f"{article_for(noun.capitalize())} {noun}"
    return described if set_up is origin else f"{described} that {set_up.phrase}"


def _can_be_steered(slot: Slot, value: Value) -> bool:
    if isinstance(value, Carried | Shape) or slot.is_identifier or slot.origin != "request":
        return False
    return slot.kind in (*NUMBER_KINDS, *_CHOICES) or isinstance(value, Moment)
