"""How an account's role is stored, and what gives a new account another one."""

from collections.abc import Iterator, Mapping, Sequence

from autotest.model.schema import Column, ColumnKind, Row
from autotest.search.core.case import Carried
from autotest.search.flows import names
from autotest.search.flows.rows import found_row, insert_for, inserted_row
from autotest.search.flows.set_ups import Action, Grant, SetUp, Update
from autotest.search.flows.world import World
from autotest.search.inputs.authorities import ROLE_PREFIX
from autotest.search.inputs.roles import Roles


def granting(world: World, grant: Grant, account: SetUp) -> Action | None:
    """What gives the account this role."""
    if grant.account_column:
        target = world.tables[grant.table].column(grant.account_column)
        is_key = target is not None and world.tables.referenced_by(grant.table, target) == account.table
        own = Carried(account.name, "" if is_key else grant.account_column)
        given = {grant.account_column: own, grant.column: grant.value}
        return insert_for(world, grant.table, len(world.people), lambda _: None, given)
    key = world.tables.key_column(grant.table)
    return Update(grant.table, (key.name, Carried(account.name)), ((grant.column, grant.value),)) if key else None


def role_rows(world: World, seeded: Mapping[str, list[Row]], roles: Roles) -> list[SetUp]:
    """The rows of the table of roles. If it is empty, each role that the code names is inserted."""
    table = world.tables.named("role") or world.tables.named("authority")
    label = _label_column(world, table) if table else None
    if table is None or label is None or world.tables.key_column(table) is None or _accounts_column(world, table):
        return []
    set_ups = []
    for row in seeded[table]:
        name = world.free_name(f"{(row[label.name] or '').removeprefix(ROLE_PREFIX)} role")
        if found := found_row(world, table, row, seeded[table], name, f"the role {row[label.name]}"):
            set_ups.append(world.put(found))
    for number, role in enumerate(() if seeded[table] else world.tables.constants(table, label) or roles.real):
        if insert := insert_for(world, table, number, lambda _: None, {label.name: role}):
            name = world.free_name(f"{role.removeprefix(ROLE_PREFIX)} role")
            set_ups.append(world.put(inserted_row(world, insert, name, f"the role {role}")))
    return set_ups


def grants(
    world: World, account: SetUp, seeded: Mapping[str, list[Row]], roles: Roles, written: Sequence[str] = ()
) -> list[Grant]:
    """One for each role that the account's table, or a table that joins it, can hold.

    The tables that were `written` along with the account come first, since a schema may have a join table left over.
    """
    tables = world.tables
    stored_roles = world.roles
    for table in dict.fromkeys((account.table, *written, *tables.names)):
        account_column = "" if table == account.table else _accounts_column(world, table, account.table)
        if table != account.table and not account_column:
            continue
        for column in tables[table].columns:
            if stored_roles and tables.referenced_by(table, column) == stored_roles[0].table:
                return list(_of_rows(world, stored_roles, table, column.name, account_column))
            is_own_or_small = table == account.table or len(tables[table].columns) <= 3
            if names.is_role(column.name) and is_own_or_small and not tables.referenced_by(table, column):
                sample = account.row.get(column.name) if table == account.table else None
                values = _spellings(world, table, column, sample, roles)
                in_seed_rows = sorted({value for row in seeded[table] if (value := row[column.name])})
                values = values or {f"role {value}" if value.isdecimal() else value: value for value in in_seed_rows}
                return [Grant(role, table, column.name, value, value, account_column) for role, value in values.items()]
    flags = [each.name for each in tables[account.table].columns if names.is_admin_flag(each.name)]
    return [Grant("ADMIN", account.table, flag, "true", "true") for flag in flags[:1]]


def _of_rows(world: World, rows: list[SetUp], table: str, column: str, account_column: str) -> Iterator[Grant]:
    label = _label_column(world, rows[0].table)
    assert label is not None
    for row in rows:
        key = world.tables.key_of(row.table, row.row) or ""
        yield Grant(row.row.get(label.name) or "", table, column, Carried(row.name), key, account_column)


def _spellings(world: World, table: str, column: Column, sample: str | None, roles: Roles) -> dict[str, str]:
    constants = world.tables.constants(table, column) or tuple(roles.constants.values())
    if column.kind is ColumnKind.INTEGER:
        return {constant: str(ordinal) for ordinal, constant in enumerate(constants)}
    if constants:
        return {constant: constant for constant in constants}
    is_bare = sample is not None and not sample.startswith(ROLE_PREFIX)
    spelled = [role.removeprefix(ROLE_PREFIX) if is_bare else role for role in roles.real]
    return {role: role.lower() if sample and sample.islower() else role for role in spelled}


def _label_column(world: World, table: str) -> Column | None:
    texts = [each for each in world.tables[table].columns if each.kind in (ColumnKind.TEXT, ColumnKind.OTHER)]
    named = [each for each in texts if names.is_role(each.name) or each.name in ("name", "code", "type")]
    return next(iter(named or texts), None)


def _accounts_column(world: World, table: str, accounts: str | None = None) -> str:
    """The column by which the table refers to `accounts`, or to any table with a password."""
    for column, target in world.tables.references(table).items():
        has_password = any(names.is_password(each.name) for each in world.tables[target].columns)
        if target == accounts or (accounts is None and has_password):
            return column
    return ""
