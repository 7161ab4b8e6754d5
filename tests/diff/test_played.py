"""Scripts that are found on one application are played on another. Both are the rentals sample, played in Python."""

import contextlib
import functools
import itertools
import json
import pickle

import pytest

from autotest.diff.capture import flow_scripts
from autotest.diff.comparison import Comparer
from autotest.diff.grouping import group
from autotest.diff.markdown import diff_markdown
from autotest.diff.model import ChangedLines, DiffReport, NotCompared
from autotest.diff.player import Player
from autotest.diff.routes import routes_of
from autotest.diff.text import patch_lines, report_lines
from autotest.report.markdown import MAX_CHARACTERS
from tests.catalogs.recordings import recorded
from tests.flows.played_rentals import PLAYED, TABLES, Answered, discovered

CANCEL = "POST /api/rentals/{id}/cancel"
LABELS = (CANCEL, "GET /api/me", "POST /api/auth/register", "POST /api/rentals", "GET /api/rentals/{id}")


@functools.cache
def endpoints():
    return routes_of([recorded("rentals").endpoint(label) for label in PLAYED], [])[0]


def player_of(flows):
    return Player(lambda route: flows.runner(endpoints()[route]), flows, lambda _: None, started=0)


@functools.cache
def base():
    """As it comes out of the cache."""
    flows, _ = discovered()
    routes = {endpoint: route for route, endpoint in endpoints().items()}
    scripts = [
        each for endpoint in routes if endpoint.label in LABELS for each in flow_scripts(flows, endpoint, routes, 0)
    ]
    player = player_of(flows)
    return pickle.loads(pickle.dumps([(each, player.with_noise(each, player.play(each))) for each in scripts]))


def outcomes_with(*faults, **methods):
    flows, application = discovered(*faults)
    application._keys = {table.name: itertools.count(number * 1_000_000) for number, table in enumerate(TABLES, 1)}
    for name, method in methods.items():
        setattr(application, name, functools.partial(method, application))
    player = player_of(flows)
    return [(script, before, player.play(script)) for script, before in base()]


def changes_with(*faults, **methods):
    comparer = Comparer({table.name: [each.name for each in table.columns] for table in TABLES}, ())
    outcomes = outcomes_with(*faults, **methods)
    assert not any(before.problem or after.problem for _, before, after in outcomes)
    found = [each for outcome in outcomes for each in comparer.compare(*outcome)]
    return group(found, [], frozenset(), endpoints(), with_mocks=False)


@pytest.fixture(scope="module")
def report():
    changes = changes_with("no owner check", "hash shown")
    return DiffReport(base="0123456789abcdef", changes=tuple(changes), endpoints=LABELS, cases=len(base()))


def test_the_same_application_with_other_keys_shows_no_change():
    assert len(base()) > 50
    assert changes_with() == []


def test_each_change_is_one_entry_and_wider_access_comes_first(report):
    access, field = report.changes
    assert (access.kind, access.label, access.caller) == ("access-widened", CANCEL, "another user")
    assert (access.before["status"], access.after["status"]) == (403, 200)
    assert access.requests[-1].url == "/api/rentals/<rentalId>/cancel"
    assert access.after["stored"] == {"rentals": {"updated": [{"id": "<rentalId>", "status": "CANCELLED"}]}}
    assert field.kind == "field-added" and field.details[0].startswith("$.password_hash is new")
    assert {field.label, *field.also_at} == {"GET /api/me", "POST /api/auth/register"}


def test_what_follows_from_an_earlier_requests_change_joins_its_entry():
    def reserve(application, **inputs):
        shown = type(application).reserve(application, **inputs)
        application._one("rentals", shown["id"])["status"] = "PAID"
        return shown

    def pay(application, id, cardToken):
        application._insert("payments", rental_id=application._own_rental(id)["id"])

    changes = [each for each in changes_with(reserve=reserve, pay=pay) if each.kind == "stored-changed"]
    assert changes[0].label == "POST /api/rentals" and "GET /api/rentals/{id}" in changes[0].also_at


