"""Decides what the tests of one class write only once: requests, callers, objects, captors and ids.

It decides for all the tests that were found, and notes the result in each. So a test has the same text whichever of
the others are written with it.
"""

import dataclasses
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from autotest.model import expressions as tree
from autotest.model.endpoint import Endpoint
from autotest.model.expressions import Expression, children, walk
from autotest.model.java_types import JavaType, capitalized
from autotest.render.junit.method_body import SharedValues, split_chain
from autotest.render.junit.mockito import captor_name
from autotest.render.junit.shared_request import SharedRequest, most_sent
from autotest.render.junit.test_method import NamedScenario
from autotest.render.junit.test_table import with_tables
from autotest.search.assertions.scenario import MatcherKind, Scenario
from autotest.search.dates.spelling import TODAY
from autotest.search.example_ids import OTHER_ID, OTHER_UUID, PERSON, example_uuid, subject_of
from autotest.search.examples import OTHER_CALLER
from autotest.search.words import words_of

_FEWEST_USES = 2  # of a request or a captor
# A caller or an object gets a name only where that is much less to read, since the test then hides its values.
_FEWEST_USES_OF_A_VALUE = 3
_FEWEST_STATEMENTS = 3
_MOST_NAMED_PROPERTIES = 3
_PROCESSOR = JavaType("org.springframework.test.web.servlet.request.RequestPostProcessor")
_ONLY_IN_ITS_TEST = (tree.Argument, tree.ChainedMock, tree.Member, tree.Local)


def with_sharing(
    tests: Iterable[NamedScenario], stems: Mapping[Endpoint, str], *, joins_tables: bool
) -> list[NamedScenario]:
    """The tests of one class, in their order. Those of one endpoint must follow each other."""
    listed = list(tests)
    scenarios = [test.scenario for test in listed]
    callers = _callers(scenarios)
    values = SharedValues(
        fields=frozenset({TODAY, *callers.values()}),
        callers=callers,
        objects=_objects(scenarios),
        captors=_captors(scenarios),
        constants=_constants(scenarios),
    )
    shared = []
    for endpoint, group in itertools.groupby(listed, lambda test: test.scenario.endpoint):
        own = [dataclasses.replace(test, values=_usable_in(test.scenario, values)) for test in group]
        own = _with_request(stems[endpoint], own)
        shared += with_tables(stems[endpoint], own) if joins_tables else own
    return shared


def _with_request(stem: str, tests: list[NamedScenario]) -> list[NamedScenario]:
    """The usual case's own request may differ from that of the others, as when it names an owner to be ignored."""
    requests = [test.scenario.steps[-1].request for test in tests]
    shared = SharedRequest.of(stem, most_sent(requests))
    if shared is None or sum(shared.told(each) is not each for each in requests) < _FEWEST_USES:
        return tests
    return [dataclasses.replace(test, request=shared, scenario=_as_table_line(test.scenario, shared)) for test in tests]


def _as_table_line(scenario: Scenario, shared: SharedRequest) -> Scenario:
    """The search says so itself of a mocked test. Of a flow, only the written request tells."""
    if scenario.invalid_input or [each.is_violation for each in scenario.conditions] != [True]:
        return scenario
    return dataclasses.replace(scenario, invalid_input=shared.as_one_change(scenario.steps[-1].request))


def _usable_in(scenario: Scenario, values: SharedValues) -> SharedValues:
    """A test that checks an inner object needs a variable for it, which a method would hide."""
    kept = {id(row.value) for row in scenario.rows}
    answered = (node for each in _answers(scenario) for node in walk(each) if isinstance(node, tree.Edited))
    hiding = [node for node in answered if any(id(inner) in kept for inner in walk(node)[1:])]
    objects = {node: name for node, name in values.objects.items() if node not in hiding}
    return dataclasses.replace(values, objects=objects)


def _answers(scenario: Scenario) -> Iterator[Expression]:
    return (answer for stub in scenario.stubs for answer in stub.answers)


def _callers(scenarios: Sequence[Scenario]) -> dict[Expression, tree.Local]:
    """Of several that would get one name, the most used has it."""
    calls = (call for scenario in scenarios for call in split_chain(scenario.steps[-1].request)[1])
    uses = Counter(call.arguments[0] for call in calls if call.name == "with")
    named: dict[str, Expression] = {}
    for node, count in uses.most_common():
        is_plain = not any(isinstance(each, (*_ONLY_IN_ITS_TEST, tree.Edited)) for each in walk(node))
        if count >= _FEWEST_USES_OF_A_VALUE and is_plain and (name := _caller_name(node)):
            named.setdefault(name, node)
    return {node: tree.Local(name, _PROCESSOR, node) for name, node in named.items()}


