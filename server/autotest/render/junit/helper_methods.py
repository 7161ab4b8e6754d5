"""Writes the factories and other helper methods that tests call."""

from collections.abc import Mapping

from autotest.model.expressions import Edited, Expression, Factory, Static, walk
from autotest.model.java_types import JavaType
from autotest.render.junit.java_text import CONTINUATION, indented
from autotest.render.junit.method_body import JavaFile, MethodBody, split_chain
from autotest.render.junit.templating import fixed_helper

Factories = Mapping[str, tuple[JavaType, Expression]]  # by name: the type that each makes, and its body

_CALLED_BY_FIXED_HELPER = {  # as in helpers.java.jinja
    "signIn": "signedIn",
    **dict.fromkeys(("jwtWith", "mockJwtWith"), "aJwtWith"),
    **dict.fromkeys(("oidcLoginWith", "mockOidcLoginWith"), "anOidcUserWith"),
}
_LONG_BUILDER = 100  # characters; from here on, a builder gets a line for each call


def helper_method(file: JavaFile, factories: Factories, name: str, call: Expression, visibility: str) -> str:
    """The source of a helper, given one of its calls. The helpers that it calls are added to `file.helpers`."""
    body = MethodBody(file)
    if isinstance(call, Factory):
        java_type, value = factories[name]
        parameters = ""
        returned = _returned_value(body, value)
    elif isinstance(call, Edited):  # it changes its argument, as `save` gives an entity its id
        java_type = call.type
        returned = body.new_variable(java_type.simple_name)
        parameters = f"{file.imports.type(java_type)} {returned}"
        for edit in call.edits:
            body.add_edit(returned, edit)
    else:
        if name in _CALLED_BY_FIXED_HELPER:
            body.use_helper(_CALLED_BY_FIXED_HELPER[name])
        return fixed_helper(name, file.imports, visibility)
    statements = indented("\n".join([*body.lines, f"return {returned};"]))
    return f"{visibility} static {file.imports.type(java_type)} {name}({parameters}) {{\n{statements}\n}}"


def types_made_by(factories: Factories, call: Expression) -> set[str]:
    """The classes that a helper returns, and those of all the factories that it comes to call."""
    if isinstance(call, Edited):
        return {call.type.name}
    if not isinstance(call, Factory):
        return set()
    names = {call.type.name}
    _, value = factories[call.name]
    for node in walk(value):
        if isinstance(node, Factory):
            names |= types_made_by(factories, node)
    return names


def _returned_value(body: MethodBody, value: Expression) -> str:
    start, calls = split_chain(value)
    parts = [body.expression(start), *(f"{call.name}({body.arguments(call.arguments)})" for call in calls)]
    one_line = ".".join(parts)
    is_builder = isinstance(start, Static) and start.name == "builder"
    return f"{CONTINUATION}.".join(parts) if is_builder and len(one_line) >= _LONG_BUILDER else one_line
