"""Writes a class's tests together with the fields and methods that they share."""

import dataclasses
from collections.abc import Callable, Sequence

from autotest.model.expressions import Edited
from autotest.render.junit.method_body import JavaFile, MethodBody, SharedValues
from autotest.render.junit.shared_request import SharedRequest
from autotest.render.junit.steps import request_body, returned_request
from autotest.render.junit.test_method import NamedScenario

_BUILDER = "org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder"

NewBody = Callable[[SharedValues], MethodBody]


def with_shared_members(
    file: JavaFile, tests: Sequence[NamedScenario], write: Callable[[NamedScenario], list[str]], new_body: NewBody
) -> list[str]:
    """The fields come first and the objects last. A request stands before the first test that sends it."""
    members = []
    requests = set()
    objects: dict[str, str] = {}
    for test in tests:
        written = write(test)
        values = dataclasses.replace(test.values, objects={})
        request = test.request
        if request and file.helpers.pop(request.name, None) and request.name not in requests:
            requests.add(request.name)
            members.append(_request_method(new_body(values), request))
        members += written
        for node, name in test.values.objects.items():
            if file.helpers.pop(name, None) and name not in objects:
                objects[name] = _object_method(new_body(values), name, node)
    constants_first = sorted(file.fields, key=lambda name: (not name.isupper(), name))
    fields = ["\n".join(file.fields[name] for name in constants_first)] if file.fields else []
    return [*fields, *members, *objects.values()]


def _request_method(body: MethodBody, request: SharedRequest) -> str:
    parameters, value, is_body = request.definition()
    syntax = body.syntax
    returned = (
        request_body(body, value).replace("\n", syntax.continuation) if is_body else returned_request(body, value)
    )
    returns = "String" if is_body else body.imports.name(_BUILDER)
    declared = {name: syntax.any_type if each == "Object" else each for name, each in parameters.items()}
    return syntax.function("private", request.name, declared, returns, body.lines, returned)


def _object_method(body: MethodBody, name: str, node: Edited) -> str:
    returns, returned = body.imports.type(node.type), body.returned(node)
    return body.syntax.function("private", name, {}, returns, body.lines, returned)
