"""What the tests of one class write only once, and how that fares beside the tests of an earlier run."""

import dataclasses
import json
from types import SimpleNamespace

import pytest

from autotest.engine import test_files
from autotest.engine.dated_tests import written_otherwise
from autotest.engine.earlier_tests import shared_aliases, with_aliases
from autotest.engine.worker_tests import WorkerTestRun
from autotest.jvm.thrown import Thrown
from autotest.jvm.workbench import TestResult as Result
from autotest.model.expressions import Call, Constant, Edit, Edited, Factory, Member, Static, filled_in, integer
from autotest.model.java_types import JavaType
from autotest.render.junit.flow_class import FlowClassWriter
from autotest.render.junit.imports import Imports
from autotest.render.junit.method_body import JavaFile, MethodBody, SharedValues
from autotest.render.junit.shared_request import SharedRequest, most_sent
from autotest.render.junit.sharing import with_sharing
from autotest.render.junit.test_method import NamedScenario
from autotest.render.merge.class_outline import read_outline
from autotest.render.merge.member_roles import needed_by
from autotest.render.merge.merging import merge, remove_methods
from autotest.render.merge.rewrites import rewrites_between
from autotest.render.source_style import SourceStyle
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.assertions.conditions import Condition
from autotest.search.assertions.scenario import ScenarioOutcome, ScenarioStep
from autotest.search.core.selection import Purpose
from autotest.search.example_ids import UUID
from autotest.search.flows.scenario import FlowScenario
from tests.catalogs.recordings import recorded
from tests.render.scenarios import endpoint

BUILDERS = "org.springframework.test.web.servlet.request.MockMvcRequestBuilders"
ORDER = {"name": "Maple", "quantity": 2, "tags": ["a"], "address": {"city": "Madison"}}
ENDPOINT = endpoint("PUT", "/orders/{id}", "edit")


def put(body=None, variable=7, **parameters):
    request = Static(BUILDERS, "put", ("/orders/{id}", integer(variable)), is_imported=True)
    for pair in parameters.items():
        request = Call(request, "param", pair)
    return (
        request if body is None else Call(request, "content", (json.dumps(body) if isinstance(body, dict) else body,))
    )


def written(node):
    return MethodBody(JavaFile(Imports("shop"), "utf-8", 17)).expression(node)


def told(usual, request):
    return written(SharedRequest.of("edit", usual).told(request))


@pytest.mark.parametrize(
    ("body", "rest"),
    [
        (ORDER, ""),
        (ORDER | {"quantity": 2.0}, '.with(jsonField("quantity", 2.0))'),
        (ORDER | {"address": {"city": 'a"b'}}, r'.with(jsonField("address.city", "a\"b"))'),
        (ORDER | {"tags": []}, '.with(jsonField("tags", Collections.emptyList()))'),
        ({key: ORDER[key] for key in list(ORDER)[1:]}, '.with(jsonField("name", null))'),
        ({}, '.content("{}")'),
        ("{", '.content("{")'),
    ],
)
def test_a_request_is_the_usual_one_and_its_differences(body, rest):
    assert told(put(ORDER), put(body, 8)) == f"editRequest(8){rest}"


@pytest.mark.parametrize("change", [{"name": None}, {"gift": True}, {"tags": ["a", "b"]}, {"quantity": 2**70}])
def test_what_the_helper_cannot_set_is_spelled_out(change):
    assert told(put(ORDER), put(ORDER | change)).startswith('editRequest(7).content("{')


def test_parameters_are_changed_added_and_left_out():
    usual = put(a="1", b="2", c="3")
    assert told(usual, put(a="1", b="", d="4")) == (
        'editRequest(7).param("d", "4").with(parameter("b", "")).with(parameter("c", null))'
    )
    assert told(usual, put()) == 'put("/orders/{id}", 7)'
    assert SharedRequest.of("edit", put(a="1")) is None


