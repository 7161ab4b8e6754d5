"""The lines that differ between the base and the working tree, and the endpoints that each run of them can affect."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.audit.cache.fingerprints import is_input
from autotest.diff.model import ChangedLines
from autotest.diff.routes import Route
from autotest.graph.languages import is_source_file
from autotest.graph.project import ProjectGraph
from autotest.java.syntax import parse
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Layout, is_inside

_MOST_COMPARED_LINES = 20_000  # matching takes quadratic time, so a longer file counts as changed throughout
_COMMENT = re.compile(r"\s*(//.*|/\*((?!\*/).)*(\*/)?|\*( .*|/)?|)\s*")
_IMPORT = re.compile(r"\s*(?:import|package)\b.*?(\w+|\*);\s*")
_CACHING = re.compile(r"@(Enable)?Cach")
_FEW_ENDPOINTS = 8
_LONGEST_STATEMENT = 10  # lines


@dataclass(frozen=True, slots=True)
class Side:
    """One revision's sources."""

    graph: ProjectGraph
    endpoints: Mapping[Route, Endpoint]

    def routes(self, endpoints: Collection[Endpoint]) -> set[Route]:
        return {route for route, endpoint in self.endpoints.items() if endpoint in endpoints}


@dataclass(frozen=True, slots=True)
class Edit:
    """A run of changed lines."""

    shown: ChangedLines
    numbers: tuple[int, ...]  # in the working tree: the added lines, or else the one after the removed ones
    affected: frozenset[Route]
    aimed: frozenset[Route]  # those that are worth a search of the working tree

    @property
    def file(self) -> str:
        return self.shown.file


def changed_files(layout: Layout, names: Iterable[str], base_root: Path) -> list[str]:
    """Those of the files that differ and that the application is made of. `names` are those of both revisions."""
    test_folders = [folder for module in layout.modules for folder in module.test_folders]
    return [
        name
        for name in sorted(names)
        if is_input(layout, name) and not is_inside(name, *test_folders) and "/src/test/" not in f"/{name}"
        if _lines_of(base_root / name) != _lines_of(layout.root / name)
    ]


def read_edits(base: Side, head: Side, files: Iterable[str]) -> list[Edit]:
    return [edit for file in files for edit in _edits_in(base, head, file)]


def _edits_in(base: Side, head: Side, file: str) -> Iterator[Edit]:
    old, new = (_lines_of(side.graph.root / file) for side in (base, head))
    if file.endswith(".java") and (tokens := _tokens_of(old)) and tokens == _tokens_of(new):
        return
    if max(len(old), len(new)) > _MOST_COMPARED_LINES:
        runs = [(range(1, len(old) + 1), range(1, len(new) + 1))]
    else:
        codes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        runs = [(range(a + 1, b + 1), range(c + 1, d + 1)) for tag, a, b, c, d in codes if tag != "equal"]
    shown = [ChangedLines(file, added.start, _texts(old, gone), _texts(new, added)) for gone, added in runs]
    swapped = _imported(line for each in shown for line in each.removed)
    swapped &= _imported(line for each in shown for line in each.added)
    telling = [each for each in shown if not is_source_file(file) or _has_code(each, swapped)] or shown
    for (gone, added), lines in zip(runs, shown, strict=True):
        if lines in telling:
            numbers = tuple(added or ((added.start,) if new else ()))
            yield Edit(lines, numbers, *_reach(((base, gone), (head, added)), lines))


def _reach(sides: Sequence[tuple[Side, range]], lines: ChangedLines) -> tuple[frozenset[Route], frozenset[Route]]:
    """Returns the routes that the lines can affect, and those to aim at."""
    file = lines.file
    affected: set[Route] = set()
    calling: set[Route] = set()
    everything = {route for side, _ in sides for route in side.endpoints}
    for (side, numbers), texts in zip(sides, (lines.removed, lines.added), strict=True):
        with_code = [number for number, text in zip(numbers, texts, strict=True) if not _COMMENT.fullmatch(text)]
        if numbers:
            affected |= side.routes(side.graph.endpoints_affected({file: with_code or numbers}))
        for number in with_code if is_source_file(file) else ():
            calling |= side.routes(side.graph.endpoints_reaching(file, number))
    affected |= calling
    module = sides[1][0].graph.layout.module_of(file)
    if not affected and not is_source_file(file) and not (module and is_inside(file, *module.resource_folders)):
        affected = everything  # such as a dump of the schema, or a parent's build file
    modules = {route.module for route in affected}
    in_modules = {route for route in everything if route.module in modules}
    is_shared = affected == in_modules and len(affected) > _FEW_ENDPOINTS
    aimed = calling or (set() if is_shared else affected)
    if any(map(_CACHING.search, (*lines.removed, *lines.added))):
        affected = in_modules  # a stale answer shows only after another endpoint's write
    return frozenset(affected), frozenset(aimed)


def _tokens_of(lines: Sequence[bytes]) -> list[bytes]:
    """What the compiler reads of Java, which is no comment and no layout. Empty for a file with errors."""
    root = parse(b"\n".join(lines)).root_node
    tokens = []
    pending = [] if root.has_error else [root]
    while pending:
        node = pending.pop()
        if node.children and node.type != "string_literal":
            pending += node.children
        elif not node.is_extra:
            tokens.append(node.text or b"")
    return tokens


def _has_code(lines: ChangedLines, swapped: Collection[str]) -> bool:
    """An import counts only where the same name now stands for another class."""
    for text in (*lines.removed, *lines.added):
        imported = _IMPORT.fullmatch(text)
        if imported[1] in swapped if imported else not _COMMENT.fullmatch(text):
            return True
    return False


def _imported(lines: Iterable[str]) -> set[str]:
    return {match[1] for line in lines if (match := _IMPORT.fullmatch(line))}


def _texts(lines: Sequence[bytes], numbers: range) -> tuple[str, ...]:
    return tuple(lines[number - 1].decode(errors="replace") for number in numbers)


def _lines_of(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines() if path.is_file() else []


def running_lines(edit: Edit, runnable: Collection[tuple[str, int]]) -> Iterator[tuple[int, str, tuple[str, int]]]:
    """Each changed line's number and text, and the line that runs for it.

    A text that continues a statement, such as a query, has no code of its own. It runs with a line before it.
    """
    for number, text in zip(edit.numbers, edit.shown.added or ("removed",), strict=False):
        reach = _LONGEST_STATEMENT if text.lstrip(" \t+").startswith('"') else 1
        above = ((edit.file, each) for each in range(number, number - reach, -1))
        yield number, text, next((line for line in above if line in runnable), (edit.file, number))
