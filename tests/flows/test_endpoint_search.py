"""Which flows an endpoint gets, what they assert, and which bugs they show."""

import functools
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from autotest.engine.flow_findings import flow_finding
from autotest.render.junit.flow_class import FlowClassWriter
from autotest.render.junit.names import display_name
from autotest.render.junit.names import test_name as name_of
from autotest.render.junit.test_method import NamedScenario
from autotest.render.shell_script import shell_script
from autotest.search.core.case import Case
from autotest.search.flows.access import AccessCases
from autotest.search.flows.endpoint_search import FlowSearch
from autotest.search.flows.literals import FlowLiterals
from autotest.search.flows.recording import Recorder
from autotest.search.flows.writing import Writer
from tests.catalogs.recordings import recorded
from tests.flows.played_rentals import SEED_SKU, discovered, endpoint_of

CANCEL = "POST /api/rentals/{id}/cancel"


@functools.cache
def flows_with(*faults):
    return discovered(*faults)[0]


@functools.cache
def searched(label, *faults):
    flows = flows_with(*faults)
    search = FlowSearch(AccessCases(flows, endpoint_of(flows, label)), seed=0)
    search.search(covered=0, seconds=None)
    return search


def writers_of(runner):
    context = runner.context
    classes = FlowClassWriter(context.module.dialect, context.plan, "utf-8", "generated")
    writer = Writer(
        runner.flows, FlowLiterals(runner.flows, lambda text: False, Path("/project")), classes.caller_class
    )
    return classes, writer


@functools.cache
def written(label, *faults):
    """The source of each test, by its display name without the endpoint."""
    runner = searched(label, *faults).runner
    classes, writer = writers_of(runner)
    sources = {}
    for scenario in Recorder(runner, writer).record(searched(label, *faults).chosen):
        test = NamedScenario(name_of("flow", scenario, ()), display_name(scenario), scenario)
        source = classes.sources("generated.Flows", [test], {})["generated.Flows"]
        sources[test.display_name.removeprefix(f"{label} ")] = source.partition("throws Exception")[2]
    return sources


def bugs_of(label, *faults):
    flows = flows_with(*faults)
    others = [AccessCases(flows, each) for each in flows.world.usual if each.label != label]
    return list(searched(label, *faults).bugs(others))


def test_each_state_of_the_row_gets_a_test():
    assert {name for name in written(CANCEL) if "rental that" in name} == {
        "answers 200 when id names a rental that is paid",
        "answers 409 when id names a rental that is cancelled",
        "answers 409 when id names a rental that is handed out",
    }


def test_an_effect_is_read_back_through_an_endpoint():
    after_cancelling = written(CANCEL)["answers 200"].partition("/cancel")[2]
    assert 'mvc.perform(get("/api/rentals/{id}", rentalId).with(alice))' in after_cancelling
    assert 'jsonPath("$.status").value("CANCELLED")' in after_cancelling
    assert "assertStored" not in after_cancelling


def test_an_effect_that_no_endpoint_shows_is_read_from_its_table():
    assert (
        'assertStored("equipment", "id", equipmentId, "retired", "true");'
        in written("DELETE /api/equipment/{id}")["answers 200"]
    )


def test_a_refused_write_is_shown_to_change_nothing():
    source = written(CANCEL)["answers 403 when the caller is another user"]
    assert ".with(bob)" in source
    assert "assertThat(TestDatabase.contents()).isEqualTo(before);" in source


def test_a_list_is_asserted_by_its_rows_in_their_order_and_leaves_out_another_users():
    source = written("GET /api/rentals")["answers 200 when there are several rentals"]
    assert "        givenBobsRental(bob, equipmentId);" in source
    assert 'jsonPath("$", hasSize(4))' in source
    assert (
        source.index("value(thirdRentalId)") < source.index("value(secondRentalId)") < source.index("value(rentalId)")
    )


def test_a_query_gets_tests_of_its_filters_and_pages_and_of_a_row_that_it_hides():
    tests = written("GET /api/equipment")
    assert '.param("q", "ILLOW")' in tests["answers 200 when q matches a stored name"]
    assert "hasSize(1)" in tests["answers 200 when page is 1 and size is 2"]
    assert "hasSize(1)" in tests["answers 200 when there is an equipment that is retired"]
    [at_limit] = [source for name, source in tests.items() if name.startswith("answers 200 when maxDailyRate is")]
    assert "hasSize(2)" in at_limit


