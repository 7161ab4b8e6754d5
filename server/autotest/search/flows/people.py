"""Finds the application's callers: two of the ordinary role, and one of each other role.

An account is registered where an endpoint does that, and inserted otherwise. It signs in as a client would. Only
where that cannot be found out does Spring Security's test support stand in.
"""

import dataclasses
import hashlib
from collections.abc import Callable, Iterator, Sequence

from autotest.libraries import known
from autotest.model.schema import RowChange
from autotest.search.core.case import Carried, Case, Path, Shape, Slot, Value
from autotest.search.core.explorer import Explorer
from autotest.search.examples import PASSWORD
from autotest.search.flows import names
from autotest.search.flows.database import SEEDED
from autotest.search.flows.grants import granting, grants, role_rows
from autotest.search.flows.rows import created_row, insert_for, inserted_by, inserted_row, needing
from autotest.search.flows.runner import FlowRunner, Flows, FlowTrial
from autotest.search.flows.set_ups import Grant, Insert, Person, SetUp, with_rows
from autotest.search.flows.sign_in import SignInWay, find_sign_in, guarded, login_columns, takes_password
from autotest.search.flows.variants import UPDATED, as_far_as_accepted, variant
from autotest.search.inputs.authorities import ROLE_PREFIX, adds_role_prefix, application_roles
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.roles import least_privileged
from autotest.search.name_guesses import is_plain_user_role, role_rank

_MOST_OTHER_ROLES = 4  # each costs a row in the access table and a test for every endpoint
_CASES_TO_REGISTER = 150

# Gives the account of the person with this number and name, or None if it cannot be made.
_AccountMaker = Callable[[int, str], SetUp | None]


