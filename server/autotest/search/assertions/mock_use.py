"""How a test stubs its mocks, and what it asserts about the calls that they got."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from typing import Any

from autotest.jvm.classes import VARARGS, Variable
from autotest.model.expressions import Edited, Expression, Unstubbed, integer
from autotest.model.java_types import JavaType, decapitalized
from autotest.search.assertions.scenario import Fact, Matcher, Stub, Verification
from autotest.search.assertions.snapshots import Literals, Snapshot
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.search.mocks.answers import MockCall

_MOST_FACTS = 14
_MOST_ITEM_FACTS = 4
_MOST_NEVERS = 2
_PAGING = re.compile(r"get(PageNumber|PageNum|PageSize|Current|Size)")

Calls = list[list[Snapshot]]  # the arguments of each call


class MockUse:
    def __init__(self, runner: CaseRunner, literals: Literals, replays: Sequence[Trial]) -> None:
        self._runner, self._literals, self._replays = runner, literals, replays
        self._trial = replays[0]

    def stubs(self) -> Iterator[Stub]:
        for key in dict.fromkeys(self._trial.calls):
            answers = self._runner.answers.sequence(key, self._trial.case)[: self._trial.calls.count(key)]
            if any(answer != Unstubbed() for answer in answers):
                call = self._runner.answers.answer(key).call
                yield Stub(call, self._matchers(call, captures=False), tuple(answers))

    def verifications(self) -> list[Verification]:
        """Of the calls that change something, and of those whose arguments no stub pins down."""
        found = []
        stubbed = {stub.call.key for stub in self.stubs()}
        for key in dict.fromkeys(self._trial.calls):
            call = self._runner.answers.answer(key).call
            same_method = [other for other in self._trial.calls if other.partition("|")[0] == key.partition("|")[0]]
            matchers = self._matchers(call, captures=True)
            is_query = any(matcher.facts for matcher in matchers) and not call.is_chained
            is_in_handler = key in self._trial.calls[self._trial.observed["callsBeforeHandler"] :]
            is_unseen = key not in stubbed and not call.is_chained and call.method.parameters
            if (call.is_write or is_query or is_unseen) and is_in_handler and set(same_method) == {key}:
                found.append(Verification(call, matchers, len(same_method)))
        return found

    def _matchers(self, call: MockCall, captures: bool) -> tuple[Matcher, ...]:
        runs: list[Calls] = [
            [
                arguments
                for key, arguments in zip(trial.calls, trial.observed["arguments"], strict=True)
                if key == call.key
            ]
            for trial in self._replays
        ]
        matchers = []
        for index, argument in enumerate(runs[0][-1]):
            parameter = call.method.parameters[min(index, len(call.method.parameters) - 1)]
            is_spread = call.method.modifiers & VARARGS and index >= len(call.method.parameters) - 1
            erased = parameter.erased.removesuffix("[]") if is_spread else self._erased(call, parameter)
            seen = [arguments[index] if index < len(arguments) else None for calls in runs for arguments in calls]
            value = self._literals.of(argument)
            if all(other == argument for other in seen) and (
                value is not None or (argument is None and not call.is_overloaded)
            ):
                matchers.append(Matcher("exact", erased, value))
            elif index == 0 and (prefix := call.key.partition("|key=")[2]):
                matchers.append(Matcher("prefix", erased, prefix))
            else:
                matcher = Matcher("any", erased, may_be_null=None in seen)
                last = [calls[-1][index] for calls in runs if calls and index < len(calls[-1])]
                matchers.append(
                    self._capturing(matcher, call, parameter, last) if captures and not is_spread else matcher
                )
        return tuple(matchers)

    def _erased(self, call: MockCall, parameter: Variable) -> str:
        info = self._runner.context.catalog.find(call.mock_type.name)
        assert info is not None
        return parameter.type.substituted(call.method.variables).substituted(info.bindings(call.mock_type)).erased

    def _capturing(self, matcher: Matcher, call: MockCall, parameter: Variable, snapshots: list[Snapshot]) -> Matcher:
        context, snapshot = self._runner.context, snapshots[0]
        if snapshot is None:
            return matcher
        captured = JavaType(snapshot["type"])
        if "getters" not in snapshot:
            captured = parameter.type.substituted(call.method.variables).concrete()
            if (
                captured.simple_name not in ("List", "Collection", "Iterable", "Set", "Map")
                or not parameter.type.is_exact
            ):
                return matcher
        info = context.catalog.find(captured.name)
        if info is None or not all(context.catalog.is_visible(part.name, context.package) for part in captured.parts()):
            return matcher
        first, *others = [list(self._facts(other)) if other else [] for other in snapshots]
        facts = [fact if all(fact in run for run in others) else _by_shape(fact) for fact in first]
        is_id_ours = call.key.endswith("|new")  # the stub itself sets it
        kept = tuple(dict.fromkeys(fact for fact in facts if fact and not (is_id_ours and fact.getters == ("getId",))))
        return dataclasses.replace(matcher, kind="captor", captured=captured, facts=kept) if kept else matcher

    def _facts(self, snapshot: dict[str, Any]) -> Iterator[Fact]:
        if "getters" not in snapshot:
            yield from self._content_facts((), snapshot)
            return
        is_stored, is_librarys = snapshot["isFixture"], not self._runner.context.catalog.owns(snapshot["type"])
        untouched = self._factory_values(snapshot["type"]) if is_stored else {}
        fixed = self._fixed_getters(snapshot["type"]) if is_stored else set()
        getters = (
            item for item in snapshot["getters"].items() if item[0] not in fixed or "text" not in (item[1] or ())
        )
        for getter, inner in sorted(getters, key=lambda item: item[0] != "getId"):
            value = self._literals.of(inner)
            if snapshot["type"].endswith(("Page", "PageRequest")) and is_librarys and not _PAGING.fullmatch(getter):
                continue
            if inner is None:
                if is_stored and getter in untouched:
                    yield Fact((getter,), "equals")
            elif "text" in inner:
                is_same = getter != "getId" and getter in untouched and untouched[getter] == value
                yield Fact((getter,), "equals" if value is not None else "not_null", value, is_untouched=is_same)
            elif "getters" in inner:
                if not is_stored or getter not in untouched:
                    identifier = self._literals.of(inner["getters"].get("getId"))
                    yield Fact((getter, "getId"), "equals", identifier) if identifier else Fact((getter,), "not_null")
            elif inner.get("size") or inner.get("entries"):
                yield from self._content_facts((getter,), inner)

    def _content_facts(self, getters: tuple[str, ...], snapshot: dict[str, Any]) -> Iterator[Fact]:
        for key, inner in snapshot.get("entries", {}).items():
            if (value := self._literals.of(inner)) is not None:
                yield Fact(getters, "entry", value, key)
        if "size" not in snapshot:
            return
        if (whole := self._literals.of(snapshot)) is not None:
            yield Fact(getters, "equals", whole)
            return
        yield Fact(getters, "size", integer(snapshot["size"]))
        only = snapshot["items"][0] if snapshot["size"] == 1 and not snapshot["type"].endswith("[]") else None
        untouched = self._factory_values(only["type"]) if only and only.get("isFixture") else {}
        values = [(g, self._literals.of(v)) for g, v in (only or {}).get("getters", {}).items() if v and "text" in v]
        changed = [(getter, value) for getter, value in values if value is not None and untouched.get(getter) != value]
        for getter, value in changed[:_MOST_ITEM_FACTS]:
            yield Fact(getters, "item", value, decapitalized(re.sub("^(get|is)(?=[A-Z])", "", getter)))

    def _fixed_getters(self, class_name: str) -> set[str | None]:
        """What a factory passed to the constructor, and no code of the class can change. The id still says which."""
        context = self._runner.context
        methods = (code for code in context.catalog.code(class_name) if code.name != "<init>")
        assigned = {step.name for code in methods for step in code.steps if step.kind == "put"}
        arguments = context.fixtures.blueprint(JavaType(class_name)).arguments
        return {prop.getter for prop in arguments if prop.name not in assigned and prop.name != "id"}

    def _factory_values(self, class_name: str) -> dict[str, Expression]:
        """By getter: what the type's factory sets, which says nothing about the code under test."""
        for java_type, body in self._runner.context.fixtures.factories.values():
            if java_type.name == class_name and isinstance(body, Edited):
                stems = {edit.member.removeprefix("set"): edit.values[0] for edit in body.edits if edit.way == "call"}
                properties = self._runner.context.fixtures.blueprint(java_type).properties
                return {
                    p.getter: stems[p.setter[3:]] for p in properties if p.getter and p.setter and p.setter[3:] in stems
                }
        return {}


