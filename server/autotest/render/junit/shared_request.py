"""An endpoint's usual request as a method of the test class, and any other request as its differences from that.

The method holds the address, the parameters and the body. Who calls, and with which headers, stays in each test.
For WebTestClient, whose requests cannot be changed once they are built, it holds only the body.
"""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from autotest.model.expressions import Call, Expression, Helper, Member, Static, walk
from autotest.render.junit.java_text import KEYWORDS
from autotest.render.junit.json_body import Filled, expression_of, leaves_of, name_at, spliced, tree_of, with_leaves
from autotest.render.junit.method_body import split_chain
from autotest.search.assertions.invalid_inputs import LARGEST_LITERAL, json_changes
from autotest.search.assertions.response_checks import json_literal
from autotest.search.assertions.scenario import InvalidInput
from autotest.search.core.case import Shape
from autotest.search.inputs.request import PATH_VARIABLE

JSON_FIELD, PARAMETER, WITH_JSON_FIELD = "jsonField", "parameter", "withJsonField"  # as in helpers.java.jinja
CHANGING_HELPERS = (JSON_FIELD, PARAMETER, WITH_JSON_FIELD)

_FEWEST_INPUTS = 3  # fewer parameters, or fields for WebTestClient, take about one line
_MOST_LEFT_OUT = 2  # fields; beyond that, the rest of the body is less to read
_MOST_NESTED_CHANGES = 2
_MEDIA_CALLS = ("accept", "contentType")
_BODY_CALLS = ("content", "bodyValue")

_Change = tuple[str, Expression]  # a field's path or a parameter's name, and its value; None leaves it out


class Definition(NamedTuple):
    """What the shared method takes and returns."""

    parameters: dict[str, str]  # the type of each, by its name
    value: Expression
    is_body: bool


@dataclass(frozen=True, slots=True)
class _Parts:
    """A request's chain of calls, sorted by what they set."""

    start: Expression
    query: tuple[tuple[Expression, ...], ...]
    media: tuple[Call, ...]
    content: Expression
    others: tuple[Call, ...]

    @staticmethod
    def of(request: Expression) -> "_Parts":
        start, chain = split_chain(request)
        calls = [Call(None, call.name, call.arguments) for call in chain]
        return _Parts(
            start,
            query=tuple(call.arguments for call in calls if call.name == "param"),
            media=tuple(call for call in calls if call.name in _MEDIA_CALLS),
            content=next((call.arguments[0] for call in calls if call.name in _BODY_CALLS), None),
            others=tuple(call for call in calls if call.name not in ("param", *_MEDIA_CALLS, *_BODY_CALLS)),
        )

    @property
    def address(self) -> tuple[str, str] | None:
        """The verb and the path, where a plain builder of MockMvc starts the chain."""
        start = self.start
        is_plain = isinstance(start, Static) and start.name != "multipart" and isinstance(start.arguments[0], str)
        return (start.name, str(start.arguments[0])) if is_plain and isinstance(start, Static) else None

    @property
    def variables(self) -> tuple[Expression, ...]:
        return self.start.arguments[1:] if isinstance(self.start, Static) else ()

    @property
    def by_name(self) -> dict[str, Expression] | None:
        """The parameters; None if one of them has several values."""
        values = {str(name): value for name, value in self.query}
        return values if len(values) == len(self.query) else None


