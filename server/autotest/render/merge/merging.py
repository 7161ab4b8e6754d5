"""Brings freshly generated tests into a file that the user may have changed since we wrote it."""

import dataclasses
import html
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autotest.java.text import unescape
from autotest.model.errors import AutotestError
from autotest.render.merge.class_outline import Member, NotJava, Outline, read_outline
from autotest.render.merge.imports import clashing_types, merged_imports, spell_out, without, without_unused
from autotest.render.merge.plan import Plan, is_template, plan_merge, plan_removal, unused_helpers
from autotest.render.merge.record import Record
from autotest.render.source_style import newline_of, reindent


@dataclass(frozen=True, slots=True)
class Merged:
    text: str
    added: tuple[str, ...] = ()  # tests that are new in the file
    withheld: tuple[str, ...] = ()  # tests left out: the user deleted, renamed or edited them, or took their name
    replaced: tuple[str, ...] = ()  # tests written anew
    removed: tuple[str, ...] = ()  # tests
    stale: tuple[str, ...] = ()  # unedited helpers and mocks that are out of date, kept since code may rely on them
    is_context_edited: bool = False  # the annotations or set-up should change, but the user has edited them


@dataclass(frozen=True, slots=True)
class ListedTest:
    name: str
    display_name: str | None
    first_line: int  # from 1; with its Javadoc and annotations
    last_line: int
    is_edited: bool  # also true of a test that the user wrote
    is_generated: bool  # we wrote a test of this name
    is_template: bool


def merge(existing: str | None, generated: str, *, replace: Collection[str] = ()) -> Merged:
    """`replace` names the members to write anew, or to remove when `generated` lacks them, unless they were edited."""
    new = _outline(generated, "generated-source-invalid", "This is a bug in spring-autotest: please report it.")
    if existing is None or not existing.strip("\ufeff \t\r\n"):
        return _first_version(new)
    old, record = _open(existing)
    plan = plan_merge(old, new, record, replace)
    if clashing := clashing_types(old, plan.staying(old), new.imports):
        new = spell_out(new, clashing)
        plan = plan_merge(old, new, record, replace)

    arriving, dropped = _test_names(plan.arriving, new), _test_names(plan.dropped, old)
    return Merged(
        _carry_out(plan, old, new, record),
        added=tuple(name for name in arriving if name not in dropped),
        withheld=tuple(plan.withheld),
        replaced=tuple(name for name in arriving if name in dropped),
        removed=tuple(name for name in dropped if name not in arriving),
        stale=tuple(dict.fromkeys(plan.stale)),
        is_context_edited=plan.is_context_edited,
    )


def remove_methods(text: str, names: Collection[str]) -> str:
    """Takes out unedited methods as if they had never been written, with what only they used."""
    old, record = _open(text)
    return _carry_out(plan_removal(old, record, names), old, dataclasses.replace(old, imports=()), record)


def test_methods(text: str) -> list[ListedTest]:
    """The tests of any class, ours or not, in the file's order."""
    outline = _existing_outline(text)
    record = Record.read(outline.after.text) or Record.of(())
    return [
        ListedTest(
            test.name, _display_name(test), first, last, not record.matches(test), record.knows(test), is_template(test)
        )
        for test, first, last in outline.with_lines()
        if test.kind == "test"
    ]


def member_at_line(text: str, line: int) -> str | None:
    """The name of the method, field or nested type on this line, counted from 1."""
    pieces = _existing_outline(text).with_lines()
    found = (piece for piece, first, last in pieces if first <= line <= last and piece.kind not in ("header", "loose"))
    return next((member.name for member in found), None)


def _first_version(new: Outline) -> Merged:
    new = dataclasses.replace(new, members=tuple(without(new.members, unused_helpers(new))))
    ending = Record.of((new.header, *new.members)).write(new.after.text, newline_of(new.text))
    new = dataclasses.replace(
        new, imports=without_unused(new.imports, new.pieces), after=dataclasses.replace(new.after, text=ending)
    )
    return Merged(new.text, added=_test_names(new.members, new))


def _carry_out(plan: Plan, old: Outline, new: Outline, record: Record) -> str:
    newline = newline_of(old.text)

    def restyled(text: str) -> str:
        text = text.replace("\r\n", "\n")
        return (reindent(text, new.indent, old.indent) if new.indent and old.indent else text).replace("\n", newline)

    keys = {member.key for member in plan.arriving}
    arriving = {
        member.key: dataclasses.replace(member, gap=restyled(member.gap), text=restyled(member.text))
        for member in (new.header, *new.members)
        if member.key in keys
    }
    for member in plan.dropped:
        if member.key not in arriving:
            record.forget(member)
    for member in arriving.values():
        record.remember(member)

    header = arriving.pop(old.header.key, old.header)
    dropped = set(map(id, plan.dropped))
    members = [
        dataclasses.replace(arriving.pop(member.key), gap=member.gap)
        if id(member) in dropped and member.key in arriving
        else member
        for member in old.members
    ]
    members = without(members, plan.dropped)
    for member in arriving.values():
        _insert(members, member, new.members)

    imports = merged_imports(old, plan.staying(old), plan.arriving, new.imports, newline)
    after = dataclasses.replace(old.after, text=record.write(old.after.text, newline))
    return Outline(old.opening, imports, old.before, header, tuple(members), after).text


def _insert(members: list[Member], member: Member, generated: Sequence[Member]) -> None:
    """Beside its neighbours in the generated class, so that the tests of one endpoint stay together."""
    places = {each.key: index for index, each in enumerate(members) if each.key}
    own = next(index for index, each in enumerate(generated) if each.key == member.key)
    earlier = [each for each in generated[:own] if each.key in places]
    later = [each for each in generated[own + 1 :] if each.key in places]
    if earlier and earlier[-1].kind == member.kind:
        index = places[earlier[-1].key] + 1
    elif later and later[0].kind == member.kind:
        index = places[later[0].key]
    else:
        tests = [index for index, each in enumerate(members) if each.kind == member.kind == "test"]
        index = max(tests + [places[each.key] for each in earlier], default=-1) + 1
    members.insert(index, member)


def _test_names(members: Sequence[Member], outline: Outline) -> tuple[str, ...]:
    chosen = set(map(id, members))
    return tuple(member.name for member in outline.members if member.kind == "test" and id(member) in chosen)


def _open(text: str) -> tuple[Outline, Record]:
    outline = _existing_outline(text)
    record = Record.read(outline.after.text)
    if record is None:
        raise AutotestError(
            "test-file-not-ours",
            f"{outline.header.name} has no spring-autotest record at its end, so we cannot tell your code from ours.",
            "Restore that comment from version control, or rename the class so that a new one can be written.",
        )
    return outline, record


def _existing_outline(text: str) -> Outline:
    return _outline(text, "test-file-unreadable", "Fix the file, or delete it to have it generated again.")


def _outline(text: str, code: str, remedy: str) -> Outline:
    try:
        return read_outline(text)
    except NotJava as error:
        name = re.search(r"\bclass\s+([A-Z][\w$]*)", text)
        subject = name[1] if name else "A generated test file"
        raise AutotestError(code, f"{subject} is not valid Java at line {error.line}.", remedy) from None


def _display_name(test: Member) -> str | None:
    if test.description is None:
        return None
    if test.description.startswith("/**"):
        words = re.sub(r"\n\s*\*", " ", test.description[3:-2]).split()
        return html.unescape(unescape(" ".join(words)))
    literal = next((token for token in test.description.split("\n") if token.startswith('"')), None)
    return unescape(literal[1:-1]) if literal else None
