"""Turns what a running database says about its tables into `Table`s, and pairs up changed rows."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from autotest.database.servers import Product
from autotest.model.schema import Column, ColumnKind, Row, RowChange, Table

Query = Callable[[str], Sequence[Sequence[str]]]
_Facts = Mapping[str, Any]  # of one table, as `FlowProbe.describe` gives them

_KINDS = {
    ColumnKind.UUID: r"uuid",
    ColumnKind.TEXT: r"(n?var|bp|n)?char.*|(long)?varchar.*|\w*text|n?clob|enum.*|set",
    ColumnKind.INTEGER: r"(tiny|small|medium|big)?(int(eger|\d)?|serial)\b.*|year",
    ColumnKind.DECIMAL: r"(numeric|decimal|decfloat|double|real|float\d?|money)\b.*",
    ColumnKind.DATE: r"date",
    ColumnKind.TIME: r"time(tz)?\b.*",
}
_KINDS_BY_FORMAT = {
    "BOOLEAN": ColumnKind.BOOLEAN,
    "TIMESTAMP": ColumnKind.TIMESTAMP,
    "BINARY": ColumnKind.BINARY,
    "BINARY_UUID": ColumnKind.UUID,
    "JSON": ColumnKind.JSON,
}
_UNLIMITED = 1 << 24  # drivers give a text of any length a size beyond this
_QUOTED = re.compile(r"'((?:[^']|'')*)'")
_CAST = re.compile(r"::[\w ]+(\[\])?")
_BRACKETED_ITEM = re.compile(r"(?<=[(,])\(('(?:[^']|'')*'|-?\d+)\)")  # as HSQLDB spells a list
_LIST_CHECK = re.compile(
    r"(?is)(?:check)?[\s(]*([\w.\"`]+)[\s)]*(?:in\s*\(|=\s*any\s*\()([^()]*|\(array[^()]*\))[\s)]*"
)

# Each gives a table's name and a check on it. An enum type is spelled as the check that it amounts to.
_MARIADB_CHECKS = (
    "select table_name, check_clause from information_schema.check_constraints union all "
    "select table_name, concat(column_name, ' in ', substr(column_type, 5)) from information_schema.columns "
    "where data_type = 'enum'"
)
_STANDARD_CHECKS = (
    "select t.table_name, c.check_clause from information_schema.check_constraints c "
    "join information_schema.table_constraints t on t.constraint_name = c.constraint_name"
)
_CHECKS = {
    Product.POSTGRESQL: (
        "select relname, pg_get_constraintdef(k.oid) from pg_constraint k join pg_class c on c.oid = conrelid "
        "where contype = 'c' union all "
        "select relname, attname || ' in (' || string_agg(quote_literal(enumlabel), ', ' order by enumsortorder) "
        "|| ')' from pg_attribute join pg_enum on enumtypid = atttypid join pg_class c on c.oid = attrelid "
        "group by relname, attname"
    ),
    Product.MYSQL: _MARIADB_CHECKS,
    Product.MARIADB: _MARIADB_CHECKS,
    Product.H2: _STANDARD_CHECKS,
    Product.HSQLDB: _STANDARD_CHECKS,
}
_OLD_H2_CHECKS = "select table_name, check_expression from information_schema.constraints where check_expression <> ''"


def read_tables(described: Mapping[str, _Facts], product: Product, query: Query) -> tuple[Table, ...]:
    """Returns the tables in the order of their names."""
    allowed: dict[tuple[str, str], tuple[str, ...]] = {}
    holding_json = set()  # in MariaDB, such a column is a text with a check
    for table, check in _checks(product, query):
        if listed := listed_values(check):
            allowed[table.lower(), listed[0]] = listed[1]
        elif valid := re.fullmatch(r"json_valid\(`(.*)`\)", check):
            holding_json.add((table.lower(), valid[1].lower()))
    return tuple(_table(name, facts, allowed, holding_json) for name, facts in sorted(described.items()))


def listed_values(check: str) -> tuple[str, tuple[str, ...]] | None:
    """For a check that lists a column's values, returns the column and the values."""
    found = _LIST_CHECK.fullmatch(_BRACKETED_ITEM.sub(r"\1", _CAST.sub("", check)))
    if found is None:
        return None
    values = _texts_in(found[2]) or tuple(re.findall(r"-?\d+", found[2]))
    return re.sub(r'.*\.|["`]', "", found[1]).lower(), values


