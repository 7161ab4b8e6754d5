"""The factories and helper methods that tests call."""

from collections.abc import Mapping

from autotest.model.expressions import Edited, Expression, Factory, walk
from autotest.model.java_types import JavaType
from autotest.render.junit.block import Block, JavaFile
from autotest.render.junit.templating import fixed_helper
from autotest.render.junit.test_method import indented

Factories = Mapping[str, tuple[JavaType, Expression]]


def helper_method(file: JavaFile, factories: Factories, name: str, definition: Expression, visibility: str) -> str:
    """The helpers that this one calls are added to `file.helpers`."""
    block = Block(file)
    if isinstance(definition, Factory):
        java_type, body = factories[name]
        parameters, result = "", block.text(body)
    elif isinstance(definition, Edited):
        java_type = definition.type
        result = block.variable(java_type.simple_name)
        parameters = f"{file.imports.type(java_type)} {result}"
        for edit in definition.edits:
            block.edit(result, edit)
    else:
        if name == "signIn":
            block.helper("signedIn")
        return fixed_helper(name, file.imports, visibility)
    statements = indented("\n".join([*block.lines, f"return {_folded(result)};"]))
    return f"{visibility} static {file.imports.type(java_type)} {name}({parameters}) {{\n{statements}\n}}"


def types_behind(factories: Factories, definition: Expression) -> set[str]:
    """The classes of the factories that a helper comes to call."""
    names = {definition.type.name} if isinstance(definition, Factory | Edited) else set()
    body = factories[definition.name][1] if isinstance(definition, Factory) else None
    return names.union(*(types_behind(factories, node) for node in walk(body) if isinstance(node, Factory)))


def _folded(expression: str) -> str:
    """A long builder gets a line for each call."""
    if len(expression) < 100 or ".builder()" not in expression:
        return expression
    depth, is_quoted, folded = 0, False, ""
    for letter in expression:
        is_quoted ^= letter == '"' and not folded.endswith("\\")
        depth += 0 if is_quoted else (letter == "(") - (letter == ")")
        folded += "\n        ." if letter == "." and not depth and folded.endswith(")") else letter
    return folded
