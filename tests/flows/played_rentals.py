"""The rentals sample with no JVM: Python plays a few of its endpoints on tables in memory.

`faults` names the bugs to play as well. Inputs and roles come from the sample's recorded catalogue.
"""

import contextlib
import copy
import dataclasses
import itertools
import json
import re
from datetime import date, timedelta

from autotest.jvm.protocol import Coverage, Observation, Response, Route, Snapshot
from autotest.jvm.thrown import Thrown
from autotest.model import expressions as tree
from autotest.model.schema import Column, ColumnKind, RowChange, Table
from autotest.search.flows.discovery import Discovery
from autotest.search.flows.runner import Flows
from tests.catalogs.recordings import recorded


def _table(name, references=None, /, **kinds):
    columns = [
        Column(each, ColumnKind[kind], references=(references or {}).get(each), is_nullable=False)
        for each, kind in kinds.items()
    ]
    return Table(name, (Column("id", ColumnKind.INTEGER, has_default=True), *columns), ("id",))


TABLES = (
    _table("accounts", email="TEXT", password_hash="TEXT", full_name="TEXT", role="TEXT"),
    _table("equipment", sku="TEXT", name="TEXT", daily_rate="DECIMAL", retired="BOOLEAN"),
    _table(
        "rentals",
        {"customer_id": "accounts", "equipment_id": "equipment"},
        customer_id="INTEGER",
        equipment_id="INTEGER",
        status="TEXT",
        created_at="TIMESTAMP",
    ),
    _table("payments", {"rental_id": "rentals"}, rental_id="INTEGER"),
)
SEED_SKU = "09d9b422-b936-485d-b93b-57808bc9d431"
LONGEST_NAME = 100  # of equipment, as its request has it
PLAYED = {
    "POST /api/auth/register": "register",
    "POST /api/auth/login": "login",
    "GET /api/me": "profile",
    "GET /api/equipment": "search",
    "POST /api/equipment": "create",
    "DELETE /api/equipment/{id}": "retire",
    "POST /api/rentals": "reserve",
    "GET /api/rentals": "list_own",
    "GET /api/rentals/{id}": "get",
    "POST /api/rentals/{id}/pay": "pay",
    "POST /api/rentals/{id}/cancel": "cancel",
    "POST /api/rentals/{id}/hand-out": "hand_out",
}


class Answered(Exception):
    def __init__(self, status, has_entered=True, thrown=None):
        self.observation = Observation((Response(status, body="", resolved=(thrown,) if thrown else ()),), has_entered)


