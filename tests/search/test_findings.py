"""Which failures are reported as bugs, and which are only the test's own doing."""

import pytest

from autotest.jvm.protocol import Response
from autotest.search.assertions.checks import CheckKind
from autotest.search.findings.authorization import authorization_gap
from autotest.search.findings.detection import find_bugs
from tests.search.fakes import JavaException, LostJvm, Refused, fake_runner, selected

SERVICE = "com.example.shop.product.ProductService"
IN_SERVICE = (SERVICE, "get", 30)
NULL_POINTER = "java.lang.NullPointerException"


def bugs(label, handler):
    runner = fake_runner("shop", label, handler)
    return list(find_bugs(runner, selected(runner)))


def failing_for_one_id(failure):
    def handler(run, id: int):
        if run.equals(id, 4217):
            raise failure

    return bugs("GET /products/{id}", handler)


def test_a_crash_that_a_request_causes_is_a_server_error():
    [bug] = failing_for_one_id(JavaException(NULL_POINTER, "no price", frames=[IN_SERVICE]))
    assert (bug.kind, bug.frame, bug.cause) == ("server-error", IN_SERVICE, f"{SERVICE}.get {NULL_POINTER}")
    assert bug.message == "The request ends in status 500: NullPointerException: no price. It happens when id is 4217."
    assert (list(bug.trial.case.values()), bug.expectation.kind) == ([4217], CheckKind.NO_SERVER_ERROR)


@pytest.mark.parametrize(("near", "count"), [("of p1_0", 0), ("form products", 1)])
def test_syntax_that_only_mariadb_lacks_is_no_bug(near, count):
    message = f"check your MariaDB server version for the right syntax to use near '{near}'"
    assert (
        len(failing_for_one_id(JavaException("java.sql.SQLSyntaxErrorException", message, frames=[IN_SERVICE])))
        == count
    )


def test_a_refusal_that_no_handler_maps_is_one_bug_wherever_it_is_thrown():
    exception = "com.example.shop.error.ConflictException"
    [bug] = failing_for_one_id(JavaException(exception, frames=[IN_SERVICE]))
    assert bug.cause == exception
    assert "a refusal that no handler maps to a status" in bug.message


def test_a_message_quotes_no_generated_key_and_no_filler():
    message = f"Row 9e354491-18fa-4f1c-8119-a7f00ed07b91 cannot hold '{'a' * 300}'; SQL statement:"
    [bug] = failing_for_one_id(JavaException(NULL_POINTER, message, frames=[IN_SERVICE]))
    assert "NullPointerException: Row ... cannot hold 'aaa...'. It happens" in bug.message


def test_a_sort_that_spring_data_refuses_is_one_bug_for_all_lists():
    exception = "org.springframework.data.mapping.PropertyReferenceException"
    [bug] = failing_for_one_id(JavaException(exception, "No property 'x' found", frames=[IN_SERVICE]))
    assert (bug.cause, bug.is_bad_input) == (exception, True)


def test_two_handlers_on_one_path_are_a_bug_although_nothing_succeeds():
    def handler(run):
        raise JavaException("java.lang.IllegalStateException", "Ambiguous handler methods mapped for '/products/7'")

    [bug] = bugs("GET /products/{id}", handler)
    assert "another handler has the same path" in bug.message


@pytest.mark.parametrize(
    ("message", "is_bug"),
    [
        ("Required URI template variable 'key' for method parameter type Long is not present", True),
        ("Missing URI template variable 'key' for method parameter of type Long", True),
        ("Missing URI template variable 'id' for method parameter of type Product", False),
    ],
)
def test_a_variable_that_the_path_lacks_is_a_bug_although_nothing_succeeds(message, is_bug):
    def handler(run):
        raise JavaException("org.springframework.web.bind.MissingPathVariableException", message)

    expected = "Every request ends in status 500: the handler asks for {key}, which its path does not have."
    assert [bug.message for bug in bugs("GET /products/{id}", handler)] == [expected] * is_bug