def row_changes(table: Table, gone: Sequence[Row], new: Sequence[Row]) -> Iterator[RowChange]:
    """A row that is gone and a new one with the same primary key are one update."""

    def key_of(row: Row) -> tuple[str | None, ...]:
        return tuple(row[name] for name in table.primary_key)

    new_keys = set(map(key_of, new)) if table.primary_key else set()
    updated = {key_of(row): row for row in gone if key_of(row) in new_keys}
    yield from (RowChange(table.name, row, None) for row in gone if key_of(row) not in updated)
    yield from (RowChange(table.name, updated.get(key_of(row)), row) for row in new)


def _checks(product: Product, query: Query) -> Sequence[Sequence[str]]:
    if product is Product.SQLITE:
        statements = query("select name, sql from sqlite_master where type = 'table'")
        return [(name, check) for name, sql in statements for check in re.findall(r"(?i)check\s*\([^)]*\)", sql)]
    if product is Product.H2 and query("select h2version()")[0][0].startswith("1."):
        return query(_OLD_H2_CHECKS)
    return query(_CHECKS[product])


def _table(
    name: str,
    facts: _Facts,
    allowed: Mapping[tuple[str, str], tuple[str, ...]],
    holding_json: Collection[tuple[str, str]],
) -> Table:
    references = {each["fkcolumn_name"].lower(): each["pktable_name"].lower() for each in facts["references"]}
    columns = []
    for each in facts["columns"]:
        if each["table_name"] != facts["name"]:  # JDBC takes the name as a pattern
            continue
        column = each["column_name"].lower()
        type_name = each["type_name"].lower()
        values = allowed.get((facts["name"].lower(), column), ())
        if type_name.startswith("enum("):
            values = _texts_in(each["type_name"])
        form = "JSON" if (facts["name"].lower(), column) in holding_json else facts["formats"][column]
        kind = _KINDS_BY_FORMAT.get(form) or _kind_of(type_name, bool(values))
        size = int(each["column_size"] or 0)
        if kind is ColumnKind.INTEGER and each.get("num_prec_radix") == "2":
            size = len(str(2 ** (size - 1)))  # it is given in bits
        is_sized = kind in (ColumnKind.TEXT, ColumnKind.INTEGER, ColumnKind.DECIMAL, ColumnKind.BINARY)
        is_generated = "YES" in (each.get("is_autoincrement"), each.get("is_generatedcolumn"))
        columns.append(
            Column(
                name=column,
                kind=kind,
                size=size if is_sized and 0 < size < _UNLIMITED else None,
                is_nullable=each["is_nullable"] != "NO" and column not in facts["key"],
                has_default=is_generated or (each["column_def"] or "null").lower() != "null",
                references=references.get(column),
                allowed=values,
            )
        )
    key = tuple(facts["key"])
    unique = _unique(facts, [column.name for column in columns])
    return Table(name, tuple(columns), key, tuple(each for each in unique if set(each) != set(key)))


def _unique(facts: _Facts, columns: Sequence[str]) -> list[tuple[str, ...]]:
    """An index on an expression, such as `upper(email)`, counts for the columns in it."""
    by_index: dict[str, list[str]] = {}
    for each in facts["indexes"]:
        if each["column_name"] and each["non_unique"].lower() in ("0", "f", "false"):
            words = re.findall(r"\w+", _CAST.sub("", each["column_name"].lower()))
            by_index.setdefault(each["index_name"], []).extend(word for word in words if word in columns)
    return list(dict.fromkeys(tuple(names) for names in by_index.values() if names))


def _kind_of(type_name: str, has_listed_values: bool) -> ColumnKind:
    kinds = (kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, type_name))
    if type_name.endswith("array"):
        return ColumnKind.OTHER
    return next(kinds, ColumnKind.TEXT if has_listed_values else ColumnKind.OTHER)


def _texts_in(sql: str) -> tuple[str, ...]:
    return tuple(text.replace("''", "'") for text in _QUOTED.findall(sql))
