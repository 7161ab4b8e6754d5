"""Points stubs and verifications at the calls that the code makes today, and runs the tests to see that it helps."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from autotest.engine.partial_runs import PartialRun
from autotest.engine.repair.mock_uses import MockUse, mock_uses
from autotest.engine.repair.stub_edits import CannotWrite, Holder, StubEdits, holder_of
from autotest.engine.repair.successors import Successor, entity_of, successor_of
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ClassInfo, Method
from autotest.jvm.workbench import TestResult
from autotest.search import name_guesses
from autotest.search.derived_queries import Condition

CallsOf = Callable[[str, str], list[Method]]  # for a member and a mock, what the member's endpoint can call


@dataclass(frozen=True, slots=True)
class _Change:
    """One method in place of another, in some members."""

    old: str
    new: Successor
    entity: ClassInfo | None
    uses: list[MockUse]

    @property
    def members(self) -> set[str]:
        return {use.member for use in self.uses}


@dataclass(slots=True)
class CallRepair:
    """Repairs `file`, and leaves the result in `files` and `outcome`."""

    catalog: Catalog
    mocks: Mapping[str, ClassInfo]
    calls_of: CallsOf
    run: Callable[[Mapping[str, str], Collection[str] | None], PartialRun]  # of all the tests, or some
    files: dict[str, str]
    file: str
    outcome: PartialRun
    doubts: dict[str, str] = field(default_factory=dict)  # by test, why a changed call was not followed

    def repair(self) -> None:
        for step in (self._follow_gone_calls, self._follow_other_calls, self._echo_new_writes):
            if self.outcome.problems:
                step()

    def _follow_gone_calls(self) -> None:
        """Passing tests follow too: `verify(mock, never())` of a method that nothing calls could never fail."""
        before = self.outcome
        changes = self._changes(use for use in self._uses() if not self._is_still_called(use))
        changes = [each for each in changes if not each.members <= before.passed]
        if not changes:
            return
        after = self._try(changes)
        tests = before.passed | before.problems.keys()
        affected = {name for name, problem in before.problems.items() if after.problems.get(name) != problem}
        helpful = []
        for change in changes:
            if affected.isdisjoint(change.members if change.members <= tests else tests):  # a helper may serve any
                continue
            if unchecked := self._unchecked_condition(change, changes, after):
                doubt = (
                    f"{change.new.method.name} took the place of {change.old}, and nothing checks {unchecked.words}."
                )
                self.doubts |= dict.fromkeys(change.members, doubt)
                continue
            broken = before.passed & after.problems.keys()
            helpful.append(_Change(change.old, change.new, change.entity, _outside(change.uses, broken)))
        self._keep(self._text_with(helpful)[0], after if helpful == changes else None)

    def _follow_other_calls(self) -> None:
        """The old method may still be called on another path, or return its result in another way."""
        uses = [use for use in self._uses() if use.member in self.outcome.problems and self._is_still_called(use)]
        converted = []
        for use in (each for each in uses if each.member in self.outcome.uncompilable and each.answers):
            method = next(each for each in self.calls_of(use.member, use.mock) if each.name == use.method)
            same = Successor(method, tuple(range(len(use.arguments))))
            converted.append(_Change(use.method, same, entity_of(self.catalog, self.mocks[use.mock]), [use]))
        uses = _outside(uses, self.outcome.uncompilable)
        changes = converted + [each for each in self._changes(uses) if not each.new.dropped]
        if changes and self._text_with(changes)[0] != self.files[self.file]:
            after = self._try(changes)
            in_vain = after.uncompilable.keys() | (after.failures.keys() & self.outcome.failures.keys())
            kept = [_Change(each.old, each.new, each.entity, _outside(each.uses, in_vain)) for each in changes]
            self._keep(self._text_with(kept)[0])

    def _echo_new_writes(self) -> None:
        """The code may now use what a `save` returns. No other new call gets an answer: that could hide a new rule."""
        stubbed = {(use.member, use.mock, use.method) for use in self._uses() if use.is_stub}
        echoes = [
            (test, mock, method.name)
            for test in self.outcome.failures
            for mock in self.mocks
            for method in (self.calls_of(test, mock) if test else ())
            if _returns_its_argument(method) and (test, mock, method.name) not in stubbed
        ]
        if echoes:
            failing = {test for test, *_ in echoes}
            passed = self.run(self.files | {self.file: self._text_echoing(echoes)}, failing).passed
            self._keep(self._text_echoing([echo for echo in echoes if echo[0] in passed]))

    def _uses(self) -> list[MockUse]:
        return [use for use in mock_uses(self.files[self.file]) if use.mock in self.mocks]

    def _is_still_called(self, use: MockUse) -> bool:
        return any(method.name == use.method for method in self.calls_of(use.member, use.mock))

    def _changes(self, uses: Iterable[MockUse]) -> list[_Change]:
        every_use = self._uses()
        changes: dict[tuple[str, str, str], _Change] = {}
        for use in uses:
            mock = self.mocks[use.mock]
            known = {each.method for each in every_use if each.mock == use.mock}
            called = self.calls_of(use.member, use.mock)
            if new := successor_of(self.catalog, mock, use.method, len(use.arguments), called, known):
                change = _Change(use.method, new, entity_of(self.catalog, mock), [])
                changes.setdefault((use.mock, use.method, new.method.name), change).uses.append(use)
            elif not self._is_still_called(use) and use.member in self.outcome.problems:
                instead = ", ".join(sorted({each.name for each in called} - known))
                doubt = f"The code no longer calls {use.mock}.{use.method}."
                self.doubts.setdefault(
                    use.member, f"{doubt} It calls {instead}, which may not do the same." if instead else doubt
                )
        return list(changes.values())

    def _unchecked_condition(self, change: _Change, changes: list[_Change], after: PartialRun) -> Condition | None:
        """A query may lose a condition only if a row that breaks it is now turned away by the code."""
        is_list = holder_of(change.new.method, change.entity) is Holder.LIST
        for condition in change.new.dropped:
            text, with_rows = self._text_with(changes, breaking=(change, condition))
            witnesses = with_rows & after.passed
            if not with_rows:
                return condition
            failures = self.run(self.files | {self.file: text}, witnesses).failures if witnesses else {}
            if witnesses and not any(is_list or _has_other_status(result) for result in failures.values()):
                return condition
        return None

    def _text_with(
        self, changes: Iterable[_Change], breaking: tuple[_Change, Condition] | None = None
    ) -> tuple[str, set[str]]:
        """Also returns the members in which a row is `breaking` the condition."""
        edits = StubEdits(self.files, self.file)
        with_rows = set()
        for change in changes:
            condition = breaking[1] if breaking and breaking[0] is change else None
            for use in change.uses:
                try:
                    if edits.retarget(use, change.new, change.entity, condition) and condition:
                        with_rows.add(use.member)
                except CannotWrite:
                    continue  # the test stays as it is, and is reported
        return edits.result(), with_rows

    def _text_echoing(self, echoes: Iterable[tuple[str, str, str]]) -> str:
        edits = StubEdits(self.files, self.file)
        for echo in echoes:
            edits.add_echo(*echo)
        return edits.result()

    def _try(self, changes: list[_Change]) -> PartialRun:
        return self.run(self.files | {self.file: self._text_with(changes)[0]}, None)

    def _keep(self, text: str, outcome: PartialRun | None = None) -> None:
        if text != self.files[self.file]:
            self.files[self.file] = text
            self.outcome = outcome or self.run(self.files, None)


def _outside(uses: list[MockUse], members: Collection[str]) -> list[MockUse]:
    return [use for use in uses if use.member not in members]


def _has_other_status(result: TestResult) -> bool:
    """A response that merely shows the changed property proves no check. One that reports an error in its body does."""
    message = result.message.lower()
    return any(
        words in message for words in ("status expected", '"$.code"', '"$.success"', "request processing failed")
    )


def _returns_its_argument(method: Method) -> bool:
    is_write = name_guesses.is_write(method.name) and not method.returns.is_primitive
    return is_write and [each.type for each in method.parameters] == [method.returns]