class PlayedRentals:
    """Both the `Database` and the `CaseExecutor`."""

    tables = TABLES
    database_class = "generated.TestDatabase"

    def __init__(self, endpoints, faults):
        self.faults = faults
        self.requests = []
        self._endpoints = endpoints
        self._rows = {table.name: {} for table in TABLES}
        self._keys = {table.name: itertools.count(100_001 + 100_000 * number) for number, table in enumerate(TABLES)}
        if "seed row" in faults:
            self._insert("equipment", sku=SEED_SKU, name="Drill", daily_rate="3.0", retired="false")
        self._states = {"": copy.deepcopy(self._rows)}
        self._caller = None

    def register(self, email, password, fullName, **_):
        if self._where("accounts", email=email):
            raise Answered(409)
        return self._shown(
            self._insert("accounts", email=email, password_hash=_hashed(password), full_name=fullName, role="CUSTOMER")
        )

    def login(self, email, password):
        for account in self._where("accounts", email=email, password_hash=_hashed(password)):
            return {"accessToken": f"token-for-account-{account['id']}"}
        raise Answered(401)

    def profile(self):
        return self._shown(self._signed_in())

    def search(self, q="", maxDailyRate="inf", page=0, size=20, **_):
        rows = [each for each in self._where("equipment", retired="false") if q.lower() in each["name"].lower()]
        rows = sorted(
            (each for each in rows if float(each["daily_rate"]) <= float(maxDailyRate)), key=lambda each: each["name"]
        )
        return [self._shown(each) for each in rows][int(page) * int(size) :][: int(size)]

    def create(self, sku, name, dailyRate, **_):
        if "short column" in self.faults and len(name) == LONGEST_NAME:
            raise Answered(500, thrown=Thrown(("java.sql.SQLDataException",), "value too long", ()))
        self._signed_in("STAFF")
        if self._where("equipment", sku=sku):
            raise Answered(409)
        return self._shown(self._insert("equipment", sku=sku, name=name, daily_rate=str(dailyRate), retired="false"))

    def retire(self, id):
        self._signed_in("STAFF")
        self._one("equipment", id)["retired"] = "true"

    def reserve(self, equipmentId, **_):
        customer = self._signed_in("CUSTOMER")["id"]
        equipment = self._one("equipment", equipmentId)["id"]
        stamp = "2030-01-31T09:30:00" + ("" if "whole seconds" in self.faults else ".25")
        return self._shown(
            self._insert("rentals", customer_id=customer, equipment_id=equipment, status="RESERVED", created_at=stamp)
        )

    def list_own(self, **_):
        own = self._where("rentals", customer_id=self._signed_in()["id"])
        if "whole seconds" in self.faults:
            return [self._shown(each) for each in sorted(own, key=lambda each: each["created_at"], reverse=True)]
        return [self._shown(each) for each in reversed(own)]

    def get(self, id):
        return self._shown(self._own_rental(id))

    def pay(self, id, cardToken):
        rental = self._move(self._own_rental(id), ["RESERVED"], "PAID")
        if "half a write" in self.faults and cardToken == "x":
            raise Answered(500, thrown=Thrown(("java.lang.ArithmeticException",), "no payment", ()))
        self._insert("payments", rental_id=rental["id"])

    def cancel(self, id):
        self._signed_in()
        rental = self._one("rentals", id) if "no owner check" in self.faults else self._own_rental(id)
        self._move(rental, ["RESERVED", "PAID"], "CANCELLED")

    def hand_out(self, id):
        self._signed_in("STAFF")
        self._move(self._one("rentals", id), ["PAID"], "HANDED_OUT")

    def save(self, name):
        self._states[name] = copy.deepcopy(self._rows)

    def restore(self, name):
        self._rows = copy.deepcopy(self._states[name])

    def forget(self, name):
        del self._states[name]

    def lose_jvm(self):
        self._states = {"": self._states[""]}

    def rows(self):
        return {table: list(rows.values()) for table, rows in copy.deepcopy(self._rows).items()}

    def changes_since(self, name):
        now, then = copy.deepcopy(self._rows), self._states[name]
        keys = [(table, key) for table in now for key in {**then[table], **now[table]}]
        changes = [RowChange(table, then[table].get(key), now[table].get(key)) for table, key in keys]
        return tuple(each for each in changes if each.before != each.after)

    def run(self, steps, answers, options):
        label, inputs = _read_request(steps[-1].request)
        self.requests.append(label)
        token = re.fullmatch(r"Bearer token-for-account-(\d+)", inputs.pop("Authorization", ""))
        self._caller = self._rows["accounts"].get(token[1]) if token else None
        if label not in PLAYED:
            is_mapped = any(each.split()[1] == label.split()[1] for each in PLAYED)
            return self._mistake("HttpRequestMethodNotSupportedException" if is_mapped else "NoResourceFoundException")
        try:
            answer = getattr(self, PLAYED[label])(**inputs)
        except Answered as answered:
            return answered.observation
        except (TypeError, ValueError):  # a missing or malformed input
            return self._mistake("HttpMessageNotReadableException")
        body = "" if answer is None else json.dumps(answer)
        return Observation((Response(200, body=body, body_length=len(body)),), True, coverage=Coverage({}))

    def evaluate(self, expression):
        if isinstance(expression, tree.Static) and expression.name == "update":
            table, where, values = map(_value, expression.arguments)
            self._one(table, where["id"]).update(values)
        with contextlib.suppress(NotImplementedError):
            return Snapshot("java.lang.String", text=str(_value(expression)))
        return None

    def reset(self):
        """There are no mocks whose answers it could forget."""

    def routes(self):
        return [Route(each.controller, each.method, (each.path,)) for each in self._endpoints]

    def unfinished_lines(self, class_name, probes):
        raise AssertionError("no played request reports probes")

    def simulating(self, environment):
        return contextlib.nullcontext()

    def _mistake(self, exception):
        if "catch-all" not in self.faults:
            return Answered(400, has_entered=False).observation
        thrown = Thrown((f"org.springframework.web.{exception}", "java.lang.Exception"), "", ())
        return Answered(500, has_entered=False, thrown=thrown).observation

    def _signed_in(self, role=None):
        if self._caller is None or role not in (None, self._caller["role"]):
            raise Answered(403 if self._caller else 401, has_entered=False)
        return self._caller

    def _own_rental(self, key):
        caller, rental = self._signed_in(), self._one("rentals", key)
        if caller["role"] != "STAFF" and caller["id"] != rental["customer_id"]:
            raise Answered(403)
        return rental

    def _move(self, rental, sources, target):
        if rental["status"] not in sources:
            raise Answered(409)
        rental["status"] = target
        return rental

    def _one(self, table, key):
        if str(key) not in self._rows[table]:
            raise Answered(404)
        return self._rows[table][str(key)]

    def _where(self, table, **values):
        return [row for row in self._rows[table].values() if values.items() <= row.items()]

    def _insert(self, table, **values):
        key = str(next(self._keys[table]))
        self._rows[table][key] = {"id": key, **values}
        return self._rows[table][key]

    def _shown(self, row):
        shown = {name: value for name, value in row.items() if "hash" not in name or "hash shown" in self.faults}
        shown.pop("created_at", None)
        return {name: int(value) if name.endswith("id") else value for name, value in shown.items()}


