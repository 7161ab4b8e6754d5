"""Keeps a merged file's imports in step with its members, leaving the user's order and wildcards as they are."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import TypeVar

from autotest.render.merge.class_outline import Import, Member, Outline, read_outline
from autotest.render.merge.member_tokens import Uses
from autotest.render.source_style import COMMENT_OR_LITERAL

Piece = TypeVar("Piece", Import, Member)


def without_unused(imports: Sequence[Import], pieces: Iterable[Member]) -> tuple[Import, ...]:
    uses = _uses(pieces)
    return tuple(without(imports, [each for each in imports if not _is_used(each, uses)]))


def merged_imports(
    old: Outline, staying: Iterable[Member], arriving: Sequence[Member], offered: Sequence[Import], newline: str
) -> tuple[Import, ...]:
    """Drops the imports that only removed code used, and adds those that the new code needs."""
    before, kept, new = _uses(old.pieces), _uses(staying), _uses(arriving)
    needed = [each for each in offered if arriving and _is_used(each, new)]
    spent = [
        each
        for each in old.imports
        if not _is_used(each, kept)
        and (any(_clash(each, other) for other in needed) or (_is_used(each, before) and not _is_used(each, new)))
    ]
    imports = without(old.imports, spent)
    for each in needed:
        if not any(_provides(present, each) for present in imports):
            _insert(imports, each, newline)
    return tuple(imports)


def clashing_types(old: Outline, staying: Iterable[Member], offered: Sequence[Import]) -> list[Import]:
    """Offered imports whose simple name means another type to code that stays."""
    kept = _uses(staying)
    return [each for each in offered if any(_clash(each, other) and _is_used(other, kept) for other in old.imports)]


def spell_out(outline: Outline, imports: Sequence[Import]) -> Outline:
    """The same class, naming these types in full instead of importing them."""
    full_names = {each.simple_name: each.name for each in imports}
    names = "|".join(map(re.escape, full_names))
    pattern = re.compile(rf"{COMMENT_OR_LITERAL.pattern}|(?<![\w$.])(?:{names})(?![\w$])", re.DOTALL)
    text = replace(outline, imports=tuple(without(outline.imports, imports))).text
    return read_outline(pattern.sub(lambda match: full_names.get(match[0], match[0]), text))


def without(pieces: Sequence[Piece], unwanted: Sequence[Piece]) -> list[Piece]:
    """A blank line before a dropped piece goes to the next one, so that groups stay apart."""
    dropped = set(map(id, unwanted))
    remaining: list[Piece] = []
    inherited = ""
    for piece in pieces:
        gap = max(piece.gap, inherited, key=lambda each: each.count("\n"))
        if id(piece) in dropped:
            inherited = gap
        else:
            remaining.append(piece if gap == piece.gap else replace(piece, gap=gap))
            inherited = ""
    return remaining


def _uses(pieces: Iterable[Member]) -> Uses:
    each = [piece.uses for piece in pieces]
    return Uses(
        frozenset(name for uses in each for name in uses.calls),
        frozenset(name for uses in each for name in uses.names),
        frozenset(name for uses in each for name in uses.variables),
    )


def _is_used(imported: Import, uses: Uses) -> bool:
    name = imported.simple_name
    if name == "*":
        return True
    if imported.is_static:
        return name in uses.calls or (name in uses.names and name not in uses.variables)
    return name in uses.names


def _provides(present: Import, wanted: Import) -> bool:
    return present.is_static == wanted.is_static and present.name in (wanted.name, f"{wanted.owner}.*")


def _clash(one: Import, other: Import) -> bool:
    # Static methods of one name overload each other; types and constants do not.
    return one.simple_name == other.simple_name and one.name != other.name and one.simple_name[:1].isupper()


def _insert(imports: list[Import], new: Import, newline: str) -> None:
    """Next to its closest relatives, which is right for any of the usual ways to group imports."""
    alike = [index for index, each in enumerate(imports) if each.is_static == new.is_static]
    if not alike:
        imports.insert(0 if new.is_static else len(imports), replace(new, gap=newline * 2))
        return

    def kinship(index: int) -> int:
        return len(commonprefix([imports[index].name.split("."), new.name.split(".")]))

    closest = max(map(kinship, alike))
    relatives = [index for index in alike if kinship(index) == closest]
    if earlier := [index for index in relatives if imports[index].name < new.name]:
        imports.insert(earlier[-1] + 1, replace(new, gap=newline))
    else:
        first = imports[relatives[0]]
        imports[relatives[0] : relatives[0] + 1] = [replace(new, gap=first.gap), replace(first, gap=newline)]