class People:
    """Puts the callers into the world."""

    def __init__(self, flows: Flows, runners: Sequence[FlowRunner]) -> None:
        self._flows = flows
        self._world = flows.world
        self._runners = runners
        self._roles = application_roles(flows.context)
        flows.chains.database.restore(SEEDED)
        self._seeded = flows.chains.database.rows()
        self._stored_roles = self._world.roles = role_rows(self._world, self._seeded, self._roles)

    def find(self) -> None:
        if self._stored_roles:
            self._world.rows[self._stored_roles[0].table] = self._stored_roles
        self._find_out_about_csrf()
        probes = guarded(self._runners)
        fallback: _AccountMaker | None = None
        for make in self._account_makers() if probes else ():
            account = self._with_role(make(0, names.PEOPLE[0]), None)
            if account is None:
                continue
            fallback = fallback or make
            if way := find_sign_in(self._flows, account, self._runners, probes):
                self._add_all(make, way)
                return
        if self._flows.context.module.dialect.has_security_test and self._needs_caller(probes):
            self._add_stand_ins(fallback)

    def _find_out_about_csrf(self) -> None:
        if not self._flows.context.module.dialect.has_security_test:
            return
        changing = [each.around(Case()) for each in self._runners if each.handler.is_changing]
        forbidden = [each for each in changing if each.run(Case()).status == 403][:_MOST_OTHER_ROLES]
        self._world.needs_csrf_token = True
        self._world.needs_csrf_token = any(each.run(Case()).status != 403 for each in forbidden)

    def _needs_caller(self, probes: Sequence[FlowRunner]) -> bool:
        statuses = (probe.around(Case()).run(Case()).status for probe in probes)
        return any(status in (302, 401, 403) for status in statuses)

    def _account_makers(self) -> Iterator[_AccountMaker]:
        tables = self._world.tables
        passwords = {
            table: column.name
            for table in tables.names
            for column in tables[table].columns
            if names.is_password(column.name)
        }
        candidates = [each for each in self._runners if each.handler.is_changing and takes_password(each)]
        for runner in sorted(candidates, key=lambda each: not names.signs_up(each.endpoint)):
            if make := self._registering(runner, list(passwords)):
                yield make
        for table, column in passwords.items():
            for stored in _stored_passwords():
                yield self._inserting(table, column, stored)

    def _registering(self, runner: FlowRunner, tables: list[str]) -> _AccountMaker | None:
        def table_of(trial: FlowTrial) -> str | None:
            return next((table for table in inserted_by(trial) if table in tables and trial.is_success), None)

        inserted_roles = [each for each in self._stored_roles if isinstance(each.actions[0], Insert)]
        starts = [with_rows(start, *inserted_roles) for start in self._with_ordinary_role(runner)]
        trial = next((each for each in map(runner.around(Case()).attempt, starts) if table_of(each)), None)
        if trial is None and names.signs_up(runner.endpoint):
            seeking = runner.around(starts[0], seeks_success=True)
            found = Explorer(seeking, "").search_until(lambda each: each.is_success, _CASES_TO_REGISTER)
            trial = runner.around(Case()).attempt(seeking.whole(found.case)) if found else None
        table = table_of(trial) if trial else None
        if trial is None or table is None:
            return None
        usual = self._after_first_user(runner.around(trial.case), table)
        self._world.usual[runner.endpoint] = usual.usual
        self._world.succeeding.add(runner.endpoint)

        def make(number: int, name: str) -> SetUp | None:
            values = variant(usual, number) if number else {}
            others = with_rows(Case(), *self._world.people[:1]) if number else Case()
            made = as_far_as_accepted(usual, others, values, lambda each: table_of(each) == table)
            if made is None:
                return None
            alone = usual.run(made.case.without(others), in_detail=True)
            return created_row(usual, alone, table, name) if table_of(alone) else None

        return make

    def _after_first_user(self, runner: FlowRunner, table: str) -> FlowRunner:
        """Where whoever registers first becomes an administrator, someone does so before all of our people."""
        first = as_far_as_accepted(runner, Case(), variant(runner, UPDATED), lambda each: each.is_success)
        if first is None or table not in inserted_by(first):
            return runner
        founder = self._world.put(created_row(runner, runner.run(first.case, in_detail=True), table, "firstUser"))
        alone, second = runner.attempt(Case()), runner.attempt(with_rows(Case(), founder))
        if second.is_success and _roles_stored(second) != _roles_stored(alone):
            return runner.around(runner.whole(second.case))
        return runner

    def _with_ordinary_role(self, runner: FlowRunner) -> list[Case]:
        """The request with each spelling of the ordinary role, if it has an input for one."""
        slots = [each for each in runner.request.slots(Case()) if is_role_input(each)]
        stored = [each for each in self._stored_roles if is_plain_user_role(each.phrase.rpartition(" ")[2])]
        cases = []
        spellings = role_spellings(self._roles.ordinary)
        if slots and not adds_role_prefix(self._flows.context.catalog):  # a free text is stored whatever it is
            spellings.sort(key=lambda each: each != self._roles.ordinary)
        for spelling in spellings:
            values: dict[Path, Value] = {slot.path: spelling for slot in slots}
            for slot in slots:
                if slot.is_identifier and stored:
                    values[slot.path] = Carried(stored[0].name, is_number=slot.kind is ValueKind.INTEGER)
            cases.append(Case(values))
        return [*dict.fromkeys(cases), Case({slot.path: Shape.ABSENT for slot in slots}), Case()]

    def _inserting(self, table: str, column: str, stored: str) -> _AccountMaker:
        def make(number: int, name: str) -> SetUp | None:
            def parent(target: str) -> SetUp | None:
                return next(iter(self._world.rows.get(target, [])), None)

            insert = insert_for(self._world, table, number, parent, {column: stored})
            return inserted_row(self._world, insert, name) if insert else None

        return make

    def _with_role(self, account: SetUp | None, grant: Grant | None) -> SetUp | None:
        """Without a grant, an inserted account gets the ordinary role. Returns None if its set-up does not run."""
        if account is None:
            return None
        self._world.put(account)
        if grant is None and isinstance(account.actions[0], Insert):
            available = {each.role: each for each in self._grants(account)}
            grant = available[least_privileged(list(available))] if available else None
            if grant and grant.is_stored_by([RowChange(account.table, None, account.row)]):
                grant = None
        if grant and (action := granting(self._world, grant, account)):
            account = dataclasses.replace(account, actions=(*account.actions, action))
        return self._tried(account)

    def _tried(self, set_up: SetUp) -> SetUp | None:
        """Also notes, under `$`, the answer to signing in."""
        self._world.put(set_up)
        prepared = self._flows.chains.enter(self._world.chain_of(needing(set_up)))
        if prepared is None:
            return None
        made = prepared.made[set_up.name]
        owner = set_up.name if set_up.person else ""
        return self._world.put(dataclasses.replace(set_up, row={**made.row, "$": made.response.body}, owner=owner))

    def _grants(self, account: SetUp) -> list[Grant]:
        return grants(self._world, account, self._seeded, self._roles)

    def _add_all(self, make: _AccountMaker, way: SignInWay) -> None:
        first = self._with_role(make(0, names.PEOPLE[0]), None)
        assert first is not None, "it has signed in before"
        before = self._flows.chains.enter(self._world.chain_of(needing(first))[:-1])
        self._flows.chains.enter(self._world.chain_of(needing(first)))
        stored = self._flows.chains.database.changes_since(before.state if before else SEEDED)
        available = grants(self._world, first, self._seeded, self._roles, [each.table for each in stored])
        self._world.grants = {each.role: each for each in available}
        ordinary = next((each.role for each in available if each.is_stored_by(stored)), "")
        others = sorted(
            (each for each in available if not each.is_stored_by(stored)), key=lambda each: role_rank(each.role)
        )
        wanted: list[Grant | None] = [None, None, *others[-_MOST_OTHER_ROLES:]]
        for number, grant in enumerate(wanted):
            name = self._name_for(grant.role, number) if grant else names.PEOPLE[number]
            if account := self._with_role(make(number, name), grant):
                self._sign_in(account, way, grant.role if grant else ordinary, is_ordinary=not grant)

    def _sign_in(self, account: SetUp, likeliest: SignInWay, role: str, is_ordinary: bool) -> None:
        """The first person who signs in through an endpoint also gives it its usual request."""
        for way in likeliest.with_alternatives(self._runners):
            if person := self._tried(way.signed_in(account, role, is_ordinary)):
                self._add(person)
                if way.runner and way.runner.endpoint not in self._world.succeeding:
                    self._world.usual[way.runner.endpoint] = with_rows(way.case_for(account.row), person)
                    self._world.succeeding.add(way.runner.endpoint)
                return

    def _add_stand_ins(self, make: _AccountMaker | None) -> None:
        ordinary = self._roles.ordinary
        others = sorted((role for role in self._roles.real if role != ordinary), key=role_rank)
        for number, role in enumerate([ordinary, ordinary, *others[-_MOST_OTHER_ROLES:]]):
            name = names.PEOPLE[number] if role == ordinary else self._name_for(role, number)
            account = self._with_role(make(number, name), None) if make else None
            columns = login_columns(self._flows, account) if account else []
            columns.sort(key=lambda column: column != "login")  # nothing shows which one the application asks for
            login = (account.row[columns[0]] if account and columns else None) or names.PEOPLE[number]
            person = Person(login, role, is_ordinary=role == ordinary)
            self._add(self._world.put(dataclasses.replace(account or SetUp(name, ()), person=person, owner=name)))

    def _add(self, person: SetUp) -> None:
        assert person.person is not None
        phrase = "another user" if self._world.people else ""
        person = self._world.put(dataclasses.replace(person, phrase=phrase))
        self._world.people.append(person)
        if person.table and person.person and person.person.is_ordinary:
            self._world.rows.setdefault(person.table, []).append(person)

    def _name_for(self, role: str, number: int) -> str:
        bare = role.removeprefix(ROLE_PREFIX)
        return self._world.free_name(f"{bare} user" if bare.isascii() and bare[:1].isalpha() else names.PEOPLE[number])


def is_role_input(slot: Slot) -> bool:
    return names.is_role(slot.label) and slot.kind in (ValueKind.TEXT, ValueKind.ENUM, ValueKind.INTEGER)


def role_spellings(role: str) -> list[str]:
    bare = role.removeprefix(ROLE_PREFIX)
    return list(dict.fromkeys((bare, ROLE_PREFIX + bare, bare.lower())))


def _roles_stored(trial: FlowTrial) -> set[str | None]:
    return {value for each in trial.changes for column, value in (each.after or {}).items() if names.is_role(column)}


def _stored_passwords() -> list[str]:
    """The example password in each form in which applications commonly store one."""
    hasher = known.password_hasher("BCrypt")
    assert hasher is not None
    digests = [hashlib.new(name, PASSWORD.encode(), usedforsecurity=False).hexdigest() for name in ("md5", "sha256")]
    return [hasher.example_hash, f"{{bcrypt}}{hasher.example_hash}", *digests, PASSWORD]