def test_the_access_table_has_every_kind_of_caller():
    table = searched(CANCEL).access.table()
    assert {each.caller: each.status for each in table} == {
        "anonymous": 401,
        "CUSTOMER": 403,
        "owner": 200,
        "another user": 403,
        "STAFF": 200,
    }


@pytest.mark.parametrize("label", [CANCEL, "GET /api/me", "POST /api/rentals/{id}/pay"])
def test_sound_code_has_no_findings(label):
    assert bugs_of(label) == []


def test_invalid_input_that_gets_stored_is_a_finding():
    [bug] = bugs_of("POST /api/auth/register")  # the played application validates nothing
    assert bug.kind == "invalid-input-accepted"


def test_the_longest_valid_text_shows_a_column_that_is_too_short():
    bugs = [each for each in bugs_of("POST /api/equipment", "short column") if each.kind == "server-error"]
    assert ["a value that its column cannot hold" in each.message for each in bugs] == [True]


def test_a_catch_all_handler_is_one_finding_that_names_each_mistake():
    [bug] = bugs_of("POST /api/rentals/{id}/pay", "catch-all")
    assert bug.exceptions == (
        "HttpMessageNotReadableException",
        "HttpRequestMethodNotSupportedException",
        "NoResourceFoundException",
    )


def test_a_missing_owner_check_is_a_finding_and_no_test_pins_it():
    [bug] = bugs_of(CANCEL, "no owner check")
    assert bug.kind == "missing-authorization"
    assert bug.message.startswith("A user can change another user's rental, although ")
    assert not [name for name in written(CANCEL, "no owner check") if "another user" in name]


def test_a_password_hash_in_a_response_is_a_finding():
    [bug] = bugs_of("GET /api/me", "hash shown")
    assert bug.message == "The response holds a stored password hash, at $.password_hash."


def test_half_a_write_is_a_finding():
    pay = "POST /api/rentals/{id}/pay"
    [bug] = [each for each in bugs_of(pay, "half a write") if each.cause.endswith("half a write")]
    assert bug.message.endswith("its changes to rentals stay stored.")
    runner = searched(pay, "half a write").runner
    classes, writer = writers_of(runner)
    finding = flow_finding(recorded("rentals").graph, runner, writer, classes, bug, "pay", "generated.Flows", "src")
    assert "failureOf(mvc, post(" in finding.reproducer
    assert "assertThat(TestDatabase.contents()).isEqualTo(before);" in finding.reproducer


def test_a_script_carries_keys_and_tokens_along_and_leaves_texts_as_they_are(tmp_path):
    runner = searched("POST /api/rentals/{id}/pay").runner
    text = 'it\'s $(touch made) `touch made` "$HOME"'
    script = shell_script(runner, Case({("body", "cardToken"): text}))
    for name, body in (("curl", 'printf "%s\\n" "$@"'), ("jq", 'echo "read$2"')):
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    environment = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    ran = subprocess.run(
        ["sh", "-c", script], input="\n", env=environment, cwd=tmp_path, capture_output=True, text=True, check=True
    )
    arguments = ran.stdout.splitlines()
    assert "http://localhost:8080/api/rentals/read.id/pay" in arguments
    assert "Authorization: Bearer read.accessToken" in arguments
    assert json.loads(arguments[-1]) == {"cardToken": text}
    assert not (tmp_path / "made").exists()


def test_a_wrong_password_gets_a_test_and_a_second_user_signing_in_does_not():
    tests = written("POST /api/auth/login")
    assert '"password": "Wr0ng-guess!"' in tests["answers 401 when password is wrong"]
    assert not [name for name in tests if "another user" in name]


def test_a_duplicate_is_named_as_one():
    assert "answers 409 when the same equipment exists already" in written("POST /api/equipment")


def test_an_order_that_rests_on_rows_stored_within_one_second_is_not_expected():
    several = "answers 200 when there are several rentals"
    assert '"$[0].id"' in written("GET /api/rentals")[several]
    tied = written("GET /api/rentals", "whole seconds")[several]
    assert "containsInAnyOrder" in tied and '"$[0].id"' not in tied


def test_a_period_is_also_stored_with_its_end_on_the_day_of_its_start():
    def days_sent(name):
        return set(re.findall(r"today\.\w+\(\d+\)", written("POST /api/rentals")[name]))

    assert len(days_sent("answers 200")) == 2
    assert len(days_sent("answers 200 when endDate equals startDate")) == 1


def test_a_seed_row_gives_the_usual_list_an_entry_but_its_uuid_is_not_expected():
    usual = written("GET /api/equipment", "seed row")["answers 200"]
    assert '"Drill"' in usual and SEED_SKU not in usual
