"""Brings freshly generated tests into a file that the user may have changed since we wrote it."""

import dataclasses
import html
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autotest.java.text import unescape
from autotest.model.errors import AutotestError
from autotest.render.merge.class_outline import NotJava, is_kotlin, read_outline
from autotest.render.merge.imports import clashing_types, merged_imports, used_imports, with_qualified_names
from autotest.render.merge.member_roles import cases_of, is_template, needed_by, unused_helpers
from autotest.render.merge.members import ClassOutline, Member, MemberKind, remove_pieces
from autotest.render.merge.plan import MergePlan, plan_merge, plan_removal
from autotest.render.merge.record import GenerationRecord
from autotest.render.source_style import newline_of, reindent

_CONFLICT_MARKER = re.compile(r"^<{7}( |\r?$)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class MergeResult:
    """The merged file, and what happened to its members, by name."""

    text: str
    added: tuple[str, ...] = ()  # tests that are new in the file
    withheld: tuple[str, ...] = ()  # tests left out: the user deleted, renamed or edited them, or took their name
    replaced: tuple[str, ...] = ()  # tests written anew
    removed: tuple[str, ...] = ()  # tests
    stale: tuple[str, ...] = ()  # unedited helpers and mocks that are out of date, kept since code may rely on them
    is_context_edited: bool = False  # the annotations or set-up should change, but the user has edited them


@dataclass(frozen=True, slots=True)
class ListedTest:
    """A test method as it stands in a file."""

    name: str
    display_name: str | None
    first_line: int  # from 1; with its Javadoc and annotations
    last_line: int
    is_edited: bool  # also true of a test that the user wrote, and of one whose cases they edited
    is_generated: bool  # we wrote a test of this name
    is_template: bool


def merge(existing: str | None, generated: str, *, replace: Collection[str] = ()) -> MergeResult:
    """Merges a generated class into the text of its file, if there is one.

    `replace` names the members to write anew, or to remove when `generated` lacks them, unless they were edited.
    """
    new = _outline(generated, "generated-source-invalid", "This is a bug in spring-autotest: please report it.")
    if existing is None or not existing.strip("\ufeff \t\r\n"):
        return _first_version(new)
    old, record = _outline_with_record(existing)
    plan = plan_merge(old, new, record, replace)
    if clashing := clashing_types(old, plan.staying(old), new.imports):
        new = with_qualified_names(new, clashing)
        plan = plan_merge(old, new, record, replace)

    arriving = _test_names(plan.arriving, new)
    dropped = _test_names(plan.dropped, old)
    return MergeResult(
        _apply(plan, old, new, record),
        added=tuple(name for name in arriving if name not in dropped),
        withheld=tuple(plan.withheld),
        replaced=tuple(name for name in arriving if name in dropped),
        removed=tuple(name for name in dropped if name not in arriving),
        stale=tuple(dict.fromkeys(plan.stale)),
        is_context_edited=plan.is_context_edited,
    )


def remove_methods(text: str, names: Collection[str]) -> str:
    """Takes out unedited methods as if they had never been written, with what only they used."""
    old, record = _outline_with_record(text)
    return _apply(plan_removal(old, record, names), old, dataclasses.replace(old, imports=()), record)


def test_methods(text: str) -> list[ListedTest]:
    """The tests of any class, ours or not, in the file's order."""
    outline = _existing_outline(text)
    record = GenerationRecord.read(outline.after.text) or GenerationRecord.of(())
    return [
        ListedTest(
            name=member.name,
            display_name=_display_name(member),
            first_line=first_line,
            last_line=last_line,
            is_edited=not (record.matches(member) and record.matches(cases_of(member, outline.members) or member)),
            is_generated=record.knows(member),
            is_template=is_template(member),
        )
        for member, first_line, last_line in outline.with_lines()
        if member.is_test
    ]


def once_written(text: str, test_names: Collection[str]) -> set[str]:
    """Those of the tests that we have written into this file, whether or not the user has kept them."""
    record = GenerationRecord.read(_existing_outline(text).after.text) or GenerationRecord.of(())
    return {name for name in test_names if record.knows_key(f"{name}()")}


def is_as_written(text: str, method_name: str) -> bool:
    """Whether the file still has this method of ours, unedited."""
    outline = _existing_outline(text)
    record = GenerationRecord.read(outline.after.text) or GenerationRecord.of(())
    return any(member.name == method_name and record.matches(member) for member in outline.members)


def is_unedited(text: str) -> bool:
    """Whether all that the class declares is as we wrote it."""
    outline, record = _outline_with_record(text)
    return all(map(record.matches, outline.declarations))


def has_unedited_header(text: str) -> bool:
    """Whether the class's annotations and declaration are as we wrote them."""
    outline, record = _outline_with_record(text)
    return record.matches(outline.header)


def relied_on(text: str, replaced: Collection[str]) -> list[Member]:
    """The members that must stay as they are: the user's, and those that they or any test but the `replaced` need."""
    outline = _existing_outline(text)
    record = GenerationRecord.read(outline.after.text) or GenerationRecord.of(())
    staying = [
        each for each in outline.members if not record.matches(each) or (each.is_test and each.name not in replaced)
    ]
    return [*staying, *needed_by(staying, (each for each in outline.members if not each.is_test))]


def member_at_line(text: str, line: int) -> str | None:
    """The name of the method, field or nested type on this line, counted from 1."""
    for member, first_line, last_line in _existing_outline(text).with_lines():
        if first_line <= line <= last_line and member.kind not in (MemberKind.HEADER, MemberKind.LOOSE):
            return member.name
    return None


def _first_version(new: ClassOutline) -> MergeResult:
    """The generated class without what it does not use, and with its record."""
    new = dataclasses.replace(new, members=tuple(remove_pieces(new.members, unused_helpers(new))))
    ending = GenerationRecord.of(new.declarations).write(new.after.text, newline_of(new.text))
    new = dataclasses.replace(
        new, imports=used_imports(new.imports, new.pieces), after=dataclasses.replace(new.after, text=ending)
    )
    return MergeResult(new.text, added=_test_names(new.members, new))


def _apply(plan: MergePlan, old: ClassOutline, new: ClassOutline, record: GenerationRecord) -> str:
    """The text of `old` after the planned changes. `record` is brought up to date."""
    newline = newline_of(old.text)
    arriving = _restyled_arrivals(plan, old, new, newline)
    for member in plan.dropped:
        if member.key not in arriving:
            record.forget(member)
    for member in arriving.values():
        record.remember(member)

    header = arriving.pop(old.header.key, old.header)
    dropped = {id(member) for member in plan.dropped}
    members = []
    for member in old.members:
        if id(member) in dropped and member.key in arriving:  # a rewritten member keeps its place
            members.append(dataclasses.replace(arriving.pop(member.key), gap=member.gap))
        else:
            members.append(member)
    members = remove_pieces(members, plan.dropped)
    for member in arriving.values():
        members.insert(_place_for(member, members, new.members), member)

    ending = record.write(old.after.text, newline)
    had_body = old.header.text.endswith("{")  # ktlint takes the braces off an empty class
    if (had_body or members) and not header.text.endswith("{"):
        header = dataclasses.replace(header, text=header.text + " {")
    if not had_body and header.text.endswith("{"):
        ending = newline + "}" + ending
    return dataclasses.replace(
        old,
        imports=merged_imports(old, plan.staying(old), plan.arriving, new.imports, newline),
        header=header,
        members=tuple(members),
        after=dataclasses.replace(old.after, text=ending),
    ).text


def _restyled_arrivals(plan: MergePlan, old: ClassOutline, new: ClassOutline, newline: str) -> dict[str, Member]:
    """The arriving members by key, in the generated order, with the existing file's indentation and line ending."""

    def restyled(text: str) -> str:
        text = text.replace("\r\n", "\n")
        if new.indent and old.indent:
            text = reindent(text, new.indent, old.indent)
        return text.replace("\n", newline)

    keys = {member.key for member in plan.arriving}
    return {
        member.key: dataclasses.replace(member, gap=restyled(member.gap), text=restyled(member.text))
        for member in (new.header, *new.members)
        if member.key in keys
    }


def _place_for(member: Member, members: Sequence[Member], generated: Sequence[Member]) -> int:
    """An index beside its neighbours in the generated class, so that the tests of one endpoint stay together."""
    places = {each.key: index for index, each in enumerate(members) if each.key}
    generated_index = next(index for index, each in enumerate(generated) if each.key == member.key)
    earlier = [each for each in generated[:generated_index] if each.key in places]
    later = [each for each in generated[generated_index + 1 :] if each.key in places]
    if earlier and earlier[-1].kind is member.kind:
        return places[earlier[-1].key] + 1
    if later and later[0].kind is member.kind:
        return places[later[0].key]
    must_follow = [places[each.key] for each in earlier]
    if member.is_test:
        must_follow += [index for index, each in enumerate(members) if each.is_test]
    return max(must_follow, default=-1) + 1


def _test_names(members: Sequence[Member], outline: ClassOutline) -> tuple[str, ...]:
    """The names of the tests among `members`, in the outline's order."""
    chosen = {id(member) for member in members}
    return tuple(member.name for member in outline.members if member.is_test and id(member) in chosen)


def _outline_with_record(text: str) -> tuple[ClassOutline, GenerationRecord]:
    outline = _existing_outline(text)
    record = GenerationRecord.read(outline.after.text)
    if record is None:
        raise AutotestError(
            "test-file-not-ours",
            f"{outline.header.name} has no spring-autotest record at its end, so we cannot tell your code from ours.",
            "Restore that comment from version control, or rename the class so that a new one can be written.",
        )
    return outline, record


def _existing_outline(text: str) -> ClassOutline:
    return _outline(text, "test-file-unreadable", "Fix the file, or delete it to have it generated again.")


def _outline(text: str, error_code: str, remedy: str) -> ClassOutline:
    try:
        return read_outline(text)
    except NotJava as error:
        name = re.search(r"\b(?:class|object)\s+([A-Z][\w$]*)", text)
        subject = name[1] if name else "A generated test file"
        if marker := _CONFLICT_MARKER.search(text):
            line = text.count("\n", 0, marker.start()) + 1
            message = f"{subject} has git's conflict markers, from line {line}."
            raise AutotestError(
                error_code, message, "Resolve the conflict. In the record at the end, keep both sides."
            ) from None
        language = "Kotlin" if is_kotlin(text) else "Java"
        raise AutotestError(error_code, f"{subject} is not valid {language} at line {error.line}.", remedy) from None


def _display_name(test: Member) -> str | None:
    """The text of a test's @DisplayName, or of its Javadoc, which takes that place under JUnit 4."""
    if test.description is None:
        return None
    if test.description.startswith("/**"):
        words = re.sub(r"\n\s*\*", " ", test.description[3:-2]).split()
        return html.unescape(unescape(" ".join(words)))
    literal = next((token for token in test.description.split("\n") if token.startswith('"')), None)
    if literal and literal.startswith('"""') and literal.endswith('"""'):  # Kotlin's raw string
        return literal[3:-3]
    return unescape(literal[1:-1]) if literal else None
