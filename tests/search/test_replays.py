"""Which surroundings a case is replayed in, and what is asserted of values that depend on them."""

import contextlib
import dataclasses
from datetime import date, datetime
from pathlib import Path

import pytest

from autotest.jvm.protocol import Environment, HashOrder, Influence, Influences, Response
from autotest.model.expressions import integer
from autotest.search.assertions.checks import Check, CheckKind, several
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.assertions.recording import record
from autotest.search.assertions.replays import replay
from autotest.search.assertions.surroundings import other_days
from autotest.search.assertions.varying_texts import loosened
from autotest.search.core.case import Case
from autotest.search.example_ids import example_id
from tests.search.fakes import fake_runner, selected

CLOCK = frozenset({Influence.CLOCK})
CHANCE = frozenset({Influence.CHANCE})


def runner_of(handler, **read):
    """A runner whose every case reports that it has read these influences."""
    runner = fake_runner("shop", "GET /products/{id}", handler)
    executor = runner.context.executor
    run = executor.run

    @contextlib.contextmanager
    def restarted_in(environment):
        with executor.simulating(environment):
            yield True

    executor.run = lambda *arguments: dataclasses.replace(run(*arguments), influences=Influences(**read))
    executor.restarted_in = restarted_in
    return runner


def scenarios(runner):
    return record(runner, selected(runner), LiteralWriter(runner.context, lambda text: False, Path("/home/me/shop")))


def body_checks(handler, **read):
    checks = scenarios(runner_of(handler, **read))[0].steps[-1].checks[1:]
    return [check for check in checks if check.kind is not CheckKind.JSON_MEMBER_COUNT]


def seen(run):
    return run.environment or Environment()


def is_sunday(run):
    return datetime.fromisoformat(seen(run).moment or "2024-01-01").isoweekday() == 7


def hashed(run, members):
    orders = {HashOrder.REVERSED: members[::-1], HashOrder.ROTATED: members[-1:] + members[:-1]}
    return orders.get(seen(run).order, members)


@pytest.mark.parametrize("today", [date(2026, 12, 31), date(2028, 2, 29), date(2099, 6, 7)])
def test_the_other_days_cover_the_calendar(today):
    moments = [datetime.fromisoformat(each.moment) for each in other_days(today)]
    assert {moment.weekday() for moment in moments if 9 <= moment.hour < 17} == set(range(7))
    assert {moment.month for moment in moments} == set(range(1, 13))
    assert {(1, 1), (2, 29), (4, 30), (12, 31)} <= {(moment.month, moment.day) for moment in moments}
    assert {0, 23} <= {moment.hour for moment in moments}
    assert moments[0].date() > today
    assert moments[-1].year == today.year + 10


@pytest.mark.parametrize(
    ("read", "runs"),
    [
        ({}, 3),
        ({"in_case": frozenset({Influence.MACHINE})}, 5),
        ({"at_start": CLOCK}, 4),
        ({"by_initializer": {"com.elsewhere.Unused": CLOCK}}, 3),
    ],
)
def test_a_case_pays_only_for_what_it_reads(read, runs):
    (replays,) = replay(runner_of(lambda run: "ok", **read), [Case()])
    assert len(replays.trials) == runs


def test_a_value_that_differs_on_one_weekday_is_checked_by_shape():
    assert body_checks(lambda run: {"closed": is_sunday(run), "floor": 2}, in_case=CLOCK) == [
        Check(CheckKind.JSON_IS_BOOLEAN, ("$.closed",)),
        Check(CheckKind.JSON, ("$.floor",), integer(2)),
    ]


def test_a_value_whose_type_varies_is_not_checked():
    assert body_checks(lambda run: {"hours": "none" if is_sunday(run) else 8}, in_case=CLOCK) == []


def test_a_rare_failure_leaves_no_test_and_names_its_cause():
    runner = runner_of(lambda run: Response(409 if seen(run).draws == (1.0,) else 200, body=""), in_case=CHANCE)
    assert scenarios(runner) == []
    assert set(runner.upset_by.values()) == {CHANCE}


def test_a_steady_success_stands_in_for_one_that_is_not():
    def handler(run, id: int):
        return Response(409 if id == example_id("productId") and is_sunday(run) else 200, body="")

    (scenario,) = scenarios(runner_of(handler, in_case=CLOCK))
    assert scenario.outcome.is_success
    assert scenario.conditions


def test_the_members_of_a_set_are_checked_in_any_order():
    assert body_checks(lambda run: {"set": hashed(run, ["c", "a", "b"]), "list": ["z"]}) == [
        Check(CheckKind.JSON_SIZE, ("$.set",), integer(3)),
        Check(CheckKind.JSON_MEMBERS, ("$.set",), several("abc")),
        Check(CheckKind.JSON_SIZE, ("$.list",), integer(1)),
        Check(CheckKind.JSON, ("$.list[0]",), "z"),
    ]


def test_objects_in_a_set_are_known_by_their_stable_members():
    def handler(run):
        return hashed(run, [{"id": f"{name}{seen(run).zone}", "owner": {"name": name}} for name in "ba"])

    assert body_checks(handler) == [
        Check(CheckKind.JSON_SIZE, ("$",), integer(2)),
        Check(CheckKind.JSON_MEMBERS, ("$[*].owner.name",), several("ab")),
    ]


def test_the_order_of_a_map_does_not_decide_the_order_of_checks():
    one = body_checks(lambda run: dict.fromkeys(hashed(run, ["b", "a", "c"]), 1))
    other = body_checks(lambda run: dict.fromkeys(hashed(run, ["c", "b", "a"]), 1))
    assert one == other
    assert len(one) == 3


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["B", "A", "B"], Check(CheckKind.BODY_ONE_OF, (), several("AB"))),
        (["A", "computed"], None),
        (list("ABCDE"), None),
        (["x, y", "y, x"], Check(CheckKind.BODY_CONTAINS, (), several("xy"))),
    ],
)
def test_a_varying_text_is_one_of_a_few_constants_or_has_the_same_words(texts, expected):
    by_replay = [[Check(CheckKind.BODY, expected=text)] for text in texts]
    assert loosened(by_replay[0][0], by_replay, choices=set("ABCDE")) == expected
