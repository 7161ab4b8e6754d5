"""Evaluates constant expressions, across files and modules."""

from collections.abc import Mapping
from functools import reduce
from math import prod
from typing import NamedTuple

from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.types.names import resolve_class, static_import_owners
from autotest.graph.types.resolved import Field, find_field
from autotest.graph.types.top_level import declared_name, top_level_owners
from autotest.model.code_tree import Code

Value = str | int | float | bool

# Constants can refer to each other in cycles, or double in size at each step. These limits keep evaluation short.
_MAX_DEPTH = 60
_MAX_STEPS = 5_000
_MAX_TEXT_LENGTH = 100_000
_MAX_OPERANDS = 10  # of a product or a difference
_MAX_MAGNITUDE = 2**63

# Those whose value is not simply the constant's name in lower case.
_MEDIA_TYPES = {
    "ALL": "*/*",
    "APPLICATION_FORM_URLENCODED": "application/x-www-form-urlencoded",
    "APPLICATION_JSON_UTF8": "application/json;charset=UTF-8",
    "APPLICATION_NDJSON": "application/x-ndjson",
    **{
        f"APPLICATION_{kind}_{syntax}": f"application/{kind}+{syntax}".lower()
        for kind in ("PROBLEM", "ATOM", "RSS", "XHTML", "STREAM")
        for syntax in ("JSON", "XML")
    },
}
_NUMBER_LIMITS = {"Integer.MAX_VALUE": 2**31 - 1, "Long.MAX_VALUE": 2**63 - 1}


class Expression(NamedTuple):
    """A piece of code, with the evaluator for the class in which it is written."""

    constants: "Constants"
    code: Code


class _Initializer(NamedTuple):
    scope: JavaClass
    code: Code


class Constants:
    """Evaluates code as seen from one class. None means that the value is not known."""

    def __init__(self, index: Index, scope: JavaClass, variables: Mapping[str, Code] | None = None) -> None:
        self.index = index
        self.scope = scope
        self.variables = variables or {}  # the initializers of local variables, by name
        self._steps = 0

    def value(self, code: Code) -> Value | None:
        self._steps = 0
        return self._evaluate(code, self.scope, 0)

    def text(self, code: Code) -> str | None:
        """The value as Java would turn it into a string."""
        value = self.value(code)
        return None if value is None else _as_text(value)

    def elements(self, code: Code | None) -> list[Expression]:
        """The elements of an array. A single value counts as an array of one, as it does in an annotation."""
        if code is None:
            return []
        constants, definition = self.definition(code)
        if definition.kind == "array":
            return [Expression(constants, part) for part in definition.parts]
        return [Expression(self, code)]

    def texts(self, code: Code | None) -> tuple[str, ...]:
        """The text of each element. One whose value is not known is given as it is written."""
        texts = []
        for constants, element in self.elements(code):
            text = constants.text(element)
            texts.append(str(element) if text is None else text)
        return tuple(texts)

    def show(self, code: Code) -> str:
        """Formats code for people: as its value if that is known, and else as it is written."""
        if code.kind == "array":
            return "{" + ", ".join(map(self.show, code.parts)) + "}"
        if code.kind == "class" and code.type:
            return f"{code.type.name}.class"
        value = self.value(code)
        if value is None:
            return str(code)
        return f'"{value}"' if isinstance(value, str) else _as_text(value)

    def definition(self, code: Code) -> Expression:
        """The initializer of the variable or constant that the code names. Any other code is returned as it is."""
        found = self._initializer(code.dotted, self.scope) if code.dotted else None
        if found is None:
            return Expression(self, code)
        constants = self if found.scope is self.scope else Constants(self.index, found.scope)
        return Expression(constants, found.code)

    def _evaluate(self, code: Code, scope: JavaClass, depth: int) -> Value | None:
        self._steps += 1
        if depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return None
        match code.kind:
            case "string":
                return code.text
            case "literal":
                return _literal(code.text)
            case "cast" if code.target:
                return self._evaluate(code.target, scope, depth + 1)
            case "operation":
                operands = [self._evaluate(part, scope, depth + 1) for part in code.parts]
                known = [operand for operand in operands if operand is not None]
                if known and len(known) == len(operands):
                    return _operate(code.text, known)
            case "choice" if code.target and len(code.parts) == 2:
                condition = self._evaluate(code.target, scope, depth + 1)
                if condition is not None:
                    chosen = code.parts[0] if condition else code.parts[1]
                    return self._evaluate(chosen, scope, depth + 1)
            case "name" | "field" if name := code.dotted:
                found = self._initializer(name, scope)
                if found is None:
                    return _library_constant(scope, name)
                return self._evaluate(found.code, found.scope, depth + 1)
        return None

    def _initializer(self, name: str, scope: JavaClass) -> _Initializer | None:
        """A field with @Value counts as set to the annotation's text."""
        if scope is self.scope and name in self.variables:
            return _Initializer(scope, self.variables[name])
        field = find_variable(self.index, scope, name.removeprefix("this."))
        if field is None:
            return None
        variable = field.variable
        language = field.owner.file.language
        for annotation in variable.annotations:
            if annotation.simple_name == "Value":
                attributes = language.read_attributes(annotation.arguments)
                if "value" in attributes:
                    return _Initializer(field.owner, attributes["value"])
        is_constant = "final" in variable.modifiers or scope.file.found.role == "test"
        if variable.initializer and is_constant:
            return _Initializer(field.owner, language.read_expression(variable.initializer))
        return None


