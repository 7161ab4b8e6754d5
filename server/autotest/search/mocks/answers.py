"""What each call of a mock can answer."""

import dataclasses
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from autotest.jvm.classes import Code, Method
from autotest.jvm.thrown import Frame
from autotest.libraries.rule import Content
from autotest.model.expressions import Argument, Edit, Edited, Expression, New, Throw, Unstubbed
from autotest.model.java_types import OBJECT, JavaType, parse_type, simple_name
from autotest.search.core.case import STUBBED, Case, Option, Shape, Slot, Throws
from autotest.search.core.context import SearchContext
from autotest.search.inputs.scalars import scalar_kind
from autotest.search.mocks.callbacks import running_callback, runs_callback
from autotest.search.mocks.mock_values import MockValue, Site, Store, mock_value, noun_of
from autotest.spring.reach import Reach

LATER = "#later"
_WRITE = re.compile(
    r"(batch)?(save|insert|update|delete|remove|persist|merge|create|add|put|set|send|publish|evict|upload|store|post"
    r"|clear|del|expire|increment|incr|decrement|convertAndSend|execute|lock|close|check(Out|In))([A-Z].*)?",
    re.IGNORECASE,
)
_ECHOING = re.compile(r"(save|update|merge|persist|insert|create).*")
_LOOK_UP = re.compile(r"(find|select|get|query|load|fetch|read)(?![a-z]).*")
_NEVER_NULL = ("getOne", "getReferenceById", "getReference", "queryForObject")
_VERB = re.compile(
    r"^(find|select|get|query|load|fetch|read|generate|create|extract|encode)(All)?|By[A-Z].*|From[A-Z].*"
)


@dataclass(frozen=True, slots=True)
class MockCall:
    """A method of one mock. `key` is the worker's name for it."""

    key: str
    mock: str
    mock_type: JavaType
    method: Method
    is_static: bool
    is_chained: bool  # another mock returned this one
    returns: JavaType
    is_from_filter: bool  # first made by a filter that looks for a token, where the test signs in without one
    is_overloaded: bool
    has_own_code: bool  # the project implements it
    is_on_spy: bool  # the real method runs, unless the case stands in for it

    @property
    def is_write(self) -> bool:
        return self.method.returns.name == "void" or bool(_WRITE.fullmatch(self.method.name))

    @property
    def is_look_up(self) -> bool:
        return bool(_LOOK_UP.fullmatch(self.method.name))

    @property
    def may_find_nothing(self) -> bool:
        """A method with code of its own may well throw where a generated query answers null."""
        return self.is_look_up and not self.has_own_code and self.method.name not in _NEVER_NULL


class Answer:
    """The first answer of a call, or with `LATER` in its path, the answer from the second call on."""

    def __init__(
        self, store: Store, call: MockCall, root: str, fixed: Expression, failures: dict[str, Expression]
    ) -> None:
        self.call, self._fixed, self._failures = call, fixed, failures
        label = self._label(store)
        label = "the next " + label.removeprefix("the ") if root.endswith(LATER) else label
        noun = _VERB.sub("", call.method.name) or call.method.name
        noun = call.method.name if call.method.name.startswith("exists") else noun
        is_count = scalar_kind(store.fixtures.catalog, call.returns) == "integer" and (call.is_write or "ount" in noun)
        site = Site((root,), label, "flag" if is_count else noun, call.returns, is_answer=True)
        self._value: MockValue = mock_value(store, site) if fixed is None else MockValue(store, site, fixed)
        owns = store.fixtures.catalog.owns
        throwing = [
            Option(
                Throws(name),
                f"throws {simple_name(name)}",
                is_notable=owns(name) and call.has_own_code,
                is_realistic=False,
            )
            for name in failures
        ]
        options = [*map(self._reworded, self._value.slot.options), *throwing]
        if call.returns.name == "void":
            options = throwing
        if runs_callback(fixed):
            options = [Option(Shape.UNSTUBBED, "is skipped", is_realistic=False), *throwing]
        self.slot = dataclasses.replace(self._value.slot, options=tuple(options), call=call.method.name)
        if call.is_on_spy and not root.endswith(LATER):
            answers = (Option(self.slot.default, STUBBED), *self.slot.options)
            unreal = tuple(dataclasses.replace(option, is_realistic=False) for option in answers)
            self.slot = dataclasses.replace(self.slot, default=Shape.UNSTUBBED, options=unreal)
        elif call.is_from_filter and not root.endswith(LATER):
            self.slot = dataclasses.replace(self.slot, default=Shape.UNSTUBBED, options=(Option(self.slot.default),))

    def slots(self, case: Case) -> Iterator[Slot]:
        yield self.slot
        value = case.value_of(self.slot)
        if value is not Shape.UNSTUBBED and not isinstance(value, Throws):
            yield from (slot for slot in self._value.slots(case) if slot.path != self.slot.path)

    def build(self, case: Case) -> Expression:
        value = case.value_of(self.slot)
        if isinstance(value, Throws):
            return Throw(self._failures.get(value.exception))
        if value is Shape.UNSTUBBED:
            return Unstubbed()
        built = self._value.build(case)
        return None if self.call.is_on_spy and built == Unstubbed() else built

    def _label(self, store: Store) -> str:
        held = self.call.returns
        container = store.fixtures.libraries.containers.get(held.name)
        held = held.argument() if container else held
        if not store.fixtures.catalog.owns(held.name) or self._fixed is not None or self.call.is_write:
            return (
                f"the result of {self.call.method.name}" if self.call.returns.name != "void" else self.call.method.name
            )
        return f"the {noun_of(held)}" + (" list" if container and container.holds_many else "")

    def _reworded(self, option: Option) -> Option:
        is_found = (
            option.value is Shape.NULL and self.call.is_look_up and not self._value.site.label.startswith("the result")
        )
        if is_found and Shape.EMPTY not in [other.value for other in self._value.slot.options]:
            return Option(Shape.NULL, "does not exist", is_notable=True, is_realistic=self.call.may_find_nothing)
        return option


