"""Which stored value an input of a request is meant to name, as `orderId` names the key of an order."""

from dataclasses import dataclass

from autotest.model.schema import ColumnKind
from autotest.search.core.case import Carried, Shape, Slot
from autotest.search.core.handler import Handler
from autotest.search.flows import names
from autotest.search.flows.set_ups import SetUp
from autotest.search.flows.tables import Tables
from autotest.search.inputs.kinds import Place, ValueKind

_MOST_GUESSES = 3  # of tables, for an id whose name says no more
_KEYS_BY_INPUT = {
    ValueKind.INTEGER: (ColumnKind.INTEGER, ColumnKind.DECIMAL),
    ValueKind.UUID: (ColumnKind.UUID, ColumnKind.TEXT, ColumnKind.BINARY),
    ValueKind.TEXT: (ColumnKind.TEXT, ColumnKind.UUID, ColumnKind.INTEGER, ColumnKind.BINARY),
}


@dataclass(frozen=True, slots=True)
class Link:
    """A column whose value an input may take."""

    table: str
    column: str = ""  # empty for the key
    is_likely: bool = True  # the usual request takes it, if it sends the input at all

    def to(self, row: SetUp, slot: Slot) -> Carried:
        return Carried(row.name, self.column, is_number=slot.kind is ValueKind.INTEGER)


class Links:
    """The links of one endpoint's inputs."""

    def __init__(self, tables: Tables, handler: Handler) -> None:
        self.related = tables.related(handler)
        self._tables = tables
        self._handler = handler

    def of(self, slot: Slot) -> list[Link]:
        """The likeliest first. An input that names nothing stored has none."""
        if slot.kind not in _KEYS_BY_INPUT or slot.origin != "request" or slot.path[0] == Place.FILE:
            return []
        *outer, name = [str(part) for part in slot.path[1:] if not str(part).isdigit()] or ["id"]
        if slot.path[0] == Place.PATH:
            outer = self._segments_before(name)
        elif slot.path[0] == Place.FORM:
            outer = outer[1:]  # the first is the name of the parameter
        *noun, last = names.nouns(name) or [""]
        if last in ("id", "uuid") or (last == "list" and noun[-1:] == ["id"]):
            return self._keys(slot, " ".join(word for word in noun if word != "id"), outer)
        return self._columns(slot, name, outer)

    def _keys(self, slot: Slot, noun: str, outer: list[str]) -> list[Link]:
        tables = self._tables
        is_parent = names.nouns(noun)[:1] == ["parent"]
        candidates = [self._through_foreign_key(noun or "".join(outer[-1:])), tables.named(noun)]
        if not noun:
            candidates += [tables.named(name) for name in reversed(outer[-1:])]
        candidates += [table for table in self.related if noun and noun in tables.noun(table)]
        is_named = any(candidates)
        candidates += self.related[:_MOST_GUESSES]
        fitting = [table for table in dict.fromkeys(candidates) if table and self._fits(slot, table)]
        is_likely = (is_named or not noun or slot.path[0] == Place.PATH) and not is_parent
        return [Link(table, is_likely=is_likely and table == fitting[0]) for table in fitting]

    def _columns(self, slot: Slot, name: str, outer: list[str]) -> list[Link]:
        """For `categoryName`, for the `name` in a `category` object, for a list of `roles`, and for `/{username}`."""
        tables = self._tables
        words = names.nouns(name)
        is_in_path = slot.path[0] == Place.PATH
        links = []
        for split in range(1, len(words)):
            table = tables.named(" ".join(words[:split]))
            if table and (column := tables.column_named(table, " ".join(words[split:]))):
                is_own = table in self.related[:1] and self._handler.is_changing and not is_in_path
                is_unique = (column.name,) in tables[table].unique
                links.append(Link(table, column.name, is_likely=not is_own and (is_unique or is_in_path)))
        if "of" not in words and (table := tables.named(name)):  # `numberOfBooks` is no book
            links += [Link(table, column, is_in_path) for column in self._labels(table) if slot.kind is ValueKind.TEXT]
            links += [Link(table)] if self._fits(slot, table) and slot.kind is not ValueKind.TEXT else []
        enclosing = [self._through_foreign_key(each) or tables.named(each) for each in outer[-1:]]
        is_in_object = slot.path[0] == Place.BODY and len(slot.path) > 2 and not str(slot.path[-2]).isdigit()
        for table in dict.fromkeys([*enclosing, *self.related[:_MOST_GUESSES]]):
            column = tables.column_named(table, name) if table else None
            if not table or not column or column.kind not in _KEYS_BY_INPUT[slot.kind] or names.is_password(name):
                continue
            if is_in_path or (is_in_object and table in enclosing) or column.name in self._labels(table):
                links.append(Link(table, column.name, is_likely=is_in_path))
        if is_in_path and not links and slot.kind is not ValueKind.TEXT and slot.default is not Shape.ABSENT:
            return [Link(link.table, is_likely=False) for link in self._keys(slot, "", outer)]
        return list(dict.fromkeys(links))

    def _labels(self, table: str) -> list[str]:
        """The text columns by which a row is known."""
        described = self._tables[table]
        unique = [columns[0] for columns in (*described.unique, described.primary_key) if len(columns) == 1]
        return [
            column.name
            for column in described.columns
            if column.kind is ColumnKind.TEXT
            and (column.name in unique or column.name in ("name", "code", "type", "username", "email"))
        ]

    def _through_foreign_key(self, noun: str) -> str | None:
        """`customerId` names an account if some table's `customer_id` refers to the accounts."""
        for table in (*self.related, *self._tables.names) if noun else ():
            for column, target in self._tables.references(table).items():
                if names.same_name(column, f"{noun} id"):
                    return target
        return None

    def _fits(self, slot: Slot, table: str) -> bool:
        key = self._tables.key_column(table)
        return key is not None and key.kind in _KEYS_BY_INPUT[slot.kind]

    def _segments_before(self, variable: str) -> list[str]:
        before = self._handler.path.partition("{" + variable)[0]
        return [segment for segment in before.split("/") if self._tables.named(segment) and "{" not in segment]
