"""What a flow expects of the lists in a response."""

import json
from pathlib import Path

from autotest.jvm.protocol import BindingError, Observation, Response
from autotest.search.assertions.envelopes import Envelopes
from autotest.search.core.case import Case
from autotest.search.flows.answers import answer_checks
from autotest.search.flows.literals import FlowLiterals
from autotest.search.flows.runner import FlowTrial
from tests.flows.played_rentals import discovered, endpoint_of


def test_several_validation_errors_are_expected_in_any_order_although_all_replays_had_one():
    flows, _ = discovered()
    handler = flows.runner(endpoint_of(flows, "POST /api/equipment")).handler
    body = json.dumps({"errors": [{"message": "is too short"}, {"message": "is malformed"}]})
    errors = (BindingError("request", "name", "Size"), BindingError("request", "name", "Pattern"))
    observation = Observation((Response(400, body=body, body_length=len(body), errors=errors),))
    trial = FlowTrial(flows.context, Envelopes(flows.context, handler.method), Case(), observation)

    checks = answer_checks(FlowLiterals(flows, lambda text: False, Path("/project")), [trial] * 3, ())

    assert [check.subject[0] for check in checks if "errors[" in str(check.subject)] == ["$.errors[*].message"]