def worth_verifying(own: list[Verification], usual: list[Verification] | None, trial: Trial) -> list[Verification]:
    """A test of a variation verifies what differs from the usual case, and the changes that must not happen."""
    if usual is None:
        return list(map(_with_news, own))
    by_key = {verification.call.key: verification for verification in usual}
    differing = []
    for verification in own:
        known = by_key.get(verification.call.key)
        if known is None or len(known.matchers) != len(verification.matchers):
            differing.append(_with_news(verification))
        elif known != verification:
            pairs = zip(verification.matchers, known.matchers, strict=True)
            matchers = tuple(_differing(*pair) for pair in pairs)
            if known.times != verification.times or any(matcher.kind != "any" for matcher in matchers):
                differing.append(dataclasses.replace(verification, matchers=matchers))
    called = {key.partition("|")[0] for key in trial.calls}
    writes = (v for v in usual if v.call.is_write and not v.call.is_chained and not v.call.is_on_spy)
    missing = [v for v in writes if v.call.key.partition("|")[0] not in called]
    nevers = [Verification(v.call, tuple(Matcher("any", m.erased) for m in v.matchers), 0) for v in missing]
    return differing + nevers[: _MOST_NEVERS if trial.has_entered else 0]


def _with_news(verification: Verification) -> Verification:
    matchers = (_differing(matcher, Matcher("any", matcher.erased)) for matcher in verification.matchers)
    return dataclasses.replace(verification, matchers=tuple(matchers))


def _differing(matcher: Matcher, usual: Matcher) -> Matcher:
    if matcher.kind != "captor":
        return matcher
    changed_there = {fact.getters for fact in usual.facts if not fact.is_untouched}
    facts = [f for f in matcher.facts if f not in usual.facts and (not f.is_untouched or f.getters in changed_there)]
    if not facts:
        return Matcher("any", matcher.erased)
    return dataclasses.replace(matcher, facts=tuple(facts[:_MOST_FACTS]))


def _by_shape(fact: Fact) -> Fact | None:
    return Fact(fact.getters, "not_null") if fact.kind in ("equals", "not_null") and fact.getters else None
