"""Writes the factories and other helper methods that tests call."""

from collections.abc import Mapping

from autotest.model.expressions import Edited, Expression, Factory, walk
from autotest.model.java_types import JavaType
from autotest.render.junit.method_body import JavaFile

Factories = Mapping[str, tuple[JavaType, Expression]]  # by name: the type that each makes, and its body

_CALLED_BY_FIXED_HELPER = {  # as in helpers.java.jinja
    "signIn": "signedIn",
    **dict.fromkeys(("jwtWith", "mockJwtWith"), "aJwtWith"),
    **dict.fromkeys(("oidcLoginWith", "mockOidcLoginWith"), "anOidcUserWith"),
}


def helper_method(file: JavaFile, factories: Factories, name: str, call: Expression, visibility: str) -> str:
    """The source of a helper, given one of its calls. The helpers that it calls are added to `file.helpers`."""
    body = file.new_body()
    if isinstance(call, Factory):
        java_type, value = factories[name]
        parameters = {}
        returned = body.returned(value)
    elif isinstance(call, Edited):  # it changes its argument, as `save` gives an entity its id
        java_type = call.type
        returned = body.new_variable(java_type.simple_name)
        parameters = {returned: file.imports.type(java_type)}
        for edit in call.edits:
            body.add_edit(returned, java_type, edit)
    else:
        if name in _CALLED_BY_FIXED_HELPER:
            body.use_helper(_CALLED_BY_FIXED_HELPER[name])
        return file.syntax.fixed_helper(name, file.imports, visibility)
    returns = file.imports.type(java_type)
    return file.syntax.function(f"{visibility} static", name, parameters, returns, body.lines, returned)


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