def discovered(*faults):
    """The flows of the played endpoints after discovery, and the application."""
    recording = recorded("rentals")
    endpoints = [recording.endpoint(label) for label in PLAYED]
    application = PlayedRentals(endpoints, faults)
    flows = Flows(recording.search_context(application, endpoints[0].controller), application)
    if "catch-all" in faults:
        [handler, *_] = flows.context.exception_handlers
        parameter = dataclasses.replace(handler.parameters[0], erased="java.lang.Exception")
        flows.context.exception_handlers = [dataclasses.replace(handler, parameters=(parameter,))]
    Discovery(flows, [flows.runner(each) for each in endpoints], lambda endpoint, work: work()).run()
    return flows, application


def endpoint_of(flows, label):
    return next(each for each in flows.world.usual if each.label == label)


def _hashed(password):
    return f"hash-of-the-password-{password[::-1]}"


def _read_request(node):
    inputs = {}
    while isinstance(node, tree.Call):
        if node.name in ("param", "header"):
            inputs[node.arguments[0]] = _value(node.arguments[1])
        elif node.name == "content":
            with contextlib.suppress(ValueError):
                inputs |= json.loads(_value(node.arguments[0]))
        node = node.target
    template, *variables = node.arguments
    inputs |= zip(re.findall(r"\{(\w+)", template), map(_value, variables), strict=True)
    return f"{node.name.upper()} {template}", inputs


def _value(node):
    match node:
        case str():
            return node
        case tree.Literal(_, text):
            return int(text)
        case tree.Local():
            return _value(node.value)
        case tree.Static("java.time.LocalDate", "now"):
            return date.today()
        case tree.Edited(_, edits):
            return dict(edit.values for edit in edits)
        case tree.Call(target, "replace", (placeholder, value)):
            return _value(target).replace(placeholder, _value(value))
        case tree.Call(target, "toString"):
            return str(_value(target))
        case tree.Call(target, "plusDays" | "minusDays", (days,)):
            return _value(target) + timedelta(_value(days)) * (1 if node.name == "plusDays" else -1)
    raise NotImplementedError(node)
