"""A small report with one of everything, whose project text is as awkward as project text gets."""

from autotest.model.endpoint import Endpoint
from autotest.model.results import ChangedBehaviour, EndpointResult, Finding, HttpRequest, Reason, WrittenTest
from autotest.report.coverage import Coverage, Line
from autotest.report.model import Call, CaseResult, Report, Round, endpoint_id

AWKWARD = "</script><img src=x onerror=\"document.title='ran'\"> | `x` ``` [a](b) @admin *é*\nnext"
SERVICE = "src/main/java/shop/Order Service.java"
TEST_FILE = "src/test/java/shop/generated/OrderControllerGeneratedTest.java"
TEST_CLASS = "shop.generated.OrderControllerGeneratedTest"
SOURCE = f"class S {{\n  int price(int n) {{\n    if (n > 9)\n      return 0; // {AWKWARD[:60]}\n    return n;\n}}}}"
TEST_SOURCE = "class T {\n\n    @Test\n    void get_returnsOk() {\n        check();\n    }\n}\n"


def endpoint(verb="GET", path="/orders/{id}"):
    return Endpoint(verb, path, "shop.OrderController", "get", ".", "src/main/java/shop/OrderController.java", 7)


def finding(key="server-error:OrderService.price", path="/orders", body='{"n": null}', **changes):
    request = HttpRequest("POST", path, (("Content-Type", "application/json"),), body)
    fields = {"message": AWKWARD, "reproducer_file": "src/test/java/PriceTest.java", "reproducer": "class PriceTest {}"}
    return Finding("server-error", "POST", path, SERVICE, 4, request=request, key=key, **fields | changes)


def coverage(*lines):
    numbered = dict(enumerate(lines, 3))
    scope = {SERVICE: sorted(numbered)}
    return Coverage({SERVICE: numbered}, {"controllers": {}, "reachable": scope, "module": scope})


def passing_report(**changes):
    fields = {
        "endpoints": [
            EndpointResult(
                endpoint(), "tested", "slice", tests=(WrittenTest(TEST_CLASS, "get_returnsOk", TEST_FILE, True),)
            )
        ],
        "cases": [CaseResult(TEST_CLASS, "get_returnsOk", "passed")],
        "coverage": coverage(Line(True, 2, 2), Line(True), Line(True)),
    }
    return Report("shop", **fields | changes)


def full_report():
    measured = coverage(Line(True, 1, 2), Line(False), Line(True))
    report = passing_report(
        coverage=measured,
        rounds=[
            Round(1, 1, coverage(Line(True, 0, 2), Line(False)).totals("reachable")),
            Round(2, 1, measured.totals("reachable")),
        ],
        findings=[finding(state=(AWKWARD,)), finding("hang:accepted", "/slow")],
        accepted={"hang:accepted": "a batch job"},
        changed=[ChangedBehaviour(TEST_CLASS, "get_returnsOk", TEST_FILE, AWKWARD, "200", "404")],
        calls={endpoint_id(endpoint()): [Call(0, "OrderController.get"), Call(1, "OrderService.price", SERVICE, 2, 6)]},
        sources={SERVICE: SOURCE},
        test_files={TEST_FILE: TEST_SOURCE},
    )
    report.cases.append(CaseResult(TEST_CLASS, "get_returnsGone", "failed", AWKWARD + "\x00\uffff"))
    reason = Reason("context-failed", AWKWARD, "Mock the bean.", SERVICE, 1)
    report.endpoints.append(EndpointResult(endpoint("DELETE", "/a|b/<i>"), "blocked", reason=reason))
    return report