def test_a_case_whose_set_up_fails_has_no_outcome_and_names_the_step():
    def create(*_, **__):
        raise Answered(500)

    problems = {after.problem for script, _, after in outcomes_with(create=create) if script.route.label == CANCEL}
    assert "its requests first need POST /api/equipment, which fails" in problems


@pytest.mark.parametrize(
    "answer", [lambda token: {"data": {"accessToken": token}}, lambda token: {"token": token, "refreshToken": "x"}]
)
def test_a_moved_or_renamed_token_still_signs_the_caller_in(answer):
    def login(application, **inputs):
        return answer(type(application).login(application, **inputs)["accessToken"])

    assert [each.label for each in changes_with("no owner check", login=login)] == [CANCEL]


def test_an_order_that_follows_from_where_the_rows_lie_is_noted():
    def shown(is_sorted):
        flows, application = discovered()
        names = ["a", "b"]
        application.profile = lambda: {"names": sorted(names) if is_sorted else names}

        @contextlib.contextmanager
        def shuffled_rows(_seed):
            names.reverse()
            yield
            names.reverse()

        player = Player(lambda route: flows.runner(endpoints()[route]), flows, lambda _: None, 0, shuffled_rows)
        script = next(each for each, before in base() if each.route.label == "GET /api/me" and before.is_success)
        return list(player.with_shuffled_rows(script, player.play(script)))[0].other_lists

    assert (shown(is_sorted=True), shown(is_sorted=False)) == ({}, {("body", "names"): (["b", "a"],)})


def test_the_row_that_a_request_wrote_is_shuffled_before_the_later_reads():
    flows, application = discovered()
    script = next(each for each, before in base() if each.route.label == CANCEL and before.is_success and each.reads)
    statuses = []

    @contextlib.contextmanager
    def shuffled_rows(_seed):
        statuses.append({row["status"] for row in application._rows["rentals"].values()})
        yield

    player = Player(lambda route: flows.runner(endpoints()[route]), flows, lambda _: None, 0, shuffled_rows)
    next(player.with_shuffled_rows(script, player.play(script)))
    assert ["CANCELLED" in each for each in statuses] == [False, True]


def test_every_format_has_the_request_and_both_answers(report):
    text = "\n".join(report_lines(report))
    assert text.startswith("2 changes that a client would notice. ")
    assert f"1. Access widened: {CANCEL}\n   403 became 200" in text
    for shown in (text, diff_markdown(report)):
        assert "Request: POST /api/rentals/<rentalId>/cancel (caller: another user)" in shown
        assert "Before:  403" in shown and "After:   200" in shown
    document = json.loads(report.as_json())
    assert (document["version"], document["not_compared"], report.exit_status) == (1, [], 1)
    assert {"kind", "verb", "path", "caller", "requests", "before", "after"} <= document["changes"][0].keys()


def test_a_comment_stays_short_enough_and_says_what_it_leaves_out(report):
    markdown = diff_markdown(DiffReport(base="0" * 40, changes=report.changes * 400))
    assert len(markdown) <= MAX_CHARACTERS and "more, which `--json` lists" in markdown


def test_what_was_not_compared_is_never_called_no_change():
    gap = NotCompared("not-reached", "No request ran <b>@these</b>.", file="A`.java", lines=(3, 4))
    report = DiffReport(base="0" * 40, not_compared=(gap,))
    assert report.exit_status == 3
    assert next(report_lines(report)) == "No change was seen, but 1 part could not be compared."
    assert "- `` A`.java:3, 4 ``: No request ran \\<b\\>@\u2060these" in diff_markdown(report)


def test_endpoints_that_one_cause_has_stopped_share_an_item():
    gaps = tuple(NotCompared("cases-not-run", "It failed.", f"GET /{name}") for name in "ab")
    report = DiffReport(base="0" * 40, not_compared=gaps)
    assert list(report_lines(report))[-1] == "- GET /a, GET /b: It failed."
    assert "- `GET /a`, `GET /b`: It failed." in diff_markdown(report)


def test_a_long_edit_shows_its_code_before_its_comment():
    added = ("/**", *[" * Says what it does."] * 5, " */", "void pay() {}")
    assert list(patch_lines(ChangedLines("A.java", 1, (), added))) == ["+ void pay() {}", "+ … 7 more lines"]