def find_variable(index: Index, scope: JavaClass, name: str) -> Field | None:
    """The field that `NAME` or `Owner.NAME` means inside a class."""
    owner_name, _, member = name.rpartition(".")
    if owner_name:
        owner = resolve_class(index, scope, owner_name)
        return find_field(index, owner, member) if owner else _top_level_variable(index, scope, name)
    for owner in scope.enclosing():
        if found := find_field(index, owner, member):
            return found
    for owner in static_import_owners(index, scope, member):
        if found := find_field(index, owner, member):
            return found
    return _top_level_variable(index, scope, name)


def _top_level_variable(index: Index, scope: JavaClass, name: str) -> Field | None:
    owners = top_level_owners(index, scope, name)
    return find_field(index, owners[0], declared_name(scope, name)) if owners else None


def local_variables(body: Code) -> dict[str, Code]:
    """The initializers of a body's local variables, by name. Scopes are ignored."""
    return {code.text: code.target for code in body.walk() if code.kind == "local" and code.target}


def _literal(text: str) -> Value | None:
    if text in ("true", "false"):
        return text == "true"
    digits = text.replace("_", "").rstrip("lL")
    is_octal = digits.isdigit() and digits.startswith("0")
    try:
        return int(digits, 8 if is_octal else 0)
    except ValueError:
        pass
    try:
        return float(digits.rstrip("fFdD"))
    except ValueError:
        return None


def _as_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _add(left: Value, right: Value) -> Value:
    if isinstance(left, str) or isinstance(right, str):
        return (_as_text(left) + _as_text(right))[:_MAX_TEXT_LENGTH]
    return left + right


def _operate(operator: str, operands: list[Value]) -> Value | None:
    if operator == "+":
        return reduce(_add, operands)
    numbers = [operand for operand in operands if not isinstance(operand, str) and abs(operand) < _MAX_MAGNITUDE]
    if len(numbers) < len(operands) or len(numbers) > _MAX_OPERANDS:
        return None
    if operator == "-":
        first, *rest = numbers
        return first - sum(rest) if rest else -first
    if operator == "*":
        return prod(numbers)
    return None


def _library_constant(scope: JavaClass, name: str) -> Value | None:
    """Spring's media types and header names, whose values follow from their names, and the largest numbers."""
    owner, _, member = name.rpartition(".")
    facts = scope.file.facts
    owners = [owner] if owner else facts.static_owners(member) + facts.static_owners("*")
    if any(each.endswith(("MediaType", "MimeTypeUtils")) for each in owners):
        constant = member.removesuffix("_VALUE")
        if constant in _MEDIA_TYPES:
            return _MEDIA_TYPES[constant]
        if constant.startswith(("APPLICATION_", "TEXT_", "IMAGE_", "MULTIPART_")):
            return constant.lower().replace("_", "/", 1).replace("_", "-")
    if owner.endswith("HttpHeaders"):
        return member.title().replace("_", "-")
    return _NUMBER_LIMITS.get(name)