@pytest.mark.parametrize(("method", "count"), [("<init>", 0), ("check", 1)])
def test_a_stored_value_that_its_constructor_refuses_is_no_bug(method, count):
    def handler(run, productId: int):
        product = run.mock("productRepository.findById", productId)
        if product and run.equals(product["stock"], 0):
            raise JavaException("com.example.shop.error.ConflictException", frames=[(SERVICE, method, 30)])

    assert [bug.kind for bug in bugs("POST /orders", handler)].count("server-error") == count


def behind_a_catch_all(is_failing, failure):
    def handler(run, floor: str):
        if run.branch(is_failing(run, floor)):
            raise failure

    runner = fake_runner("bugs", "GET /kiosk/directions", handler)
    return [bug.message for bug in find_bugs(runner, selected(runner))]


@pytest.mark.parametrize(("floor", "count"), [("a" * 300, 0), ("0", 1)], ids=["bad input", "valid input"])
def test_a_crash_that_ends_in_400_is_a_bug_only_for_valid_input(floor, count):
    failure = JavaException(
        NULL_POINTER, status=400, frames=[("com.example.library.KioskController", "directions", 24)]
    )
    assert len(behind_a_catch_all(lambda _, sent: sent == floor, failure)) == count


def test_a_refused_caller_who_gets_an_empty_200_is_a_bug():
    failure = JavaException("org.springframework.security.core.AuthenticationException", status=200)
    [message] = behind_a_catch_all(lambda run, _: run.request.caller is None, failure)
    assert "is answered with status 200" in message


def test_a_request_that_does_not_end_is_a_hang():
    [bug] = failing_for_one_id(LostJvm())
    assert (bug.kind, bug.expectation.kind) == ("hang", CheckKind.ENDS)


@pytest.mark.parametrize(
    "failure",
    [
        JavaException(NULL_POINTER, frames=[("autotest.spring.Mocks", "answer", 1), IN_SERVICE]),
        JavaException(NULL_POINTER, frames=[("org.springframework.aop.AopContext", "currentProxy", 1), IN_SERVICE]),
        JavaException("java.lang.ClassCastException", "org.springframework.security.User", frames=[IN_SERVICE]),
        JavaException(NULL_POINTER, frames=[("org.library.Parser", "parse", 1)]),
        JavaException("com.example.shop.error.NotFoundException", status=404, frames=[IN_SERVICE]),
    ],
    ids=["thrown by a mock", "missing infrastructure", "stock caller", "outside the project", "proper refusal"],
)
def test_a_failure_that_is_no_fault_of_the_project_is_not_reported(failure):
    assert failing_for_one_id(failure) == []


def test_a_crash_with_no_success_to_compare_it_to_is_not_reported():
    def handler(run, id: int):
        raise JavaException(NULL_POINTER, frames=[IN_SERVICE])

    assert bugs("GET /products/{id}", handler) == []


@pytest.mark.parametrize(("is_chosen_by_client", "count"), [(True, 1), (False, 0)])
def test_a_missing_row_is_a_bug_only_if_the_client_chooses_the_row(is_chosen_by_client, count):
    def handler(run, id: int):
        if run.branch(run.mock("productRepository.findById", id if is_chosen_by_client else 1) is None):
            raise JavaException(NULL_POINTER, frames=[IN_SERVICE])

    assert len(bugs("GET /products/{id}", handler)) == count


@pytest.mark.parametrize(("is_used", "kinds"), [(True, ["invalid-input-accepted"]), (False, [])])
def test_an_accepted_violation_is_a_bug_only_if_the_value_is_used(is_used, kinds):
    def handler(run, quantity: int):
        return {"stock": quantity if is_used else 0}

    assert [bug.kind for bug in bugs("POST /products/{id}/deliveries", handler)] == kinds


def open_to_all(run):
    return Response(200, body="")