def test_what_earlier_steps_bring_about_is_passed_to_the_method():
    def naming(text, variable):
        return filled_in(put(text), {f"<{variable}>": Member(variable)})

    usual = naming('{"item": {"id": <itemId>}, "quantity": 2}', "itemId")
    parameters, value, _ = SharedRequest.of("edit", usual).definition()

    assert parameters == {"id": "Object", "id2": "String"}
    assert written(value).endswith(r'.content("{\"item\": {\"id\": <id>}, \"quantity\": 2}".replace("<id>", id2))')
    assert told(usual, naming('{"item": {"id": <secondId>}, "quantity": 2}', "secondId")) == "editRequest(7, secondId)"
    assert told(usual, put({"item": {"id": 99}, "quantity": 2})) == 'editRequest(7, "99")'
    assert "editRequest" not in told(usual, put({"quantity": 2}))  # its test has no variable for the item


def test_web_test_client_shares_the_body():
    def post(body):
        return Call(Call(Member("client"), "post"), "bodyValue", (json.dumps(body),))

    assert told(post(ORDER), post(ORDER | {"name": ""})).endswith('.bodyValue(withJsonField(editBody(), "name", ""))')
    assert SharedRequest.of("edit", post(ORDER)).as_one_change(post(ORDER | {"name": ""})) is None


def test_the_request_that_most_tests_send_is_the_shared_one():
    odd = put(ORDER | {"quantity": 8})
    assert most_sent([odd, put(ORDER), put(ORDER, 8)]) == put(ORDER)
    assert most_sent([odd, put(ORDER)]) == odd


def test_a_shared_object_id_and_long_text_are_not_spelled_out():
    order = JavaType("shop.Order")
    paid = Edited(Factory("anOrder", order), (Edit("call", "setStatus", (Constant("shop.Status", "PAID"),)),), order)
    file = JavaFile(Imports("shop"), "utf-8", 17)
    body = MethodBody(file, SharedValues(objects={paid: "aPaidOrder"}, constants={UUID: "USER_ID"}))

    assert body.arguments((paid, UUID, "a" * 64 + "@x.org")) == 'aPaidOrder(), USER_ID, "a".repeat(64) + "@x.org"'
    assert body.arguments(("Maple" * 40 + "Ma",)) == '"Maple".repeat(40) + "Ma"'
    assert (body.lines, list(file.fields)) == ([], ["USER_ID"])


def flow_tests(usual, **invalid):
    """The usual flow, one of an anonymous caller, and one for each invalid field."""

    def flow(name, request, status, *conditions):
        step = ScenarioStep(request, (Check(CheckKind.STATUS, expected=integer(status)),))
        scenario = FlowScenario(ENDPOINT, Purpose.NOTABLE, conditions, ScenarioOutcome(status == 200, status), (step,))
        return NamedScenario(name, "PUT /orders/{id} answers", scenario)

    tests = [flow("edit_returnsOk", put(usual), 200), flow("edit_whenAnonymous", put(usual), 401)]
    for name, value in invalid.items():
        condition = Condition(f"{name} is bad", None, is_violation=True)
        tests.append(flow(f"edit_when{name}", put(usual | {name: value}), 400, condition))
    return with_sharing(tests, {ENDPOINT: "edit"}, joins_tables=True)


def flow_writer():
    dialect = dataclasses.replace(recorded("shop").module().dialect, language_level=17)
    return FlowClassWriter(dialect, SimpleNamespace(plain_mocks=(), static_mocks=()), "utf-8", "shop")


def flows(usual, **invalid):
    return flow_writer().sources("shop.OrderTest", flow_tests(usual, **invalid), {})["shop.OrderTest"]


def test_a_class_grows_by_two_lines_for_each_validated_field():
    def lines(count):
        fields = [f"field{number}" for number in range(count)]
        return flows(dict.fromkeys(fields, "valid"), **dict.fromkeys(fields, "")).count("\n")

    assert lines(300) - lines(100) == 2 * 200
    assert 'Arguments.of("quantity is bad", "quantity", 0)' in flows(ORDER, name="", quantity=0)


FIRST = merge(None, flows(ORDER)).text
WITH_GIFT = flows(ORDER | {"gift": True}, name="")
BOTH_TESTS = ["edit_returnsOk", "edit_whenAnonymous"]


