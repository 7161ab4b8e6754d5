"""Lists what became of the tests of a file, by comparing two of its versions. So no change can go unlisted."""

import difflib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from autotest.java.syntax import SyntaxNode, field_text, parts_of, text_of
from autotest.model.results import Replacement, Rewrite
from autotest.render.merge.class_outline import NotJava, read_outline
from autotest.render.merge.editing import nodes_in, syntax_of
from autotest.render.merge.member_roles import cases_of, is_context, is_template, requests_of
from autotest.render.merge.members import Member, MemberKind
from autotest.render.merge.record import GenerationRecord

_EXPECTATION = re.compile(r"andExpect\w*|expect[A-Z]\w*|jsonPath")  # of MockMvc and WebTestClient
_WITH_DATA = re.compile(r".*(?<!Method)Source")
_SENDS = re.compile(r"\.(perform|exchange)\(")
_LEAST_LIKENESS = 0.5  # of two lines that are shown as one that changed


def rewrites_between(
    file: str,
    class_name: str,
    before: str,
    after: str,
    repaired: str | None = None,
    lost_refusals: Collection[str] = (),
) -> list[Rewrite]:
    """`repaired` is the file after its repair alone. `lost_refusals` names the tests whose request now succeeds."""
    try:
        old, new, mended = _listed(before), _listed(after), _listed(repaired or before)
    except NotJava:
        return []
    added = [member for key, member in new.items() if key not in old and member.is_test]
    rewrites = []
    for key, member in old.items():
        is_lost = member.name in lost_refusals
        if key not in new and member.is_test:
            successor = _successor(member, added)
            lines = _replacements(_lines(member), _lines(successor) if successor else [])
            name = successor.name if successor else None
            rewrites.append(Rewrite(class_name, member.name, file, "removed", lines, name, is_lost))
        elif key in new and new[key].tokens != member.tokens:
            lines = _replacements(_lines(member), _lines(new[key]))
            if key in mended and mended[key].tokens == new[key].tokens:
                rewrites.append(Rewrite(class_name, member.name, file, "repaired", lines))
            else:
                rewrites.append(Rewrite(class_name, member.name, file, "rewritten", lines, is_refusal_lost=is_lost))
    return rewrites


def changes_users_code(before: str, after: str) -> bool:
    """Whether a member that the user wrote or edited differs."""
    old = read_outline(before)
    record = GenerationRecord.read(old.after.text) or GenerationRecord.of(())
    remaining = {member.tokens for member in read_outline(after).declarations}
    return any(member.tokens not in remaining and not record.matches(member) for member in old.declarations)


def case_names(text: str, test_name: str) -> list[str]:
    """What a parameterized test calls its cases, in their order. Empty for another test."""
    members = read_outline(text).members
    cases = next((cases_of(each, members) for each in members if each.is_test and each.name == test_name), None)
    firsts = (next(nodes_in(row, "string_literal"), row) for row in (_rows(_syntax_of(cases)) if cases else ()))
    return [text_of(each).strip('"') for each in firsts]


def statements_of(method: SyntaxNode) -> list[SyntaxNode]:
    return parts_of(method.child_by_field_name("body"))


def sends_request(statement: SyntaxNode) -> bool:
    return _SENDS.search(text_of(statement)) is not None


def _listed(text: str) -> dict[str, Member]:
    """Tests and helpers. A template was never a test, and the context says nothing about behaviour."""
    members = read_outline(text).declarations
    listed = {each.key: each for each in members if not is_context(each) and not is_template(each)}
    for test in (each for each in members if each.is_test and each.key in listed):
        # The user sees a test's request and its cases as parts of it.
        parts = [*requests_of(test, members), *filter(None, [cases_of(test, members)])]
        text = "\n".join(each.text for each in (test, *parts))
        listed[test.key] = replace(test, text=text, tokens="\n".join(each.tokens for each in (test, *parts)))
        for part in parts:
            listed.pop(part.key, None)
    return listed


def _successor(removed: Member, added: Sequence[Member]) -> Member | None:
    """A name ends in the outcome, so a case whose outcome changed comes back under another."""

    def case_of(test: Member) -> list[str]:
        stem, *rest = test.name.split("_")
        return [stem, *(part for part in rest if part.startswith("when"))]

    return next((test for test in added if case_of(test) == case_of(removed)), None)


def _lines(member: Member) -> list[str]:
    """Its annotations' data and its statements without their layout, with each expectation as a line of its own."""
    if member.kind not in (MemberKind.TEST, MemberKind.METHOD):
        return [_one_line(member.text)]
    method = next(nodes_in(_syntax_of(member), "method_declaration"))
    annotations = [each for each in nodes_in(method, "annotation") if _WITH_DATA.fullmatch(field_text(each, "name"))]
    lines = [text_of(literal) for each in annotations for literal in nodes_in(each, "string_literal")]
    lines += [piece for statement in statements_of(method) for piece in _pieces(statement)]
    for part in parts_of(method.parent):
        if part.type == "method_declaration" and part.start_byte > method.start_byte:
            lines += map(text_of, _rows(part) or statements_of(part))
    return [_one_line(line) for line in lines]


def _syntax_of(member: Member) -> SyntaxNode:
    return syntax_of(f"class C {{\n{member.text}\n}}")


def _rows(cases: SyntaxNode) -> list[SyntaxNode]:
    return [call for call in nodes_in(cases, "method_invocation") if field_text(call, "object").endswith("Arguments")]


def _pieces(statement: SyntaxNode) -> Iterator[str]:
    source = statement.text or b""
    cuts = [0, len(source)]
    for call in nodes_in(statement, "method_invocation"):
        target = call.child_by_field_name("object")
        if target and target.type == "method_invocation" and _EXPECTATION.fullmatch(field_text(call, "name")):
            cuts.append(target.end_byte - statement.start_byte)
    cuts.sort()
    for start, end in zip(cuts, cuts[1:], strict=False):
        yield source[start:end].decode("utf-8", "replace").removesuffix(";")


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"\s*\n\s*\.", ".", text).split())


def _replacements(old: list[str], new: list[str]) -> tuple[Replacement, ...]:
    replacements = []
    for tag, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        if tag == "equal":
            continue
        arriving = new[new_start:new_end]
        for line in old[old_start:old_end]:
            alike = difflib.get_close_matches(line, arriving, 1, _LEAST_LIKENESS)
            index = arriving.index(alike[0]) if alike else 0
            replacements += [Replacement(None, each) for each in arriving[:index]]
            replacements.append(Replacement(line, alike[0] if alike else None))
            arriving = arriving[index + len(alike) :]
        replacements += [Replacement(None, each) for each in arriving]
    return tuple(replacements)
