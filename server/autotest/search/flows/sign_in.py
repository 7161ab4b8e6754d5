"""Finds out how a stored account signs in, and what its later requests must carry."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autotest.jvm.classes import InstructionKind
from autotest.model.schema import ColumnKind, Row
from autotest.search.core.case import Carried, Case, Path, Shape, Value
from autotest.search.core.trial import Trial
from autotest.search.examples import PASSWORD
from autotest.search.flows import names
from autotest.search.flows.runner import FlowRunner, Flows
from autotest.search.flows.set_ups import WHO, Credential, Person, Reading, Send, SetUp, Source, json_texts, with_rows
from autotest.search.inputs.kinds import ValueKind

_MOST_PROBES = 8  # endpoints on which a credential is tried
_MOST_LOGIN_COLUMNS = 4
_SHORTEST_TOKEN = 16
_LIKELY_LOGINS = ("username", "email", "login", "account", "mobile", "phone", "name")


@dataclass(frozen=True, slots=True)
class SignInWay:
    """How people sign in. Without a runner, each request carries the password."""

    column: str  # of the account, which serves as the login
    runner: FlowRunner | None = None
    credential: Credential | None = None

    def case_for(self, row: Row) -> Case:
        """The request with which this account signs in."""
        assert self.runner is not None
        values: dict[Path, Value] = {}
        for slot in self.runner.request.slots(Case()):
            if slot.kind is not ValueKind.TEXT or slot.default is Shape.ABSENT:
                continue
            same = next((column for column in row if names.same_name(column, slot.label)), None)
            if names.is_password(slot.label):
                values[slot.path] = PASSWORD
            elif any(word in slot.label.lower() for word in (*_LIKELY_LOGINS, "user", "identifier", "principal")):
                values[slot.path] = row.get(same or self.column) or row[self.column] or ""
        return Case(values)

    def with_alternatives(self, runners: Sequence[FlowRunner]) -> list["SignInWay"]:
        """This way, then the same through each other endpoint, since staff may have to sign in elsewhere."""
        others = [each for each in runners if self.runner and each is not self.runner and _takes_login(each)]
        return [self, *(dataclasses.replace(self, runner=each) for each in others)]

    def signed_in(self, account: SetUp, role: str, is_ordinary: bool) -> SetUp:
        login = account.row[self.column] or ""
        sending = (Send(self.runner.endpoint, self.case_for(account.row)),) if self.runner else ()
        person = Person(login, role, self.credential or Credential.basic(login, PASSWORD), is_ordinary)
        return dataclasses.replace(account, actions=(*account.actions, *sending), person=person)


def guarded(runners: Sequence[FlowRunner]) -> list[FlowRunner]:
    """Some endpoints that an anonymous caller does not get through, those that turn them away first."""
    trials = [(each, each.around(Case()).run(Case())) for each in runners if not names.signs_in(each.endpoint)]
    refused = [(each, trial) for each, trial in trials if not trial.is_success and not trial.stopped_by]
    refused.sort(key=lambda pair: (pair[1].status not in (302, 401, 403, 200), pair[0].handler.is_changing))
    return [runner for runner, _ in refused[:_MOST_PROBES]]


def find_sign_in(
    flows: Flows, account: SetUp, runners: Sequence[FlowRunner], probes: Sequence[FlowRunner]
) -> SignInWay | None:
    """`account` has the example password. None if no way makes any of the `probes` answer differently."""
    for column in login_columns(flows, account):
        ways = [SignInWay(column, runner) for runner in runners if _takes_login(runner)]
        for way in ways:
            assert way.runner is not None
            flows.world.put(account)
            trial = way.runner.around(Case()).run(with_rows(way.case_for(account.row), account), in_detail=True)
            for credential in _credentials(flows, trial) if trial.is_success else ():
                candidate = dataclasses.replace(way, credential=credential)
                if _is_accepted(flows, candidate.signed_in(account, "", True), probes):
                    return candidate
        if _is_accepted(flows, SignInWay(column).signed_in(account, "", True), probes):
            return SignInWay(column)
    return None


def login_columns(flows: Flows, account: SetUp) -> list[str]:
    columns = [each.name for each in flows.world.tables[account.table].columns if each.kind is ColumnKind.TEXT]
    likely = [column for word in _LIKELY_LOGINS for column in columns if word in column.replace("_", "")]
    return [column for column in dict.fromkeys(likely) if account.row.get(column)][:_MOST_LOGIN_COLUMNS]


def takes_password(runner: FlowRunner) -> bool:
    return any(names.is_password(slot.label) for slot in runner.request.slots(Case()))


def _takes_login(runner: FlowRunner) -> bool:
    return names.signs_in(runner.endpoint) and not names.signs_up(runner.endpoint) and takes_password(runner)


def _credentials(flows: Flows, trial: Trial) -> Iterator[Credential]:
    response = trial.response
    texts = [path for path, text in json_texts(response.body) if len(text) >= _SHORTEST_TOKEN and path != "$"]
    texts.sort(key=lambda path: ("refresh" in path.lower(), not names.is_token(path.rpartition(".")[2])))
    readings = [Reading(Source.HEADER, name) for name in response.headers if names.is_token(name)]
    readings += [Reading(Source.JSON, path) for path in texts[:2]]
    if trial.json is None and len(response.body or "") >= _SHORTEST_TOKEN:
        readings.append(Reading(Source.BODY))
    for header in _header_names(flows):
        for reading in readings:
            yield Credential(reading, header, "Bearer ")
            yield Credential(reading, header)
    if "Set-Cookie" in response.headers:
        yield Credential(Reading(Source.COOKIE))
    if response.session:
        yield Credential(Reading(Source.SESSION))


def _header_names(flows: Flows) -> list[str]:
    reaches = (flows.context.security_reach, flows.context.web_reach)
    texts = [each.name for reach in reaches for each in reach.instructions(InstructionKind.TEXT)]
    own = [text for text in texts if names.is_token(text) and text.replace("-", "").replace("_", "").isalnum()]
    return list(dict.fromkeys(["Authorization", *own, "token"]))


def _is_accepted(flows: Flows, set_up: SetUp, probes: Sequence[FlowRunner]) -> bool:
    """A refused credential may get another answer than none at all, so it is compared with a false one too."""
    assert set_up.person is not None and set_up.person.credential is not None
    credential = set_up.person.credential
    false = dataclasses.replace(credential, reading=Reading(Source.CONSTANT, "YWxpY2U6d3Jvbmc="))
    impostor = dataclasses.replace(set_up, person=dataclasses.replace(set_up.person, credential=false))
    people, case = flows.world.people, Case({WHO: Carried(set_up.name)})
    try:
        for probe in probes:
            runner = probe.around(Case())
            flows.world.people = [flows.world.put(set_up)]
            trial = runner.run(case)
            flows.world.put(impostor)
            refusals = (runner.run(Case()), runner.run(case))
            is_different = all(trial.behaviour != each.behaviour for each in refusals)
            if trial.prepared and is_different and (trial.is_usable or trial.has_entered):
                return True
    finally:
        flows.world.people = people
    return False