def _caller_name(node: Expression) -> str:
    """As in `asAdmin` and `asOtherCustomer`. Empty for what is no caller with one role."""
    match node:
        case (
            tree.Call(name="roles", arguments=(str(role),))
            | tree.Call(name="authorities", arguments=(tree.New(arguments=(str(role),)),))
            | tree.Helper(name="jwtWith" | "oidcLoginWith", arguments=(str(role), *_))
            | tree.Static(name="authentication", arguments=(tree.Helper(arguments=(_, str(role))),))
        ):
            is_other = any(each == OTHER_CALLER or _is_other_id(each) for each in walk(node))
            words = _pascal_case(role.removeprefix("ROLE_"))
            return f"as{'Other' if is_other else ''}{words}" if words else ""
        case tree.Static(name="authentication", arguments=(tree.New() as own,)):  # of the project's own class
            granted = (
                each for each in walk(own) if isinstance(each, tree.Static) and each.name == "createAuthorityList"
            )
            return next((_caller_name(tree.Call(own, "roles", each.arguments)) for each in granted), "")
    return ""


def _pascal_case(name: str) -> str:
    return "".join(map(capitalized, words_of(name).split()))


def _objects(scenarios: Sequence[Scenario]) -> dict[tree.Edited, str]:
    """Of several that would get one name, the most used has it."""
    uses = Counter(
        node
        for scenario in scenarios
        for node in dict.fromkeys(node for answer in _answers(scenario) for node in _outermost_edited(answer))
    )
    named: dict[str, tree.Edited] = {}
    for node, count in uses.most_common():
        inside = walk(node)
        statements = sum(1 + len(each.edits) for each in inside if isinstance(each, tree.Edited))
        statements += any(isinstance(each, tree.Factory) and each != node.base for each in inside)  # hides no value
        can_move = not any(isinstance(each, _ONLY_IN_ITS_TEST) and each != TODAY for each in inside)
        is_worth_it = count >= _FEWEST_USES_OF_A_VALUE and statements >= _FEWEST_STATEMENTS
        if can_move and is_worth_it and (name := _object_name(node)):
            named.setdefault(name, node)
    return {node: name for name, node in named.items()}


def _outermost_edited(node: Expression) -> Iterator[tree.Edited]:
    if isinstance(node, tree.Edited):
        yield node
    else:
        for child in children(node):
            yield from _outermost_edited(child)


def _object_name(node: tree.Edited) -> str:
    """As in `anOwnerWithPets`, `anOrderWithStatusPaid` and `anotherOwner`. Empty where no short name fits."""
    if not isinstance(node.base, tree.Factory):
        return ""
    properties = {}
    for edit in (each for each in node.edits if each.way != "link"):
        value = edit.values[-1] if edit.values else None
        name = capitalized(re.sub("^(set|get)(?=[A-Z])", "", edit.member))
        if name == "Id" and any(_is_other_id(each) for each in walk(value)):
            return f"another{node.type.simple_name}"
        state = _pascal_case(value.name) if isinstance(value, tree.Constant) else ""
        properties[name] = f"No{name}" if value is None else name + state
    is_short = 0 < len(properties) <= _MOST_NAMED_PROPERTIES
    return f"{node.base.name}With{'And'.join(properties.values())}" if is_short else ""


def _is_other_id(node: Expression) -> bool:
    return (node.text if isinstance(node, tree.Literal) else node) in (str(OTHER_ID), OTHER_UUID)


def _captors(scenarios: Sequence[Scenario]) -> dict[str, JavaType]:
    uses = Counter(
        (captor_name(verification.call, matcher.captured_type), matcher.captured_type)
        for scenario in scenarios
        for verification in scenario.verifications
        for matcher in verification.matchers
        if matcher.kind is MatcherKind.CAPTOR and matcher.captured_type
    )
    return dict(captor for captor, count in reversed(uses.most_common()) if count >= _FEWEST_USES)


def _constants(scenarios: Sequence[Scenario]) -> dict[str, str]:
    """The example UUID of each thing that the tests name. A number is short enough to be spelled out."""
    names = {segment for scenario in scenarios for segment in scenario.endpoint.path.split("/")}
    made = (node for scenario in scenarios for answer in _answers(scenario) for node in walk(answer))
    names |= {node.type.simple_name for node in made if isinstance(node, tree.Factory)}
    constants = {OTHER_UUID: "OTHER_ID"}
    for subject in (PERSON, *sorted(map(subject_of, names))):
        if subject[:1].isalpha() and f"{subject.upper()}_ID" not in constants.values():
            constants.setdefault(example_uuid("id", subject), f"{subject.upper()}_ID")
    return constants
