"""The values of constant expressions, across files and modules."""

from collections.abc import Mapping
from functools import reduce
from math import prod

from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.types.names import resolve_class, static_import_owners
from autotest.graph.types.resolved import find_field
from autotest.model.code_tree import Code
from autotest.model.source_facts import Variable

Value = str | int | float | bool
_MAX_DEPTH = 60
_MAX_STEPS = 5_000
_MAX_LENGTH = 100_000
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


class Constants:
    """Evaluates code as seen from one class. None means that the value is not known."""

    def __init__(self, index: Index, scope: JavaClass, variables: Mapping[str, Code] | None = None) -> None:
        self.index = index
        self.scope = scope
        self.variables = variables or {}  # local ones, by their initializers
        self._steps = 0

    def value(self, code: Code) -> Value | None:
        self._steps = 0
        return self._value(code, self.scope, 0)

    def text(self, code: Code) -> str | None:
        value = self.value(code)
        return None if value is None else _as_text(value)

    def elements(self, code: Code | None) -> list[tuple["Constants", Code]]:
        """The members of an array, or the one value that stands for it, each with the place to evaluate it in."""
        if code is None:
            return []
        constants, definition = self.definition(code)
        return [(constants, part) for part in definition.parts] if definition.kind == "array" else [(self, code)]

    def texts(self, code: Code | None) -> tuple[str, ...]:
        """What is not known is given as it is written."""
        found = [(constants.text(element), element) for constants, element in self.elements(code)]
        return tuple(str(element) if text is None else text for text, element in found)

    def show(self, code: Code) -> str:
        """For people: the value where it is known, else the code."""
        if code.kind == "array":
            return "{" + ", ".join(map(self.show, code.parts)) + "}"
        if code.kind == "class" and code.type:
            return f"{code.type.name}.class"
        value = self.value(code)
        return f'"{value}"' if isinstance(value, str) else self.text(code) or str(code)

    def definition(self, code: Code) -> tuple["Constants", Code]:
        """What a variable or constant was set to; any other code as it is."""
        found = self._lookup(code, self.scope) if code.dotted else None
        if found is None:
            return self, code
        return self if found[0] is self.scope else Constants(self.index, found[0]), found[1]

    def _value(self, code: Code, scope: JavaClass, depth: int) -> Value | None:
        self._steps += 1
        if depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return None
        match code.kind:
            case "string":
                return code.text
            case "literal":
                return _literal(code.text)
            case "cast" if code.target:
                return self._value(code.target, scope, depth + 1)
            case "operation":
                operands = [self._value(part, scope, depth + 1) for part in code.parts]
                known = [operand for operand in operands if operand is not None]
                return _operate(code.text, known) if known and len(known) == len(operands) else None
            case "choice" if code.target and len(code.parts) == 2:
                condition = self._value(code.target, scope, depth + 1)
                chosen = code.parts[0] if condition else code.parts[1]
                return None if condition is None else self._value(chosen, scope, depth + 1)
            case "name" | "field" if name := code.dotted:
                found = self._lookup(code, scope)
                return self._value(found[1], found[0], depth + 1) if found else _library_constant(scope, name)
        return None

    def _lookup(self, code: Code, scope: JavaClass) -> tuple[JavaClass, Code] | None:
        name = code.dotted or ""
        if scope is self.scope and name in self.variables:
            return scope, self.variables[name]
        found = find_variable(self.index, scope, name.removeprefix("this."))
        if found is None:
            return None
        holder, field = found
        for annotation in field.annotations:
            if annotation.simple_name == "Value" and "value" in holder.file.language.read_attributes(
                annotation.arguments
            ):
                return holder, holder.file.language.read_attributes(annotation.arguments)["value"]
        is_fixed = "final" in field.modifiers or scope.file.found.role == "test"
        return (
            (holder, holder.file.language.read_expression(field.initializer))
            if field.initializer and is_fixed
            else None
        )


def find_variable(index: Index, scope: JavaClass, name: str) -> tuple[JavaClass, Variable] | None:
    """The field that `NAME` or `Owner.NAME` means, and the class that declares it."""
    owner, _, member = name.rpartition(".")
    if owner:
        holder = resolve_class(index, scope, owner)
        return find_field(index, holder, member) if holder else None
    for holder in scope.enclosing():
        if found := find_field(index, holder, member):
            return found
    return next(
        filter(None, (find_field(index, each, member) for each in static_import_owners(index, scope, member))), None
    )


def local_variables(body: Code) -> dict[str, Code]:
    return {code.text: code.target for code in body.walk() if code.kind == "local" and code.target}


def _literal(text: str) -> Value | None:
    if text in ("true", "false"):
        return text == "true"
    digits = text.replace("_", "").rstrip("lL")
    try:
        return int(digits, 8) if digits.isdigit() and digits.startswith("0") else int(digits, 0)
    except ValueError:
        try:
            return float(digits.rstrip("fFdD"))
        except ValueError:
            return None


def _as_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _add(left: Value, right: Value) -> Value:
    if isinstance(left, str) or isinstance(right, str):
        return (_as_text(left) + _as_text(right))[:_MAX_LENGTH]
    return left + right


def _operate(operator: str, operands: list[Value]) -> Value | None:
    if operator == "+":
        return reduce(_add, operands)
    numbers = [operand for operand in operands if not isinstance(operand, str) and abs(operand) < 2**63]
    if len(numbers) < len(operands) or len(numbers) > 10:
        return None
    if operator == "-":
        return numbers[0] - sum(numbers[1:]) if numbers[1:] else -numbers[0]
    return prod(numbers) if operator == "*" else None


def _library_constant(scope: JavaClass, name: str) -> Value | None:
    """Spring's media types and header names, whose values follow from their names."""
    owner, _, member = name.rpartition(".")
    owners = (
        [owner] if owner else [each for each, imported in scope.file.facts.static_imports if imported in (member, "*")]
    )
    if any(each.endswith(("MediaType", "MimeTypeUtils")) for each in owners):
        key = member.removesuffix("_VALUE")
        if key in _MEDIA_TYPES or key.startswith(("APPLICATION_", "TEXT_", "IMAGE_", "MULTIPART_")):
            return _MEDIA_TYPES.get(key) or key.lower().replace("_", "/", 1).replace("_", "-")
    if owner.endswith("HttpHeaders"):
        return member.title().replace("_", "-")
    return _NUMBER_LIMITS.get(name)