class Answers:
    """The answers of one endpoint's mocks. It learns of a call when the worker first asks about it."""

    def __init__(self, store: Store, context: SearchContext) -> None:
        self._store = store
        self._catalog = store.fixtures.catalog
        self._mocks = context.mocks | context.spies
        self._spies = context.spies
        self._static_mocks = {mock.field for mock in context.plan.static_mocks}
        self._sign_in_filters = context.sign_in_filters
        self._questions: dict[str, dict[str, Any]] = {}
        self._answers: dict[str, Answer] = {}

    def learn(self, question: dict[str, Any]) -> list[Expression]:
        self._questions.setdefault(question["key"], question)
        return self.sequence(question["key"], Case())

    def answer(self, root: str) -> Answer:
        if root not in self._answers:
            question = self._questions[root.removesuffix(LATER)]
            call = self._read_call(question)
            self._answers[root] = Answer(
                self._store, call, root, self._fixed_answer(call, question), self._failures(call)
            )
        return self._answers[root]

    def slots(self, case: Case, calls: list[str]) -> Iterator[Slot]:
        for key in dict.fromkeys(calls):
            yield from self.answer(key).slots(case)
            if calls.count(key) > 1:
                later = self.answer(key + LATER)
                yield from (
                    later.slots(case) if case.touches(later.slot.path) or later.call.is_from_filter else [later.slot]
                )

    def sequence(self, key: str, case: Case) -> list[Expression]:
        """What consecutive calls answer; the last answer repeats."""
        roots = [key, key + LATER] if case.touches((key + LATER,)) or self.answer(key).call.is_from_filter else [key]
        return [self.answer(root).build(case) for root in roots]

    def changed(self, case: Case) -> dict[str, list[Expression]]:
        keys = {path[0].removesuffix(LATER) for path in case} & self._questions.keys()
        return {key: self.sequence(key, case) for key in sorted(keys) if not self._runs_for_real(key, case)}

    def _runs_for_real(self, key: str, case: Case) -> bool:
        answer = self.answer(key)
        return answer.call.is_on_spy and case.value_of(answer.slot) is Shape.UNSTUBBED

    def _read_call(self, question: dict[str, Any]) -> MockCall:
        key = question["key"]
        mock, _, rest = key.partition(".")
        signature, _, variant = rest.partition("|")
        mock_type = self._mocks.get(mock) or self._store.fixtures.chained[mock]
        info = self._catalog.find(mock_type.name)
        assert info is not None
        method = next(method for method in info.methods if method.signature == signature)
        bindings = {name: bound for name, bound in info.bindings(mock_type).items() if bound.concrete() != OBJECT}
        bindings = {name: bound.concrete() for name, bound in info.variables.items()} | bindings
        own = {name: bound.substituted(bindings) for name, bound in method.variables.items()}
        for parameter in method.parameters if variant.startswith("class=") else ():
            if parameter.erased == "java.lang.Class" and parameter.type.arguments:
                variable = next(part.name for part in parameter.type.arguments[0].parts() if part.name != "?")
                own[variable] = parse_type(variant.removeprefix("class="))
        returns = method.returns.substituted(own).substituted(bindings).concrete()
        if returns == OBJECT:
            returns = self._cast_by_caller(question["frames"], method.name) or OBJECT
        rivals = {other.signature for other in info.methods_named(method.name) if _can_be_confused(method, other)}
        shadowed = {
            tuple(p.type for p in other.parameters)
            for other in info.methods_named(method.name)
            if other.signature in rivals
        }
        return MockCall(
            key,
            mock,
            mock_type,
            method,
            mock in self._static_mocks,
            mock not in self._mocks,
            returns,
            self._is_in_sign_in_filter(question["frames"]),
            len(shadowed) > 1,
            bool(self._real_code(mock_type, method)),
            mock in self._spies,
        )

    def _is_in_sign_in_filter(self, frames: list[Any]) -> bool:
        """A filter is also on the stack while the handler runs, but then it is calling the rest of the chain."""
        for called, caller in itertools.pairwise(map(Frame._make, frames)):
            if caller.class_name in self._sign_in_filters:
                return called.method != "doFilter"
        return False

    def _cast_by_caller(self, frames: list[Any], called: str) -> JavaType | None:
        """An untyped answer, as from a cache, is whatever the code that asked for it casts it to."""
        for frame in map(Frame._make, frames):
            code = self._catalog.code_at(frame)
            if code is None:
                continue
            steps = [step for step in code.steps if step.line >= frame.line]
            after = next((steps[i + 1 :] for i, step in enumerate(steps) if step.name == called), [])
            returns_it = code.descriptor.endswith(")Ljava/lang/Object;")
            for step in after[: 1 if returns_it else 6]:
                if step.kind == "cast":
                    return parse_type(step.owner)
            if not returns_it:
                return None
            called = code.name
        return None

    def _fixed_answer(self, call: MockCall, question: dict[str, Any]) -> Expression:
        """The answer where the type alone does not decide it; else None."""
        method, fixtures = call.method, self._store.fixtures
        if not call.is_on_spy and (callback := running_callback(call.mock_type, method)):
            return callback
        first = method.parameters[0].type if method.parameters else None
        container = fixtures.libraries.containers.get(method.returns.name)
        held = (
            method.returns.arguments[0] if container and not container.holds_many and method.returns.arguments else None
        )
        is_echo = first is not None and bool(_ECHOING.fullmatch(method.name)) and not scalar_kind(self._catalog, first)
        saved = self._saved(question) if call.key.endswith("|new") else Argument(0)
        if method.returns.name == "void":
            return saved if isinstance(saved, Edited) else Unstubbed()
        if (
            is_echo
            and first is not None
            and (
                first == method.returns
                or (
                    first.arguments
                    and first.arguments == method.returns.arguments
                    and method.returns.simple_name in ("List", "Iterable")
                )
            )
        ):
            return saved
        if is_echo and container and held == first:
            return container.make(Content(saved, call.returns.argument()))
        if call.returns == OBJECT:
            return Unstubbed()
        return None

    def _saved(self, question: dict[str, Any]) -> Expression:
        """The entity that was passed in, now with an id."""
        entity = JavaType(question["arguments"][0]["type"])
        if self._store.fixtures.concrete(entity) == entity:
            for prop in self._store.fixtures.blueprint(entity).properties:
                if prop.name == "id" and prop.setter:
                    identifier = mock_value(self._store, Site(("id",), "", "id", prop.type)).build(Case())
                    return Edited(Argument(0), (Edit("call", prop.setter, (identifier,)),), entity)
        return Argument(0)

    def _failures(self, call: MockCall) -> dict[str, Expression]:
        """What the code around it catches, and what the real collaborator itself throws."""
        caught = self._store.hints.caught if self._store.hints else ()
        names = [
            "java.lang.RuntimeException" if simple_name(name) in ("Exception", "Throwable") else name for name in caught
        ]
        reach = Reach(self._catalog, self._real_code(call.mock_type, call.method), lambda _: False)
        names += [step.owner for step in reach.steps("new") if self._catalog.owns(step.owner)]
        names += filter(self._catalog.owns, call.method.throws)
        failures: dict[str, Expression] = {}
        for name in dict.fromkeys(names):
            info = self._catalog.find(name)
            is_allowed = info and (
                info.is_a("RuntimeException") or not info.supertypes.keys().isdisjoint(call.method.throws)
            )
            if is_allowed and (exception := self._exception(name)):
                failures[name] = exception
        return failures

    def _real_code(self, mock_type: JavaType, method: Method) -> list[Code]:
        owners = (method.owner, *self._catalog.subtypes(mock_type.name))
        return [code for name in owners for code in self._catalog.code(name) if code.name == method.name and code.steps]

    def _exception(self, name: str) -> Expression:
        info = self._catalog.find(name)
        if name in self._store.fixtures.libraries.failures or info is None or info.is_abstract:
            return self._store.fixtures.libraries.failures.get(name)
        simple = [
            c
            for c in info.constructors
            if c.is_public and all(scalar_kind(self._catalog, p.type) for p in c.parameters)
        ]
        if not simple or not self._catalog.is_visible(name, None):
            return None
        constructor = min(
            simple, key=lambda c: ([p.erased for p in c.parameters] != ["java.lang.String"], len(c.parameters))
        )
        sites = (Site(("argument",), "", p.name, p.type) for p in constructor.parameters)
        arguments = [mock_value(self._store, site).build(Case()) for site in sites]
        return New(
            name,
            ("Something went wrong",) if len(arguments) == 1 and isinstance(arguments[0], str) else tuple(arguments),
        )


def _can_be_confused(method: Method, other: Method) -> bool:
    return len(other.parameters) == len(method.parameters) or any(
        p.erased.endswith("[]") for p in other.parameters[-1:]
    )
