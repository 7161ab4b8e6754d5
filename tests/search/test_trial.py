"""Whether a response counts as a success, a refusal or a crash."""

import pytest

from autotest.jvm.protocol import BindingError, Response
from autotest.jvm.thrown import StopKind, Thrown
from autotest.search.core.case import Case
from autotest.search.core.trial import TrialOutcome
from tests.search.fakes import JavaException, Refused
from tests.search.shop import CONFLICT, ordering

SERVICE = ("com.example.shop.order.OrderService", "place", 31)
ASSERT = ("org.springframework.util.Assert", "isTrue", 1)
ILLEGAL = "java.lang.IllegalArgumentException"
STOPPED = Thrown(("autotest.hooks.Guard$Stopped",), "notes.txt", (), StopKind.FILE)


@pytest.mark.parametrize(
    ("result", "outcome"),
    [
        ({"id": 1}, TrialOutcome.SUCCESS),
        ({"code": 200, "msg": "fine"}, TrialOutcome.SUCCESS),
        ({"code": 4001, "msg": "sold out"}, TrialOutcome.REFUSAL),
        (Response(404), TrialOutcome.REFUSAL),
        (Response(200, is_page=True, errors=(BindingError("order", "quantity", "Min"),)), TrialOutcome.REFUSAL),
        (Refused(302), TrialOutcome.REFUSAL),
        (JavaException(CONFLICT, status=409), TrialOutcome.REFUSAL),
        (JavaException(CONFLICT), TrialOutcome.RAISED),
        (JavaException(ILLEGAL, frames=[ASSERT, SERVICE]), TrialOutcome.RAISED),
        (JavaException(ILLEGAL, frames=[SERVICE]), TrialOutcome.CRASH),  # that method has no such `throw`
        (JavaException("java.lang.NullPointerException", status=400), TrialOutcome.CRASH),
        ({"error": "java.lang.NullPointerException"}, TrialOutcome.CRASH),
        (Response(escaped=(STOPPED,)), TrialOutcome.STOPPED),
    ],
)
def test_the_outcome(result, outcome):
    def handler(run):
        if isinstance(result, Exception):
            raise result
        return result

    assert ordering(handler).run(Case()).outcome is outcome
