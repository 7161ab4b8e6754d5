"""Decides which members of a generated class stay, go, arrive or are rewritten. Only unedited ones ever change."""

from collections.abc import Collection
from dataclasses import dataclass, field

from autotest.render.merge.member_roles import (
    cases_of,
    excluding,
    is_context,
    is_helper,
    is_shared,
    is_support_class,
    is_template,
    needed_by,
    unused_helpers,
)
from autotest.render.merge.members import ClassOutline, Member, MemberKind
from autotest.render.merge.record import GenerationRecord


@dataclass(slots=True)
class MergePlan:
    """The changes to make to an existing class. A rewritten member is both dropped and arriving."""

    dropped: list[Member] = field(default_factory=list)  # of the existing class
    arriving: list[Member] = field(default_factory=list)  # of the generated class
    withheld: list[str] = field(default_factory=list)  # as in `MergeResult`, like the next two
    stale: list[str] = field(default_factory=list)
    is_context_edited: bool = False

    def staying(self, old: ClassOutline) -> list[Member]:
        """The pieces of the existing class that remain as they are."""
        return excluding(old.pieces, self.dropped)

    def rewrite(self, existing: Member, generated: Member) -> None:
        self.dropped.append(existing)
        self.arriving.append(generated)


def plan_merge(old: ClassOutline, new: ClassOutline, record: GenerationRecord, replace: Collection[str]) -> MergePlan:
    """Plans how the generated class `new` enters the existing class `old`. `replace` is as for `merge`."""
    if is_template(new.header) and not is_template(old.header):
        return MergePlan()  # templates add nothing to a class of tests that have run
    return _MergePlanner(old, new, record, replace).plan()


def plan_removal(old: ClassOutline, record: GenerationRecord, names: Collection[str]) -> MergePlan:
    """Plans the removal of the unedited tests and methods of these names. A method stays while it is used."""
    unedited = [member for member in old.members if member.name in names and record.matches(member)]
    plan = MergePlan(dropped=[member for member in unedited if member.is_test])
    _drop_unused(plan, old, record, obsolete=[member for member in unedited if member.kind is MemberKind.METHOD])
    return plan


class _MergePlanner:
    def __init__(
        self, old: ClassOutline, new: ClassOutline, record: GenerationRecord, replace: Collection[str]
    ) -> None:
        self._old = old
        self._new = new
        self._record = record
        self._replace = replace
        self._is_support_class = is_support_class(new)
        self._generated = {member.key: member for member in new.declarations}
        self._plan = MergePlan()

    def plan(self) -> MergePlan:
        existing = {member.key: member for member in self._old.declarations}
        for key, member in self._generated.items():
            if member.is_test:
                self._plan_test(existing.get(key), member)
            elif not is_helper(member, self._is_support_class):
                self._plan_context_or_shared(existing.get(key), member)
        obsolete = self._plan_no_longer_generated()
        self._refresh_helpers(obsolete)
        self._add_needed_helpers()
        _drop_unused(self._plan, self._old, self._record, obsolete)
        return self._plan

    def _plan_test(self, existing: Member | None, test: Member) -> None:
        was_generated_before = self._record.knows(test)
        is_replaced = test.name in self._replace
        if existing is None:
            if was_generated_before:  # the user deleted or renamed it
                self._plan.withheld.append(test.name)
            else:
                self._plan.arriving.append(test)
        elif not self._record.matches(existing):  # the user edited it, or wrote a test of this name
            if is_replaced or not was_generated_before:
                self._plan.withheld.append(test.name)
        elif is_replaced and existing.tokens != test.tokens:
            self._plan.rewrite(existing, test)

    def _plan_context_or_shared(self, existing: Member | None, member: Member) -> None:
        if existing is None:
            # Set-up that the user deleted stays away, but other classes may call what a support class offers.
            if not self._record.knows(member) or is_shared(member, self._is_support_class):
                self._plan.arriving.append(member)
        elif not self._record.matches(existing):
            if is_context(member) and self._conflicts(existing, member):
                self._plan.is_context_edited = True
        elif existing.tokens != member.tokens:
            if is_context(member) or member.name in self._replace:
                self._plan.rewrite(existing, member)
            else:
                self._plan.stale.append(member.name)

    def _plan_no_longer_generated(self) -> list[Member]:
        """Handles the unedited members that the generated class lacks. Returns those that go unless they are used."""
        old_header = self._old.header
        # A header that we cannot update may still need the mocks and set-up that were written with it.
        has_header_conflict = not self._record.matches(old_header) and self._conflicts(old_header, self._new.header)
        obsolete = []
        for member in self._old.members:
            if member.key in self._generated or not self._record.matches(member):
                continue
            if member.is_test:
                is_superseded_template = is_template(member) and not is_template(self._new.header)
                if member.name in self._replace or is_superseded_template:
                    self._plan.dropped.append(member)
            elif member.name in self._replace:
                obsolete.append(member)
            elif is_context(member):
                is_shared_field = member.kind is MemberKind.FIELD and is_shared(member, self._is_support_class)
                if has_header_conflict or is_shared_field:
                    self._plan.stale.append(member.name)
                else:
                    obsolete.append(member)
        return obsolete

    def _refresh_helpers(self, obsolete: list[Member]) -> None:
        """A helper takes its new form only when no code that stays was written against the old one."""
        in_support_class = is_support_class(self._old)
        helpers = [
            member
            for member in self._old.members
            if is_helper(member, in_support_class) and self._record.matches(member)
        ]
        staying_code = excluding(self._plan.staying(self._old), helpers + obsolete)
        needed_by_old_code = {id(helper) for helper in needed_by(staying_code, helpers)}
        needed_by_new_code = {member.key for member in needed_by(self._plan.arriving, self._generated.values())}
        edited_tests = (member for member in self._old.members if member.is_test and not self._record.matches(member))
        for helper in excluding(helpers, filter(None, (cases_of(test, helpers) for test in edited_tests))):
            fresh = self._generated.get(helper.key)
            if fresh is None or fresh.tokens == helper.tokens or not is_helper(fresh, in_support_class):
                continue
            only_new_code_needs_it = helper.key in needed_by_new_code and id(helper) not in needed_by_old_code
            if helper.name in self._replace or only_new_code_needs_it:
                self._plan.rewrite(helper, fresh)
            else:
                self._plan.stale.append(helper.name)

    def _add_needed_helpers(self) -> None:
        present = {member.key for member in (*self._plan.staying(self._old), *self._plan.arriving)}
        present |= self._old.header.uses.variables  # in Kotlin, the user may have moved a field into the constructor
        missing = [member for member in self._generated.values() if member.key not in present and not member.is_test]
        self._plan.arriving += needed_by(self._plan.arriving, missing)

    def _conflicts(self, edited: Member, generated: Member) -> bool:
        """Whether we would now write something that is neither what we wrote nor what the user made of it."""
        return not self._record.matches(generated) and edited.tokens != generated.tokens


def _drop_unused(plan: MergePlan, old: ClassOutline, record: GenerationRecord, obsolete: list[Member]) -> None:
    """Drops the obsolete members and the helpers that this change leaves unused. Those unused before it stay."""
    in_support_class = is_support_class(old)
    staying = plan.staying(old)
    helpers = [member for member in staying if is_helper(member, in_support_class) and record.matches(member)]
    candidates = excluding(helpers, unused_helpers(old) + obsolete) + obsolete
    used = needed_by([*excluding(staying, candidates), *plan.arriving], candidates)
    plan.dropped += excluding(candidates, used)
    plan.stale += [member.name for member in obsolete if member in used]
