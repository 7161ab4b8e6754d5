"""What a handler did to the rows that its look-ups found. JPA stores such a change even if nothing calls `save`."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence

from autotest.jvm.protocol import AnsweredRow, CallKey, Snapshot
from autotest.model.expressions import Edited, Expression, Factory, Local, New, walk
from autotest.model.java_types import JavaType
from autotest.search.assertions.argument_checks import ArgumentChecks, property_name
from autotest.search.assertions.literals import LiteralWriter, id_getter
from autotest.search.assertions.scenario import (
    ArgumentCheck,
    ArgumentCheckKind,
    KeptRow,
    Matcher,
    MatcherKind,
    Scenario,
    Verification,
)
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial

_RowName = tuple[CallKey, int]  # the look-up, and the position among its answers
ChangesByRow = Mapping[_RowName, Sequence[ArgumentCheck]]


class RowChanges:
    """The changes that all replays of one successful case agree on."""

    def __init__(self, runner: CaseRunner, literals: LiteralWriter, replays: Sequence[Trial]) -> None:
        self._runner = runner
        self._catalog = runner.context.catalog
        self._literals = literals
        self._trial = replays[0]
        self._rows: dict[_RowName, AnsweredRow] = {}
        self.by_row: dict[_RowName, list[ArgumentCheck]] = {}
        for row in self._trial.observation.rows if self._trial.is_success else ():
            name = (row.key, row.position)
            alike = [each for trial in replays for each in trial.observation.rows if (each.key, each.position) == name]
            if len(alike) == len(replays) and self._is_stored(row):
                self._rows[name] = row
                self.by_row[name] = self._stable_changes(alike)

    def added_to(self, scenario: Scenario, usual: ChangesByRow) -> Scenario:
        """The scenario with checks of what it changes otherwise than the usual case. A saved row needs no captor."""
        kept = []
        verifications = scenario.verifications
        for name, row in self._rows.items():
            assert row.after is not None
            value = _expression_of(scenario, row)
            if value is None:
                continue
            captured = [check for each in verifications for check in self._captured_checks(each, row)]
            checks = self._worth_writing(name, usual.get(name, ()), captured)
            if checks or captured:
                kept.append(KeptRow(value, JavaType(row.after.type), tuple(checks)))
                verifications = tuple(self._with_row(each, row, value) for each in verifications)
        return dataclasses.replace(scenario, rows=tuple(kept), verifications=verifications)

    def _is_stored(self, row: AnsweredRow) -> bool:
        """A change to any other object, such as blanking a password for the response, is only a means to an end."""
        info = self._catalog.find(row.after.type) if row.before and row.after else None
        if info is None or info.variables or not self._is_visible(info.name):
            return False
        calls = [self._runner.answers.answer(self._trial.calls[index]).call for index, _ in row.passed_as]
        is_managed = info.annotations.has("Entity") and self._runner.handler.is_changing
        return is_managed or any(call.is_write for call in calls)

    def _stable_changes(self, by_replay: Sequence[AnsweredRow]) -> list[ArgumentCheck]:
        first, *others = [list(self._changes((), row.before, row.after)) for row in by_replay]
        stable = []
        for check in first:
            is_exact = check.kind is not ArgumentCheckKind.NOT_NULL
            if is_exact and all(check in checks for checks in others):
                stable.append(check)
            elif all(any(other.getters == check.getters for other in checks) for checks in others):
                stable += self._moved_on(
                    check.getters, [_at(row.before, check.getters) for row in by_replay], by_replay
                )
        return list(dict.fromkeys(stable))

    def _moved_on(
        self, getters: tuple[str, ...], before: Sequence[Snapshot | None], rows: Sequence[AnsweredRow]
    ) -> list[ArgumentCheck]:
        """For a new value that a test cannot spell out, such as the time."""
        if not any(before) and all(_at(row.after, getters) for row in rows):
            return [ArgumentCheck(getters, ArgumentCheckKind.NOT_NULL)]
        old = self._literals.of(before[0]) if all(each == before[0] for each in before) else None
        return [] if old is None else [ArgumentCheck(getters, ArgumentCheckKind.NOT_EQUALS, old)]

    def _changes(
        self, getters: tuple[str, ...], before: Snapshot | None, after: Snapshot | None
    ) -> Iterator[ArgumentCheck]:
        if after is None:
            if before is not None:
                yield ArgumentCheck(getters, ArgumentCheckKind.EQUALS, None)
        elif after.getters is not None:
            yield from self._object_changes(getters, before, after)
        elif after.text is not None and (before is None or before.text != after.text):
            expected = self._literals.of(after)
            kind = ArgumentCheckKind.NOT_NULL if expected is None else ArgumentCheckKind.EQUALS
            yield ArgumentCheck(getters, kind, expected)
        elif after.size is not None and after.size != ((before.size if before else 0) or 0):
            yield from ArgumentChecks(self._runner.context, self._literals).container_checks(getters, after)
        elif before and before.items and after.items and after.size == 1:
            yield from self._item_changes(getters, before.items[0], after.items[0])

    def _item_changes(
        self, getters: tuple[str, ...], before: Snapshot | None, after: Snapshot | None
    ) -> Iterator[ArgumentCheck]:
        """For the only entry of a row's list, which JPA stores along with the row."""
        for check in self._object_changes((), before, after) if after and after.getters else ():
            if len(check.getters) != 1 or check.expected is None or check.within:
                continue
            name = property_name(check.getters[0])
            if check.kind is ArgumentCheckKind.EQUALS:
                yield ArgumentCheck(getters, ArgumentCheckKind.ITEM_PROPERTY, check.expected, name=name)
            elif check.kind in (ArgumentCheckKind.SIZE, ArgumentCheckKind.ITEM_PROPERTY):
                yield dataclasses.replace(check, getters=getters, within=name)

    def _object_changes(
        self, getters: tuple[str, ...], before: Snapshot | None, after: Snapshot
    ) -> Iterator[ArgumentCheck]:
        """Another object in place of the old one is known by its id."""
        old = (before.getters if before else None) or {}
        new = after.getters or {}
        key = id_getter(after)
        if getters and new.get(key) and old.get(key) != new[key]:
            new = {key: new[key]}
        for getter, value in new.items():
            if not (value and value.getters is not None) or self._declares(after.type, getter, value.type):
                yield from self._changes((*getters, getter), old.get(getter), value)

    def _declares(self, owner: str, getter: str, class_name: str) -> bool:
        """Whether a test can go on from the getter to those of the class."""
        info = self._catalog.find(owner)
        methods = info.methods_named(getter, 0) if info else []
        return any(method.returns.name == class_name for method in methods) and self._is_visible(class_name)

    def _is_visible(self, class_name: str) -> bool:
        return self._catalog.is_visible(class_name, self._runner.context.package)

    def _worth_writing(
        self, name: _RowName, usual: Sequence[ArgumentCheck], captured: Sequence[ArgumentCheck]
    ) -> list[ArgumentCheck]:
        """Also checks that what the usual case changes, and this one does not, is as it was."""
        own = self.by_row[name]
        checks = [check for check in own if check not in usual]
        for getters in dict.fromkeys(check.getters for check in usual):
            value = self._literals.of(_at(self._rows[name].after, getters))
            if value is not None and all(check.getters != getters for check in own):
                checks.append(ArgumentCheck(getters, ArgumentCheckKind.EQUALS, value))
        # A captor's check knows a date that came with the request.
        exact = {check.getters: check for check in captured if check.kind is ArgumentCheckKind.EQUALS}
        loose = (ArgumentCheckKind.NOT_NULL, ArgumentCheckKind.NOT_EQUALS)
        return [exact.get(check.getters, check) if check.kind in loose else check for check in checks]

    def _places(self, verification: Verification, row: AnsweredRow) -> list[int]:
        """The arguments of a single verified call that are the row."""
        if verification.times != 1:
            return []
        return [index for call, index in row.passed_as if self._trial.calls[call] == verification.call.key]

    def _captured_checks(self, verification: Verification, row: AnsweredRow) -> list[ArgumentCheck]:
        return [check for index in self._places(verification, row) for check in verification.matchers[index].checks]

    def _with_row(self, verification: Verification, row: AnsweredRow, value: Expression) -> Verification:
        matchers = list(verification.matchers)
        for index in self._places(verification, row):
            matchers[index] = Matcher(MatcherKind.EXACT, matchers[index].parameter_type, value)
        return dataclasses.replace(verification, matchers=tuple(matchers))


def _at(snapshot: Snapshot | None, getters: Sequence[str]) -> Snapshot | None:
    for getter in getters:
        snapshot = (snapshot.getters or {}).get(getter) if snapshot else None
    return snapshot


def _expression_of(scenario: Scenario, row: AnsweredRow) -> Expression:
    """The node that makes the row, in the scenario's stubs."""
    answers = [answer for stub in scenario.stubs if stub.call.key == row.key for answer in stub.answers]
    for node in walk(answers[row.position]) if row.after and row.position < len(answers) else ():
        if row.after and _class_made_by(node) == row.after.type:
            return node
    return None


def _class_made_by(node: Expression) -> str | None:
    if isinstance(node, Factory | Edited | Local):
        return node.type.name
    return node.owner if isinstance(node, New) else None