def merged(existing, source, replace=()):
    aliases = shared_aliases(source, existing, ["editRequest"], replace)
    return merge(existing, with_aliases(source, aliases), replace=replace).text


def test_a_new_test_uses_the_request_that_the_file_has():
    text = merged(FIRST, flows(ORDER, name=""))
    assert text.count("editRequest(") == 4 and "V2" not in text


@pytest.mark.parametrize("existing", [FIRST, FIRST.replace('"Maple"', '"Oak"')], ids=["as written", "edited"])
def test_the_tests_that_stay_keep_their_request_when_the_usual_one_changes(existing):
    text = merged(existing, WITH_GIFT)

    assert 'editRequestV2(7).with(jsonField("name", ""))' in text
    assert merged(text, WITH_GIFT) == text
    assert remove_methods(text, ["edit_whenname"]) == existing


def test_a_request_that_only_replaced_tests_send_is_rewritten_and_listed_with_them():
    source = flows(ORDER | {"gift": True})
    assert shared_aliases(source, FIRST, ["editRequest"], BOTH_TESTS) == {}
    assert shared_aliases(source, FIRST.replace('"Maple"', '"Oak"'), ["editRequest"], BOTH_TESTS) != {}

    rewrites = rewrites_between("file", "T", FIRST, merged(FIRST, source, [*BOTH_TESTS, "editRequest"]))

    assert [each.method for each in rewrites] == BOTH_TESTS
    assert all('"gift": true' in each.replacements[0].new for each in rewrites)


def test_a_test_whose_request_is_not_todays_is_run_on_other_days():
    assert written_otherwise(FIRST, flows(ORDER)) == set()
    assert written_otherwise(FIRST, WITH_GIFT) == set(BOTH_TESTS)


def delivered(tests, existing, fails, update=False):
    """The class after a run in which each test `fails` or not, by its text with that of its request."""

    class PlayedFiles(test_files.TestFiles):
        def run(self, files):
            members = read_outline(files[self.file]).members
            failure = (Thrown(("java.lang.AssertionError",), "no", ()),)
            texts = {
                test.name: "".join(each.text for each in (test, *needed_by([test], members)))
                for test in members
                if test.is_test
            }
            return WorkerTestRun(results=tuple(Result("T", name, failure * fails(texts[name])) for name in texts))

    live = SimpleNamespace(build=SimpleNamespace(test_source_folder="test"))
    context = SimpleNamespace(fixtures=SimpleNamespace(factories={}), coverage_bits=SimpleNamespace(of=lambda _: 0))
    target = test_files.TestTarget(live, context, flow_writer(), "shop.OrderTest")
    files = PlayedFiles(target, {"test/shop/OrderTest.java": existing}.get, SourceStyle())
    return files.write(tests, lambda test: ENDPOINT, [ENDPOINT], update).files[files.file]


def test_a_request_that_fails_as_a_difference_is_spelled_out():
    text = delivered(flow_tests(ORDER, name="", quantity=0), None, lambda test: "jsonField" in test)

    assert "jsonField" not in text and '"name": "",' in text and '"quantity": 0,' in text
    assert "editRequest(7)" in text


def test_an_update_rewrites_the_request_only_if_all_its_tests_fail():
    tests = flow_tests(ORDER | {"gift": True})

    text = delivered(tests, FIRST, lambda test: "gift" not in test, update=True)
    assert "V2" not in text and '"gift": true' in text

    text = delivered(tests, FIRST, lambda test: "gift" not in test and "isOk" in test, update=True)
    assert "editRequestV2(7)).andExpect(status().isOk())" in text
    assert "editRequest(7)).andExpect(status().isUnauthorized())" in text


def test_a_test_that_cannot_be_updated_keeps_its_request():
    tests = flow_tests(ORDER | {"gift": True})

    text = delivered(tests, FIRST, lambda test: "gift" not in test or "isUnauthorized" in test, update=True)
    assert "editRequestV2(7)).andExpect(status().isOk())" in text
    assert "editRequest(7)).andExpect(status().isUnauthorized())" in text
