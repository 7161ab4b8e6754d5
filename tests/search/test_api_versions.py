"""Where a request carries its API version, with a table in place of Spring's strategy."""

import dataclasses

import pytest

from autotest.model.expressions import Static, walk
from autotest.search.core.case import Case
from autotest.search.core.runner import CaseRunner
from autotest.search.inputs.wire_format import WireFormat
from tests.search.fakes import fake_runner

MEDIA_TYPE = {"compatibleMediaType": "application/json", "parameterName": "v"}


def request_with(fields, version):
    """`fields` are those of the strategy and of its first resolver."""

    def evaluate(expression):
        read = [each.arguments[1] for each in walk(expression) if isinstance(each, Static) and each.name == "getField"]
        return {"versionResolvers": "SomeResolver", **fields}.get(read[0]) if read else None

    runner = fake_runner("shop", "GET /orders/{id}", lambda run: None)
    runner.context.wire = WireFormat(runner.context.catalog, evaluate)
    endpoint = dataclasses.replace(runner.handler.endpoint, version=version)
    request = CaseRunner(runner.context, endpoint).request.build(Case()).as_http()
    return request.url, dict(request.headers)


@pytest.mark.parametrize(
    ("fields", "version", "url", "headers"),
    [
        ({"headerName": "V"}, "1.2+", "/orders/776", {"V": "1.2"}),
        ({"queryParamName": "v"}, "2", "/orders/776?v=2", {}),
        ({"pathSegmentIndex": "1"}, "3", "/orders/3", {}),
        (MEDIA_TYPE, "2", "/orders/776", {"Accept": "application/json;v=2"}),
        (
            {"headerName": "V", "versionRequired": "true", "detectedVersions": "1.1.0"},
            "",
            "/orders/776",
            {"V": "1.1.0"},
        ),
        ({"headerName": "V", "versionRequired": "false"}, "", "/orders/776", {}),
    ],
)
def test_the_version_goes_where_the_application_looks(fields, version, url, headers):
    assert request_with(fields, version) == (url, headers)
