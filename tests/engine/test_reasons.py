"""Whose gap a reason names, and what it tells the user to do, for endpoints that are played in Python."""

import tomllib

from autotest.engine.reasons import why_not_tested
from autotest.jvm.protocol import Response
from autotest.jvm.thrown import Thrown
from tests.catalogs.recordings import recorded
from tests.search.fakes import JavaException, Refused, explored, fake_runner

SERVICE = ("com.example.shop.product.ProductService", "create", 20)


def reason_of(handler):
    runner = fake_runner("shop", "POST /products", handler)
    explored(runner)
    return why_not_tested(recorded("shop").graph, runner, runner.tried.values())


def pasted(reason):
    return tomllib.loads("\n".join(reason.remedy.split("`")[1::2]))


def raising(error):
    def handler(run):
        raise error

    return handler


def test_a_failed_validation_names_the_example_to_give():
    reason = reason_of(raising(Refused(400, [("product", "sku", "ValidSku")])))
    assert reason.remedy.startswith("The gap is ours") and pasted(reason) == {"sku": "..."}


def test_a_null_is_not_blamed_on_the_project():
    reason = reason_of(raising(JavaException("java.lang.NullPointerException", frames=[SERVICE])))
    assert reason.remedy.startswith("The gap is probably ours") and pasted(reason) == {"mock": ["ProductService"]}


def test_a_line_that_always_throws_is_the_projects():
    reason = reason_of(raising(JavaException("java.lang.ArithmeticException", "/ by zero", frames=[SERVICE])))
    assert reason.remedy.startswith("The cause is in the project") and reason.line == 20


def test_a_templates_error_keeps_the_name_of_the_variable():
    message = "The following has evaluated to null or missing:\n==> siteName  [in template]\n\nTip: ..."
    thrown = Thrown(("freemarker.core.InvalidReferenceException",), message, ())
    assert "null or missing: ==> siteName" in reason_of(lambda run: Response(escaped=(thrown,))).message


def test_a_missing_template_is_the_projects():
    message = "Error resolving template [products/new], template might not exist"
    reason = reason_of(raising(JavaException("org.thymeleaf.exceptions.TemplateInputException", message)))
    assert reason.remedy.startswith("The cause is in the project: the template")
