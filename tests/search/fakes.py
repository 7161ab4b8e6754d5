"""A `CaseExecutor` that needs no JVM: a Python function plays the endpoint.

The endpoint's inputs and its mocks' types come from a recorded catalogue. The function gets a `Run`, then those of
the request's path variables, parameters and JSON members that it names. It returns a body or a `Response`.

    def instalments(run, id: int, months: int):
        order = run.mock("orderRepository.findById", id)
        if run.branch(order is None):
            raise JavaException("com.example.shop.error.NotFoundException", status=404)
        return {"long": run.greater(months, 12)}

    runner = fake_runner("shop", "GET /orders/{id}/instalments", instalments)
"""

import contextlib
import inspect
import json
import math
import re
import sys
from dataclasses import dataclass, field, replace

from autotest.jvm.protocol import (
    BindingError,
    CallKey,
    Comparison,
    ComparisonSite,
    Coverage,
    MockQuestion,
    Observation,
    Probes,
    Response,
    Route,
    Snapshot,
)
from autotest.jvm.thrown import Frame, StopKind, Thrown
from autotest.model import expressions
from autotest.model.java_types import capitalized, decapitalized
from autotest.search.core.explorer import Explorer
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Selector
from tests.catalogs.recordings import recorded

_PROBES = 128
_SUPERCLASSES = ("java.lang.RuntimeException", "java.lang.Exception", "java.lang.Throwable")
_JAVA_TYPES = {str: "java.lang.String", bool: "java.lang.Boolean", int: "java.lang.Long", float: "java.lang.Double"}


class JavaException(Exception):
    """With a `status`, Spring or a handler turns it into a response. Without, it escapes."""

    def __init__(self, name, message=None, status=None, frames=()):
        self.thrown = Thrown((name, *_SUPERCLASSES), message, tuple(Frame(*frame) for frame in frames))
        self.status = status


class Refused(Exception):
    """Security, binding or validation turns the request away, so that it does not count as reaching the handler."""

    def __init__(self, status, errors=()):
        self.response = Response(status, body="", errors=tuple(BindingError(*error) for error in errors))


class LostJvm(Exception):
    def __init__(self, kind=StopKind.HANG):
        self.kind = kind


class Bean(dict):
    """An object that a mock answered with: its properties by name."""

    def __init__(self, class_name, properties=()):
        super().__init__(properties)
        self.class_name = class_name


@dataclass
class SentRequest:
    inputs: dict = field(default_factory=dict)  # path variables, parameters, headers and JSON members, by name
    caller: str | None = None
    roles: tuple = ()
    has_csrf_token: bool = False


class Run:
    """One request on its way through the played handler. Each line that calls a method of it is one place in code."""

    def __init__(self, executor, request, answers):
        self.request = request
        self.environment = executor.environment
        self.hits = 0
        self.lines = set()
        self.boundaries = set()
        self.comparisons = []
        self.calls = []
        self.arguments = []
        self.mistake = ()  # what a `catch (Exception e)` took
        self._executor = executor
        self._answers = answers

    def branch(self, condition):
        """A decision that tells the search nothing but which way it went."""
        return self._decide(self._site(), condition)

    def equals(self, left, right):
        return self._compare(self._site(), "equals", left, right, left == right)

    def greater(self, left, right):
        site = self._site()
        if left == right:
            self.boundaries.add(site)
        return self._compare(site, "order", left, right, left > right)

    def starts_with(self, text, prefix):
        return self._compare(self._site(), "startsWith", text, prefix, text.startswith(prefix))

    def validate(self, is_valid, field_name, code):
        if not is_valid:
            raise Refused(400, [("request", field_name, code)])

    def mock(self, method, *arguments):
        """Calls `field.method`. An `Optional` comes back as its content or None, and an object as a `Bean`."""
        key = self._executor.key_of(method, len(arguments))
        snapshots = tuple(map(snapshot_of, arguments))
        usual = self._executor.usual_answers
        if key not in self._answers.changed and key not in usual:
            usual[key] = self._answers.usual(MockQuestion(key, (), snapshots))
        sequence = self._answers.changed.get(key) or usual[key]
        answer = sequence[min(self.calls.count(key), len(sequence) - 1)]
        self.calls.append(key)
        self.arguments.append(snapshots)
        return evaluated(answer, self._answers.factories(), arguments)

    def _site(self):
        caller = sys._getframe(2)
        return ComparisonSite(self._executor.class_name, caller.f_lineno, caller.f_lasti)

    def _compare(self, site, operator, left, right, outcome):
        self.comparisons.append(Comparison(site, operator, _text(left), _text(right)))
        return self._decide(site, outcome)

    def _decide(self, site, outcome):
        self.hits |= 1 << self._executor.probe_of(site, bool(outcome))
        self.lines.add(site.line)
        return bool(outcome)


