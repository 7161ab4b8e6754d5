"""Keeps a merged file's imports in step with its members, leaving the user's order and wildcards as they are."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os.path import commonprefix

from autotest.kotlin.names import import_order
from autotest.render.merge.class_outline import read_outline
from autotest.render.merge.member_tokens import UsedNames
from autotest.render.merge.members import ClassOutline, Import, Member, remove_pieces
from autotest.render.source_style import COMMENT_OR_LITERAL


def used_imports(imports: Sequence[Import], pieces: Iterable[Member]) -> tuple[Import, ...]:
    """The imports that these pieces of a class need."""
    uses = _names_used_by(pieces)
    unused = [each for each in imports if not _is_used(each, uses)]
    return tuple(remove_pieces(imports, unused))


def merged_imports(
    old: ClassOutline, staying: Iterable[Member], arriving: Sequence[Member], offered: Sequence[Import], newline: str
) -> tuple[Import, ...]:
    """Drops the imports that only removed code used, and adds those of `offered` that the arriving code needs."""
    used_before = _names_used_by(old.pieces)
    used_by_staying = _names_used_by(staying)
    used_by_arriving = _names_used_by(arriving)
    needed = [each for each in offered if _is_used(each, used_by_arriving)] if arriving else []

    obsolete = []
    for each in old.imports:
        if _is_used(each, used_by_staying):
            continue
        is_in_the_way = any(_clash(each, other) for other in needed)
        has_lost_its_users = _is_used(each, used_before) and not _is_used(each, used_by_arriving)
        if is_in_the_way or has_lost_its_users:
            obsolete.append(each)

    imports = remove_pieces(old.imports, obsolete)
    for each in needed:
        if not any(_provides(present, each) for present in imports):
            _insert(imports, each, newline)
    return tuple(imports)


def with_import(imports: Sequence[Import], wanted: Import, newline: str) -> tuple[Import, ...]:
    extended = list(imports)
    if not any(_provides(present, wanted) for present in imports):
        _insert(extended, wanted, newline)
    return tuple(extended)


def clashing_types(old: ClassOutline, staying: Iterable[Member], offered: Sequence[Import]) -> list[Import]:
    """The offered imports whose simple name means another type to code that stays."""
    uses = _names_used_by(staying)
    still_needed = [each for each in old.imports if _is_used(each, uses)]
    return [each for each in offered if any(_clash(each, other) for other in still_needed)]


def with_qualified_names(outline: ClassOutline, imports: Sequence[Import]) -> ClassOutline:
    """The same class, naming these types in full instead of importing them."""
    full_names = {each.simple_name: each.name for each in imports}
    names = "|".join(map(re.escape, full_names))
    # Comments and literals match too, so that a name inside one is left alone.
    pattern = re.compile(rf"{COMMENT_OR_LITERAL.pattern}|(?<![\w$.])(?:{names})(?![\w$])", re.DOTALL)
    text = replace(outline, imports=tuple(remove_pieces(outline.imports, imports))).text
    return read_outline(pattern.sub(lambda match: full_names.get(match[0], match[0]), text))


def _names_used_by(pieces: Iterable[Member]) -> UsedNames:
    all_uses = [piece.uses for piece in pieces]
    return UsedNames(
        calls=frozenset(name for uses in all_uses for name in uses.calls),
        names=frozenset(name for uses in all_uses for name in uses.names),
        variables=frozenset(name for uses in all_uses for name in uses.variables),
        qualified=frozenset(name for uses in all_uses for name in uses.qualified),
    )


def _is_used(imported: Import, uses: UsedNames) -> bool:
    name = imported.simple_name
    if name == "*":
        return True
    if imported.is_static:
        return name in uses.calls or (name in uses.names and name not in uses.variables)
    return name in uses.names or name in uses.qualified


def _provides(present: Import, wanted: Import) -> bool:
    is_alike = (present.is_static, present.alias) == (wanted.is_static, wanted.alias)
    return is_alike and present.name in (wanted.name, f"{wanted.owner}.*")


def _clash(one: Import, other: Import) -> bool:
    # Static methods of one name overload each other; types and constants do not.
    return one.simple_name == other.simple_name and one.name != other.name and one.simple_name[:1].isupper()


def _insert(imports: list[Import], new: Import, newline: str) -> None:
    """Puts it among the imports with the longest common prefix, which suits any of the usual ways to group them."""
    prefix_lengths = {
        index: len(commonprefix([each.name.split("."), new.name.split(".")]))
        for index, each in enumerate(imports)
        if each.is_static == new.is_static
    }
    if not prefix_lengths:
        imports.insert(0 if new.is_static else len(imports), replace(new, gap=newline * 2))
        return

    longest = max(prefix_lengths.values())
    closest = [index for index, length in prefix_lengths.items() if length == longest]
    sorted_before = [index for index in closest if _sort_key(imports[index]) < _sort_key(new)]
    if sorted_before:
        imports.insert(sorted_before[-1] + 1, replace(new, gap=newline))
    else:
        # It opens the group, so it takes over the blank line above.
        index = closest[0]
        first = imports[index]
        imports[index : index + 1] = [replace(new, gap=first.gap), replace(first, gap=newline)]


def _sort_key(imported: Import) -> tuple[int, str]:
    return import_order(imported.name, has_alias=bool(imported.alias)) if imported.is_kotlin else (0, imported.name)