def needs_caller(run):
    if run.request.caller is None:
        raise Refused(401)


def needs_role(run):
    needs_caller(run)
    if "GUEST" in run.request.roles:
        raise Refused(403)


def gaps(project, label, handler, siblings=()):
    runner = fake_runner(project, label, handler)
    others = [
        fake_runner(project, other, played)
        for other, played in zip(("POST /products", "POST /products/{id}/deliveries"), siblings, strict=False)
    ]
    return list(authorization_gap(runner, selected(runner).usual, others))


@pytest.mark.parametrize(
    ("handler", "siblings", "openings"),
    [
        (open_to_all, [needs_caller], ["Anyone may call"]),
        (needs_caller, [needs_role, needs_role], ["Any caller may call"]),
        (open_to_all, [needs_caller, open_to_all], []),
        (needs_caller, [needs_role], []),
        (needs_role, [needs_role, needs_role], []),
    ],
)
def test_an_endpoint_is_compared_with_its_guarded_siblings(handler, siblings, openings):
    found = gaps("shop", "DELETE /products/{id}", handler, siblings)
    assert [bug.message.partition(" this endpoint")[0] for bug in found] == openings
    assert all(bug.kind == "missing-authorization" for bug in found)


def needs_admin(run):
    needs_caller(run)
    if "ADMIN" not in run.request.roles:
        raise Refused(403)


@pytest.mark.parametrize(("sibling", "shown"), [(needs_admin, "ROLE_CUSTOMER"), (needs_role, "ROLE_GUEST")])
def test_a_gap_is_shown_with_a_role_that_the_siblings_refuse(sibling, shown):
    runner = fake_runner("shop", "DELETE /products/{id}", needs_caller)
    siblings = [fake_runner("shop", label, sibling) for label in ("POST /orders", "POST /orders/{id}/cancel")]
    [bug] = authorization_gap(runner, selected(runner).usual, siblings)
    assert bug.trial.case.value_of(runner.caller.role) == shown


def test_an_access_rule_that_is_not_switched_on_is_a_bug():
    [bug] = gaps("bugs", "GET /books/inventory", open_to_all)
    assert bug.message == "@Secured has no effect: method security is not switched on for it."
    assert gaps("shop", "POST /orders/{id}/ship", open_to_all) == []


def test_a_null_pointer_without_a_message_is_put_into_words():
    [bug] = failing_for_one_id(JavaException(NULL_POINTER, frames=[IN_SERVICE]))
    assert "since ProductService uses a null in line 30" in bug.message


def test_a_setter_that_refuses_our_fixture_is_neither_a_finding_nor_a_test():
    frames = [("com.example.shop.product.Product", "setSku", 9), ("autotest.worker.Mocks", "makeAnswer", 1), IN_SERVICE]

    def handler(run, id: int):
        if run.equals(id, 4217):
            raise JavaException("com.example.shop.error.ConflictException", status=409, frames=frames)

    runner = fake_runner("shop", "GET /products/{id}", handler)
    selector = selected(runner)
    assert [each.trial.status for each in selector.chosen] == [200]
    assert list(find_bugs(runner, selector)) == []


@pytest.mark.parametrize(("is_always_caught", "statuses", "findings"), [(True, [200, 409], 0), (False, [200], 1)])
def test_a_crash_that_a_success_also_catches_does_not_explain_a_refusal(is_always_caught, statuses, findings):
    def handler(run, id: int):
        is_refused = run.equals(id, 4217)
        if is_refused or is_always_caught:
            run.mistake = (JavaException(NULL_POINTER, frames=[IN_SERVICE]).thrown,)
        if is_refused:
            raise JavaException("com.example.shop.error.ConflictException", status=409, frames=[IN_SERVICE])

    runner = fake_runner("shop", "GET /products/{id}", handler, SERVICE)
    selector = selected(runner)
    assert [each.trial.status for each in selector.chosen] == statuses
    assert len(list(find_bugs(runner, selector))) == findings