class FakeExecutor:
    """Plays `handler` for every request. `context` must be set before a handler calls a mock."""

    def __init__(self, endpoints, handler, class_name=None):
        """`class_name` is the class whose probes the handler's decisions are; by default, the controller."""
        self.context = None
        self.environment = None
        self.requests = []  # all that were sent
        self.usual_answers = {}
        self.class_name = class_name or endpoints[0].controller
        self._endpoints = endpoints
        self._handler = handler
        self._parameters = list(inspect.signature(handler).parameters.values())[1:]
        self._probes = {}

    def run(self, steps, answers, options):
        responses = []
        for step in steps:
            run = Run(self, read_request(step), answers)
            self.requests.append(run.request)
            try:
                response, has_entered = self._respond(run)
            except LostJvm as lost:
                return Observation(lost=lost.kind)
            responses.append(response)
        coverage = Coverage(
            probes={self.class_name: Probes(run.hits | 1, _PROBES)} if has_entered else {},
            boundaries=tuple(sorted(run.boundaries, key=lambda site: (site.line, site.number))),
            lines={self.class_name: tuple(sorted(run.lines))} if options.with_lines else {},
        )
        observation = Observation(tuple(responses), has_entered, tuple(run.calls), coverage=coverage)
        observation = replace(observation, mistake=run.mistake, mistake_caught_in=self.class_name)
        if options.in_detail:
            return replace(observation, arguments=tuple(run.arguments), comparisons=tuple(run.comparisons))
        return observation

    def reset(self):
        self.usual_answers.clear()

    def evaluate(self, expression):
        return None

    def routes(self):
        return [Route(endpoint.controller, endpoint.method, (endpoint.path,)) for endpoint in self._endpoints]

    @contextlib.contextmanager
    def simulating(self, environment):
        self.environment = environment
        try:
            yield
        finally:
            self.environment = None

    def probe_of(self, site, outcome):
        return self._probes.setdefault((site, outcome), len(self._probes) + 1)  # probe 0 is the handler's first line

    def key_of(self, method, arity):
        mock, name = method.split(".")
        mock_type = self.context.mocks[mock]
        return CallKey(mock, self.context.catalog.find(mock_type.name).methods_named(name, arity)[0].signature)

    def _respond(self, run):
        """Returns the response, and whether the request reached the handler."""
        try:
            result = self._handler(run, **self._bound(run.request))
        except Refused as refused:
            return refused.response, False
        except JavaException as failure:
            if failure.status:
                return Response(failure.status, body="", resolved=(failure.thrown,)), True
            wrapper = Thrown(("jakarta.servlet.ServletException",), "Request processing failed", ())
            return Response(escaped=(wrapper, failure.thrown)), True
        if isinstance(result, Response):
            return result, True
        body = result if isinstance(result, str) else "" if result is None else json.dumps(result)
        return Response(200, body=body, body_length=len(body)), True

    def _bound(self, request):
        """Converts each input to its parameter's annotation. One without a default is required."""
        bound = {}
        for parameter in self._parameters:
            value = request.inputs.get(parameter.name)
            if value is None and parameter.default is inspect.Parameter.empty:
                raise Refused(400)
            if value is not None:
                try:
                    bound[parameter.name] = parameter.annotation(value)
                except (TypeError, ValueError):
                    raise Refused(400) from None
        return bound


