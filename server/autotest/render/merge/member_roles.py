"""What a member of a generated class is there for, and which members need which.

A member that is no test is either part of the test context, on which JUnit or Spring acts, or a helper, which is there
only for the code that names it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from autotest.render.merge.members import EXTENSION, ClassOutline, Member, MemberKind

# Marks the class and the tests of a template; a real run replaces what carries it. Users' files hold it.
UNVERIFIED = "Unverified template"

_SHARED_REQUEST = re.compile(r"\w+(Request|Body)(V\d+)?")
_COMPILER_ONLY_ANNOTATIONS = frozenset(
    {"SuppressWarnings", "SafeVarargs", "Suppress", "OptIn", "Throws", "JvmStatic", "JvmField"}
)


def is_template(member: Member) -> bool:
    """Whether it was written without running anything, and still says so."""
    # A comment's tokens have no spaces.
    return UNVERIFIED in member.tokens or UNVERIFIED.replace(" ", "") in member.tokens


def is_support_class(outline: ClassOutline) -> bool:
    """Whether it is a base class or a fixtures class, whose users are in other files."""
    if any(member.is_test for member in outline.members):
        return False
    return "abstract" in outline.header.modifiers or not outline.header.name.endswith("Test")


def is_shared(member: Member, in_support_class: bool) -> bool:
    """Whether code in other files may use it."""
    return in_support_class and "private" not in member.modifiers


def is_context(member: Member) -> bool:
    """Whether JUnit or Spring acts on it without any code naming it: the header, mock fields, set-up, configuration."""
    if member.kind in (MemberKind.HEADER, MemberKind.INITIALIZER) or "override" in member.modifiers:
        return True
    return not member.is_test and bool(member.annotations - _COMPILER_ONLY_ANNOTATIONS)


def is_helper(member: Member, in_support_class: bool) -> bool:
    """Whether it is there only for the code in this file that names it."""
    is_declaration = member.kind in (MemberKind.METHOD, MemberKind.FIELD, MemberKind.TYPE)
    return is_declaration and not is_context(member) and not is_shared(member, in_support_class)


def cases_of(test: Member, members: Iterable[Member]) -> Member | None:
    """The method that lists the cases of a parameterized test. The user sees the two as one test."""
    methods = (each for each in members if each.kind is MemberKind.METHOD) if "MethodSource" in test.annotations else ()
    return next((each for each in methods if f'"{each.name}"' in test.tokens), None)


def requests_of(test: Member, members: Iterable[Member]) -> list[Member]:
    """The shared methods that build what the test sends."""
    methods = (each for each in members if each.kind is MemberKind.METHOD and each.name in test.uses.calls)
    return [each for each in methods if _SHARED_REQUEST.fullmatch(each.name)]


def unused_helpers(outline: ClassOutline) -> list[Member]:
    """The helpers that no test and no part of the context needs."""
    in_support_class = is_support_class(outline)
    helpers = [member for member in outline.members if is_helper(member, in_support_class)]
    return excluding(helpers, needed_by(excluding(outline.pieces, helpers), helpers))


def needed_by(users: Iterable[Member], candidates: Iterable[Member]) -> list[Member]:
    """The candidates that the users need, directly or through one another."""
    methods: dict[str, list[Member]] = defaultdict(list)
    others: dict[str, list[Member]] = defaultdict(list)
    extensions: dict[str, list[Member]] = defaultdict(list)
    for member in candidates:
        by_name = methods if member.kind is MemberKind.METHOD else others
        (extensions if EXTENSION in member.modifiers else by_name)[member.name].append(member)

    needed: list[Member] = []
    pending = list(users)
    while pending:
        uses = pending.pop().uses
        found = [member for name in uses.calls for member in methods.pop(name, [])]
        found += [member for name in uses.names for member in others.pop(name, [])]
        found += [member for name in uses.names | uses.qualified for member in extensions.pop(name, [])]
        needed += found
        pending += found
    return needed


def excluding(members: Sequence[Member], others: Iterable[Member]) -> list[Member]:
    """The members that are not among `others`. It goes by identity, since two members can have the same text."""
    excluded = {id(member) for member in others}
    return [member for member in members if id(member) not in excluded]
