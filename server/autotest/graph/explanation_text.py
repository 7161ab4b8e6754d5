"""An endpoint's explanation as text for a terminal, or as a Mermaid flowchart."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum

from autotest.graph.calls.reach import CallNode
from autotest.graph.endpoints.exceptions import Thrown
from autotest.graph.endpoints.handlers import handler_class_of
from autotest.graph.endpoints.security import SecurityRule
from autotest.graph.endpoints.shapes import Constraint, Shape
from autotest.graph.explanation import Explanation
from autotest.graph.index.sources import simple_name
from autotest.model.endpoint import Endpoint
from autotest.model.wording import printable_line


def as_text(explanation: Explanation) -> str:
    endpoint = explanation.endpoint
    facts = [f"{handler_name(endpoint)}  {endpoint.file}:{endpoint.line}", *qualifications(endpoint)]
    listed = {
        "context path": explanation.context_path,
        "consumes": ", ".join(endpoint.consumes),
        "produces": ", ".join(endpoint.produces),
        "returns": explanation.returns,
    }
    sections = {
        endpoint.label: facts + [f"{name} {value}" for name, value in listed.items() if value],
        "Parameters": [line for shape in explanation.parameters for line in _shape_lines(shape, "")],
        "Security": [_rule_line(rule) for rule in explanation.security],
        "Runs first": [line for node in explanation.runs_first for line in _call_lines(node, "", "")],
        "Calls": list(_call_lines(explanation.calls, "", "")),
        "Exceptions": [_exception_line(thrown) for thrown in explanation.exceptions],
    }
    blocks = [[title, *(f"  {line}" for line in lines)] for title, lines in sections.items() if lines]
    return "\n\n".join("\n".join(map(printable_line, block)) for block in blocks)


def as_mermaid(explanations: Sequence[Explanation]) -> str:
    """Draws one flowchart, in which endpoints share the methods that they have in common."""
    chart = _Flowchart()
    for explanation in explanations:
        chart.add_endpoint(explanation)
    return chart.text()


class _Shape(Enum):
    """The brackets that give a Mermaid node its shape."""

    ENDPOINT = ("([", "])")
    METHOD = ("[", "]")
    BOUNDARY = ("[(", ")]")
    EXCEPTION = ("{{", "}}")


class _Flowchart:
    """Collects the nodes and arrows of a Mermaid flowchart, each once."""

    def __init__(self) -> None:
        self._node_ids: dict[object, str] = {}
        self._lines = ["flowchart LR"]

    def add_endpoint(self, explanation: Explanation) -> None:
        endpoint_id = self._node(explanation.endpoint, explanation.endpoint.label, _Shape.ENDPOINT)
        for call in (*explanation.runs_first, explanation.calls):
            self._add_call(endpoint_id, call)
        for thrown in explanation.exceptions:
            exception_id = self._node(thrown.exception, simple_name(thrown.exception), _Shape.EXCEPTION)
            self._lines.append(f"{endpoint_id} -.-> {exception_id}")
            if thrown.handler:
                handler_id = self._node((thrown.handler_file, thrown.handler_line), thrown.handler, _Shape.METHOD)
                self._lines.append(f"{exception_id} -.-> {handler_id}")

    def text(self) -> str:
        return "\n  ".join(dict.fromkeys(self._lines))

    def _add_call(self, caller_id: str, call: CallNode) -> None:
        if call.boundary:
            callee_id = self._node(call.label, f"{call.label} ({call.boundary})", _Shape.BOUNDARY)
        else:
            callee_id = self._node((call.file, call.line), call.label, _Shape.METHOD)
        self._lines.append(f"{caller_id} --> {callee_id}")
        for nested in call.calls:
            self._add_call(callee_id, nested)

    def _node(self, key: object, label: str, shape: _Shape) -> str:
        """Gives the id of the node for `key`, and declares the node when it is first asked for."""
        if key not in self._node_ids:
            node_id = f"n{len(self._node_ids)}"
            self._node_ids[key] = node_id
            escaped = re.sub(r"[^\w .,/:{}()-]", lambda match: f"#{ord(match[0])};", label)
            opening, closing = shape.value
            self._lines.append(f'{node_id}{opening}"{escaped}"{closing}')
        return self._node_ids[key]


def handler_name(endpoint: Endpoint) -> str:
    """Gives a name such as `OrderController.place`."""
    return f"{simple_name(handler_class_of(endpoint))}.{endpoint.method}"


def qualifications(endpoint: Endpoint) -> list[str]:
    """What, besides verb and path, decides whether a request arrives."""
    asked = {"params": endpoint.params, "headers": endpoint.headers, "version": (endpoint.version,)}
    notes = [f"{name} {', '.join(values)}" for name, values in asked.items() if any(values)]
    return notes + list(endpoint.conditions) + ([f"unresolved: {endpoint.unresolved}"] if endpoint.unresolved else [])


def _place(file: str, line: int) -> str:
    return f"{file.rpartition('/')[2]}:{line}"


def _shape_lines(shape: Shape, indent: str) -> Iterator[str]:
    notes = [
        "required" if shape.is_required and shape.source else "",
        "" if shape.default is None else f'default "{shape.default}"',
        *map(_constraint_text, shape.constraints),
        f"one of {', '.join(shape.values)}" if shape.values else "",
        "(not expanded again)" if shape.is_cut_off else "",
    ]
    yield "  ".join(filter(None, [f"{shape.source:<9} {indent}{shape.name}: {shape.type}", *notes]))
    for field in shape.fields:
        yield from _shape_lines(field, indent + "  ")


def _constraint_text(constraint: Constraint) -> str:
    groups = f" for {', '.join(constraint.groups)}" if constraint.groups else ""
    return constraint.text + groups + ("" if constraint.is_enforced else " (not checked here)")


def _rule_line(rule: SecurityRule) -> str:
    doubt = "" if rule.is_certain else ", unless another rule comes first at run time"
    return f"{rule.rule} on {rule.applies_to}{doubt}  {_place(rule.file, rule.line)}"


def _call_lines(node: CallNode, branch: str, indent: str) -> Iterator[str]:
    if node.boundary:
        note = f"[{node.boundary}]"
    elif node.is_repeated:
        note = "(see above)"
    else:
        note = _place(node.file, node.line)
    yield f"{branch}{node.label}  {note}"
    for position, call in enumerate(node.calls, 1):
        is_last = position == len(node.calls)
        yield from _call_lines(call, indent + ("└─ " if is_last else "├─ "), indent + ("   " if is_last else "│  "))


def _exception_line(thrown: Thrown) -> str:
    answer = " ".join(filter(None, (thrown.handler, thrown.status))) or "no handler in the project"
    return f"{simple_name(thrown.exception)}  {_place(thrown.file, thrown.line)}  -> {answer}"