def fake_runner(project, label, handler, class_name=None, **planning):
    """A runner for an endpoint of a recorded project. `planning` goes to `Recording.search_context`."""
    recording = recorded(project)
    endpoint = recording.endpoint(label)
    executor = FakeExecutor(recording.endpoints, handler, class_name or endpoint.controller)
    executor.context = recording.search_context(executor, endpoint.controller, **planning)
    return CaseRunner(executor.context, endpoint)


def explored(runner, seed=0):
    explorer = Explorer(runner, str(seed))
    explorer.explore(1, math.inf)
    return explorer


def selected(runner, covered=0):
    """Explores the endpoint and chooses its tests."""
    selector = Selector(explored(runner))
    selector.select(covered)
    return selector


def read_request(step):
    """Reads MockMvc's chain of builder calls."""
    request = SentRequest()
    node = step.request
    while isinstance(node, expressions.Call):
        if node.name in ("param", "header"):
            request.inputs[node.arguments[0]] = node.arguments[1]
        elif node.name == "content":
            with contextlib.suppress(ValueError, TypeError):
                request.inputs.update(json.loads(node.arguments[0]))
        elif node.name in ("with", "principal"):
            _read_sign_in(node.arguments[0], request)
        node = node.target
    template, *variables = (each for each in node.arguments if not isinstance(each, expressions.Constant))
    request.inputs.update(zip(re.findall(r"\{(\w+)", template), map(evaluated, variables), strict=False))
    return request


def _read_sign_in(expression, request):
    for node in expressions.walk(expression):
        if isinstance(node, expressions.Static | expressions.Call):
            if node.name == "csrf":
                request.has_csrf_token = True
            elif node.name == "user":
                request.caller = evaluated(node.arguments[0])
            elif node.name == "roles":
                request.roles = tuple(map(evaluated, node.arguments))


def evaluated(node, factories=None, arguments=()):
    """The Python value that stands for an expression. It knows as much Java as the answers of our projects need."""

    def value(inner):
        return evaluated(inner, factories, arguments)

    match node:
        case expressions.Literal("boolean", text):
            return text == "true"
        case expressions.Literal("double" | "float", text):
            return float(text)
        case expressions.Literal("char", text):
            return text
        case expressions.Literal(_, text):
            return int(text)
        case expressions.Constant(_, name):
            return name
        case expressions.Factory(name):
            return value(factories[name])
        case expressions.Helper():
            return value(node.meaning)
        case expressions.Argument(index):
            return arguments[index]
        case expressions.Unstubbed():
            return None
        case expressions.Throw(exception):
            raise JavaException(exception.owner)
        case expressions.Edited(base, edits):
            bean = value(base)
            for edit in edits:
                bean[decapitalized(edit.member.removeprefix("set"))] = value(edit.values[0])
            return bean
        case expressions.New("java.math.BigDecimal", (text,)):
            return float(text)
        case expressions.New("java.util.ArrayList", items):
            return value(items[0]) if items else []
        case expressions.New(owner):
            return Bean(owner)
        case expressions.Static("java.util.Optional", _, items):
            return value(items[0]) if items else None
        case expressions.Static("java.util.List" | "java.util.Arrays" | "java.util.Collections", _, items):
            return [value(item) for item in items]
        case expressions.Static(_, _, (only,)):  # such as LocalDate.parse
            return value(only)
        case str() | None:
            return node
    raise NotImplementedError(f"The fake executor cannot evaluate {node}.")


def snapshot_of(value):
    if value is None:
        return None
    if isinstance(value, Bean):
        getters = {f"get{capitalized(name)}": snapshot_of(inner) for name, inner in value.items()}
        return Snapshot(value.class_name, getters=getters)
    if isinstance(value, list):
        return Snapshot("java.util.ArrayList", size=len(value), items=tuple(map(snapshot_of, value)))
    return Snapshot(_JAVA_TYPES[type(value)], text=_text(value))


def _text(value):
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else str(value)