@dataclass(frozen=True, slots=True)
class SharedRequest:
    """The method takes the path's variables, and then the values that a flow's earlier steps bring about."""

    name: str
    _usual: _Parts
    _tree: Any  # of the body, if that is JSON

    @staticmethod
    def of(stem: str, usual: Expression) -> "SharedRequest | None":
        """None for a request that is short, or that cannot be taken apart."""
        parts = _Parts.of(usual)
        tree = tree_of(parts.content)
        if tree is None and _has_variable(parts.content):
            return None
        if isinstance(parts.start, Member):
            is_long = tree is not None and len(leaves_of(tree)) >= _FEWEST_INPUTS
            return SharedRequest(f"{stem}Body", parts, tree) if is_long else None
        if parts.address is None or (parts.by_name is None and any(_has_variable(each[1]) for each in parts.query)):
            return None
        is_long = tree is not None or isinstance(parts.content, Call) or len(parts.query) >= _FEWEST_INPUTS
        return SharedRequest(f"{stem}Request", parts, tree) if is_long else None

    def definition(self) -> Definition:
        usual = self._usual
        types: dict[str, str] = {}

        def parameter(name: str, java_type: str = "String") -> Member:
            if name in (*types, *KEYWORDS, "today"):
                name = f"{name}{len(types) + 1}"
            types[name] = java_type
            return Member(name)

        def from_parameter(path: str, leaf: Any) -> Any:
            return Filled(parameter(name_at(path)), leaf.is_number) if path in self._passed_fields else leaf

        value: Expression = None
        if isinstance(usual.start, Static):
            template = str(usual.start.arguments[0])
            # Tests also send a text where a number belongs.
            variables = [parameter(name_at(each[1]), "Object") for each in PATH_VARIABLE.finditer(template)]
            value = dataclasses.replace(usual.start, arguments=(template, *variables))
            for name, sent in usual.query:
                value = Call(value, "param", (name, parameter(name_at(str(name))) if _has_variable(sent) else sent))
            value = _followed_by(value, usual.media)
        content = expression_of(with_leaves(self._tree, from_parameter)) if self._passed_fields else usual.content
        if value is None:
            return Definition(types, content, is_body=True)
        return Definition(types, value if content is None else Call(value, "content", (content,)), is_body=False)

    def told(self, request: Expression) -> Expression:
        """The request as a call of the method and its differences, or as it is where that cannot say it."""
        parts = _Parts.of(request)
        is_reactive = isinstance(self._usual.start, Member)
        return (self._with_shared_body(request, parts) if is_reactive else self._from_builder(parts)) or request

    def changes_in(self, request: Expression) -> list[Helper]:
        """The calls of helpers with which a test changes what the method returns."""
        return [each for each in walk(self.told(request)) if isinstance(each, Helper) and each.name in CHANGING_HELPERS]

    def as_one_change(self, request: Expression) -> InvalidInput | None:
        """The request as a line of a table, if it differs from the usual one in one literal."""
        told, changes = self.told(request), self.changes_in(request)
        if len(changes) != 1 or not isinstance(told, Call) or told.arguments != (changes[0],):
            return None
        field, value = changes[0].arguments[-2:]
        if isinstance(value, Call | Static | Member | Helper) or changes[0].name == WITH_JSON_FIELD:
            return None
        return InvalidInput(told.target, changes[0].name == JSON_FIELD, str(field), value)

    @property
    def _passed_fields(self) -> dict[str, Filled]:
        leaves = leaves_of(self._tree)
        return {path: leaf for path, leaf in leaves if isinstance(leaf, Filled) and _has_variable(leaf.value)}

    def _from_builder(self, parts: _Parts) -> Expression:
        usual = self._usual
        query = self._query_differences(parts) if (parts.address, parts.media) == (usual.address, usual.media) else None
        if query is None:
            return None
        arguments, calls = query
        if body := self._body_differences(parts.content):
            arguments += body[0]
            calls += [Call(None, "with", (Helper(JSON_FIELD, change, None),)) for change in body[1]]
        elif parts.content is not None and not self._passed_fields:
            calls.append(Call(None, "content", (parts.content,)))
        else:
            return None
        return _followed_by(Helper(self.name, (*parts.variables, *arguments), None), (*parts.others, *calls))

    def _with_shared_body(self, request: Expression, parts: _Parts) -> Expression:
        body = self._body_differences(parts.content)
        if body is None or len(body[1]) > _MOST_NESTED_CHANGES or not isinstance(request, Call):
            return None
        content = Helper(self.name, tuple(body[0]), None)
        for change in body[1]:
            content = Helper(WITH_JSON_FIELD, (content, *change), None)
        return dataclasses.replace(request, arguments=(content,)) if request.name in _BODY_CALLS else None

    def _query_differences(self, parts: _Parts) -> tuple[list[Expression], list[Call]] | None:
        """The method's arguments among the parameters, and the calls that set the others."""
        usual, sent = self._usual.by_name, parts.by_name
        if usual is None or sent is None:
            return ([], []) if parts.query == self._usual.query else None
        passed = [name for name, value in usual.items() if _has_variable(value)]
        changed = [name for name in usual if name not in passed and sent.get(name) != usual[name]]
        if any(name not in sent for name in passed) or (len(changed) == len(usual) and parts.content is None):
            return None
        calls = [Call(None, "param", (name, value)) for name, value in sent.items() if name not in usual]
        calls += [Call(None, "with", (Helper(PARAMETER, (name, sent.get(name)), None),)) for name in changed]
        return [sent[name] for name in passed], calls

    def _body_differences(self, content: Expression) -> tuple[list[Expression], list[_Change]] | None:
        """The method's arguments among the fields, and the changes of the others."""
        passed = self._passed_fields
        if content == self._usual.content:
            return [leaf.value for leaf in passed.values()], []
        tree = tree_of(content)
        if tree is None or self._tree is None:
            return None
        differing = dict(json_changes(self._tree, tree))
        arguments = [spliced(differing.pop(path, leaf), leaf.is_number) for path, leaf in passed.items()]
        # A test that leaves out the object around a passed field may lack that field's variable.
        hides_passed = any(each.startswith((f"{path}.", f"{path}[")) for path in differing for each in passed)
        left_out = sum(value is Shape.ABSENT for value in differing.values())
        if None in arguments or hides_passed or "" in differing or left_out > _MOST_LEFT_OUT:
            return None
        if not all(map(_can_be_set, differing.values())):
            return None
        return arguments, [(path.removeprefix("."), _as_argument(value)) for path, value in differing.items()]


def most_sent(requests: Sequence[Expression]) -> Expression:
    """The first request with the parameters and the body that most of them have."""
    inputs = [(parts.query, parts.content) for parts in map(_Parts.of, requests)]
    return requests[inputs.index(Counter(inputs).most_common(1)[0][0])]


def _can_be_set(value: Any) -> bool:
    """For the helper, null means that the field is left out."""
    if isinstance(value, dict | list | None):
        return value == []
    return not isinstance(value, int) or abs(value) <= LARGEST_LITERAL


def _as_argument(value: Any) -> Expression:
    if isinstance(value, Filled):
        return Static("java.lang.Long", "valueOf", (value.value,)) if value.is_number else value.value
    if isinstance(value, list):
        return Static("java.util.Collections", "emptyList")
    return None if value is Shape.ABSENT else json_literal(value)


def _has_variable(node: Expression) -> bool:
    return any(isinstance(each, Member) for each in walk(node))


def _followed_by(target: Expression, calls: tuple[Call, ...]) -> Expression:
    for call in calls:
        target = dataclasses.replace(call, target=target)
    return target
