"""Which table a name stands for, and which tables an endpoint is likely to use."""

import re
from collections import Counter
from collections.abc import Sequence

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ClassInfo, InstructionKind
from autotest.model.java_types import simple_name
from autotest.model.schema import Column, ColumnKind, Row, Table
from autotest.search.core.handler import Handler
from autotest.search.flows.names import nouns, same_name
from autotest.search.inputs.stored_texts import allowed_texts
from autotest.search.name_guesses import noun_of

_ENTITY_ANNOTATIONS = ("Entity", "Table", "TableName")
_LONGEST_PREFIX = 3  # letters, as in `sys_user`
# How much each kind of mention says that an endpoint is about a table.
_IN_LAST_SEGMENT = 8
_IN_CONTROLLER = 5
_IN_OTHER_SEGMENT = 4
_IN_SIGNATURE = 3
_IN_CODE = 2
_REFERS_TO_MAIN_TABLE = 1
_NEAR_MISS = 0.4  # of a mention, where a name is only the last word of the table's


class Tables:
    """The application's tables, with the entity classes that map them."""

    def __init__(self, tables: Sequence[Table], catalog: Catalog) -> None:
        self._catalog = catalog
        self._tables = {table.name: table for table in sorted(tables, key=lambda table: table.name)}
        self._entities: dict[str, ClassInfo] = {}
        self._by_spelling = {"".join(nouns(name)): name for name in self._tables}
        self._words = {name: nouns(name) or [name] for name in self._tables}
        first_words = Counter(words[0] for words in self._words.values())
        for name, words in self._words.items():
            is_prefix = len(words[0]) <= _LONGEST_PREFIX or first_words[words[0]] > len(self._tables) / 2
            if len(words) > 1 and is_prefix and words[0] not in self._by_spelling:
                self._words[name] = words[1:]
                self._by_spelling.setdefault("".join(words[1:]), name)
        self._add_entities()

    def __getitem__(self, name: str) -> Table:
        return self._tables[name]

    def __contains__(self, name: str) -> bool:
        return name in self._tables

    @property
    def names(self) -> list[str]:
        return list(self._tables)

    def noun(self, table: str) -> str:
        """What one row is called: `order item` for `oms_order_items`."""
        return " ".join(self._words[table])

    def key_column(self, table: str) -> Column | None:
        """None where the primary key is missing or has several columns."""
        key = self._tables[table].primary_key
        return self._tables[table].column(key[0]) if len(key) == 1 else None

    def key_of(self, table: str, row: Row) -> str | None:
        column = self.key_column(table)
        return row.get(column.name) if column else None

    def named(self, name: str) -> str | None:
        """The table that the name ends in, as `fromWallet` ends in `wallets`."""
        words = nouns(name)
        for start in range(len(words)):
            if table := self._by_spelling.get("".join(words[start:])):
                return table
        return None

    def referenced_by(self, table: str, column: Column) -> str | None:
        """The table whose key the column holds, by a foreign key or else by its name."""
        if column.references:
            return column.references if column.references in self._tables else None
        *noun, last = nouns(column.name) or [""]
        target = self.named(" ".join(noun)) if last == "id" else None
        return None if target == table else target

    def references(self, table: str) -> dict[str, str]:
        """The tables that its columns refer to, by column."""
        targets = {column.name: self.referenced_by(table, column) for column in self._tables[table].columns}
        return {column: target for column, target in targets.items() if target}

    def column_named(self, table: str, name: str) -> Column | None:
        return next((column for column in self._tables[table].columns if same_name(column.name, name)), None)

    def constants(self, table: str, column: Column) -> tuple[str, ...]:
        """The values that the column may hold, if the schema or the entity's enum lists them."""
        entity = self._entities.get(table)
        for declared in entity.fields if entity else ():
            info = self._catalog.find(declared.type.name) if same_name(declared.name, column.name) else None
            if info and info.is_enum:
                return info.constants
        if column.allowed or column.kind is not ColumnKind.TEXT:
            return column.allowed
        return allowed_texts(self._catalog, self.noun(table), column.name)

    def related(self, handler: Handler) -> list[str]:
        """The tables that the endpoint may use, the likeliest first."""
        scores: dict[str, float] = {}

        def count(names: Sequence[str], weight: float) -> None:
            mentions: dict[str, float] = {}
            for name in names:
                for table, share in self._mentioned_in(name).items():
                    mentions[table] = max(share, mentions.get(table, 0))
            for table, share in mentions.items():
                scores[table] = scores.get(table, 0) + weight * share

        segments = [segment for segment in handler.path.split("/") if segment and "{" not in segment]
        signature = [handler.method.returns, *(parameter.type for parameter in handler.parameters)]
        owners = {each.owner for each in handler.reach.instructions(InstructionKind.CALL, InstructionKind.NEW)}
        count(segments[-1:], _IN_LAST_SEGMENT)
        count(segments[:-1], _IN_OTHER_SEGMENT)
        count([simple_name(handler.endpoint.controller)], _IN_CONTROLLER)
        count([part.simple_name for each in signature for part in each.parts()], _IN_SIGNATURE)
        count([*(simple_name(name) for name in owners if self._catalog.owns(name)), *self._in_sql(handler)], _IN_CODE)
        if main := min(scores, key=lambda table: (-scores[table], table), default=None):
            for table in self._tables:
                if table != main and main in self.references(table).values():
                    scores[table] = scores.get(table, 0) + _REFERS_TO_MAIN_TABLE
        return sorted(scores, key=lambda table: (-scores[table], table))

    def _mentioned_in(self, name: str) -> dict[str, float]:
        """`OrderItemService` mentions `order_items` fully, and `orders` by half."""
        words = nouns(name)
        found: dict[str, float] = {}
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                if table := self._by_spelling.get("".join(words[start:end])):
                    found[table] = end - start
        if not found:
            return {table: _NEAR_MISS for table, own in self._words.items() if own[-1] in words}
        return {table: length / max(found.values()) for table, length in found.items()}

    def _in_sql(self, handler: Handler) -> list[str]:
        texts = (each.name.lower() for each in handler.reach.instructions(InstructionKind.TEXT))
        return [name for text in texts for name in re.findall(r"\b(?:from|join|into|update)\s+[`\"]?(\w+)", text)]

    def _add_entities(self) -> None:
        for name in sorted(self._catalog.headers):
            info = self._catalog.find(name) if "$" not in name else None
            if info is None or not info.annotations.has(*_ENTITY_ANNOTATIONS):
                continue
            noun = noun_of(simple_name(name))
            declared = (info.annotations.text(each, "name", "value") for each in reversed(_ENTITY_ANNOTATIONS))
            spellings = ("".join(nouns(each)) for each in (*declared, simple_name(name), noun))
            if table := next((self._by_spelling[each] for each in spellings if each in self._by_spelling), None):
                self._entities[table] = info
                self._by_spelling.setdefault("".join(nouns(noun)), table)
