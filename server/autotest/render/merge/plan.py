"""Decides which members of a generated class stay, go, arrive or are rewritten. Only unedited ones ever change."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from autotest.render.merge.class_outline import Member, Outline
from autotest.render.merge.record import Record

# Marks the class and the tests of a template; a real run replaces what carries it.
UNVERIFIED = "Unverified template"

_INERT_ANNOTATIONS = frozenset({"SuppressWarnings", "SafeVarargs"})


@dataclass(slots=True)
class Plan:
    dropped: list[Member] = field(default_factory=list)  # of the existing class, rewritten members included
    arriving: list[Member] = field(default_factory=list)  # of the generated class, likewise
    withheld: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)
    is_context_edited: bool = False

    def staying(self, old: Outline) -> list[Member]:
        return _minus(old.pieces, self.dropped)


def is_template(member: Member) -> bool:
    # A comment's tokens have no spaces.
    return UNVERIFIED in member.tokens or UNVERIFIED.replace(" ", "") in member.tokens


def plan_merge(old: Outline, new: Outline, record: Record, replace: Collection[str]) -> Plan:
    plan = Plan()
    if is_template(new.header) and not is_template(old.header):
        return plan
    is_support = _is_support(new)
    present = {member.key: member for member in (old.header, *old.members)}
    offered = {member.key: member for member in (new.header, *new.members) if member.kind != "loose"}
    is_header_in_the_way = not record.matches(old.header) and _has_moved_on(old.header, new.header, record)

    for key, member in offered.items():
        existing = present.get(key)
        if member.kind == "test":
            _plan_test(plan, existing, member, record, member.name in replace)
        elif _is_helper(member, is_support):
            continue
        elif existing is None:
            # Set-up that the user deleted stays away, but other classes may call what a support class offers.
            if not record.knows(member) or (is_support and _is_visible(member)):
                plan.arriving.append(member)
        elif not record.matches(existing):
            plan.is_context_edited |= _is_context(member) and _has_moved_on(existing, member, record)
        elif existing.tokens != member.tokens:
            if _is_context(member) or member.name in replace:
                plan.dropped.append(existing)
                plan.arriving.append(member)
            else:
                plan.stale.append(member.name)

    obsolete = []
    for member in old.members:
        if member.key in offered or not record.matches(member):
            continue
        if member.kind == "test":
            if member.name in replace or (is_template(member) and not is_template(new.header)):
                plan.dropped.append(member)
        elif member.name in replace:
            obsolete.append(member)
        elif _is_context(member):
            if is_header_in_the_way or (is_support and member.kind == "field" and _is_visible(member)):
                plan.stale.append(member.name)
            else:
                obsolete.append(member)

    _refresh_helpers(plan, old, offered, record, replace, obsolete)
    _add_what_is_used(plan, old, offered.values())
    _drop_what_is_unused(plan, old, record, obsolete)
    return plan


def plan_removal(old: Outline, record: Record, names: Collection[str]) -> Plan:
    methods = [member for member in old.members if member.kind in ("test", "method") and member.name in names]
    plan = Plan(dropped=[member for member in methods if member.kind == "test" and record.matches(member)])
    _drop_what_is_unused(plan, old, record, [each for each in methods if each.kind != "test" and record.matches(each)])
    return plan


def unused_helpers(outline: Outline) -> list[Member]:
    is_support = _is_support(outline)
    helpers = [member for member in outline.members if _is_helper(member, is_support)]
    return _minus(helpers, _reached(_minus(outline.pieces, helpers), helpers))


def _plan_test(plan: Plan, existing: Member | None, test: Member, record: Record, is_replaced: bool) -> None:
    if existing is None:
        if record.knows(test):
            plan.withheld.append(test.name)
        else:
            plan.arriving.append(test)
    elif not record.matches(existing):
        if is_replaced or not record.knows(test):
            plan.withheld.append(test.name)
    elif is_replaced and existing.tokens != test.tokens:
        plan.dropped.append(existing)
        plan.arriving.append(test)


def _refresh_helpers(
    plan: Plan, old: Outline, offered: dict[str, Member], record: Record, replace: Collection[str], going: list[Member]
) -> None:
    """A helper takes its new form only when no code that stays was written against the old one."""
    is_support = _is_support(old)
    helpers = [member for member in old.members if _is_helper(member, is_support) and record.matches(member)]
    relied_on = set(map(id, _reached(_minus(plan.staying(old), helpers + going), helpers)))
    wanted = {member.key for member in _reached(plan.arriving, offered.values())}
    for helper in helpers:
        fresh = offered.get(helper.key)
        if fresh is None or fresh.tokens == helper.tokens or not _is_helper(fresh, is_support):
            continue
        if helper.name in replace or (id(helper) not in relied_on and helper.key in wanted):
            plan.dropped.append(helper)
            plan.arriving.append(fresh)
        else:
            plan.stale.append(helper.name)


def _add_what_is_used(plan: Plan, old: Outline, offered: Iterable[Member]) -> None:
    taken = {member.key for member in (*plan.staying(old), *plan.arriving)}
    missing = [member for member in offered if member.key not in taken and member.kind != "test"]
    plan.arriving += _reached(plan.arriving, missing)


def _drop_what_is_unused(plan: Plan, old: Outline, record: Record, obsolete: list[Member]) -> None:
    """Helpers that were already unused are not ours to tidy: only those that this change leaves unused go."""
    is_support = _is_support(old)
    staying = plan.staying(old)
    helpers = [member for member in staying if _is_helper(member, is_support) and record.matches(member)]
    candidates = _minus(_minus(helpers, unused_helpers(old)), obsolete) + obsolete
    used = _reached([*_minus(staying, candidates), *plan.arriving], candidates)
    plan.dropped += _minus(candidates, used)
    plan.stale += [member.name for member in obsolete if member in used]


def _reached(users: Iterable[Member], candidates: Iterable[Member]) -> list[Member]:
    """The candidates that the users need, directly or through one another."""
    waiting: dict[tuple[bool, str], list[Member]] = defaultdict(list)
    for member in candidates:
        waiting[member.kind == "method", member.name].append(member)
    reached: list[Member] = []
    queue = list(users)
    while queue:
        uses = queue.pop().uses
        for wanted in [(True, name) for name in uses.calls] + [(False, name) for name in uses.names]:
            found = waiting.pop(wanted, [])
            reached += found
            queue += found
    return reached


def _minus(members: Sequence[Member], others: Iterable[Member]) -> list[Member]:
    excluded = set(map(id, others))
    return [member for member in members if id(member) not in excluded]


def _has_moved_on(existing: Member, fresh: Member, record: Record) -> bool:
    """We would now write something that is neither what we wrote nor what the user made of it."""
    return not record.matches(fresh) and existing.tokens != fresh.tokens


def _is_support(outline: Outline) -> bool:
    """A base class or a fixtures class: its users are in other files."""
    if any(member.kind == "test" for member in outline.members):
        return False
    return "abstract" in outline.header.modifiers or not outline.header.name.endswith("Test")


def _is_visible(member: Member) -> bool:
    return "private" not in member.modifiers


def _is_context(member: Member) -> bool:
    """JUnit or Spring acts on it without any code naming it: the header, mock fields, set-up, configuration."""
    return member.kind in ("header", "setup") or (
        member.kind != "test" and not member.annotations <= _INERT_ANNOTATIONS
    )


def _is_helper(member: Member, is_support: bool) -> bool:
    """It is there only for the code in this file that names it."""
    is_declaration = member.kind in ("method", "field", "type")
    return is_declaration and not _is_context(member) and not (is_support and _is_visible(member))
