"""One version of the project, and the answers worked out on it.

An answer records the keys it read: `text:FILE`, `facts:FILE`, or a look-up such as `name:Order`. A change makes a new
index, which inherits every lasting answer that read none of the changed keys.
"""

import threading
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from autotest.graph.index.sources import JavaClass, SourceFile
from autotest.model.code_tree import Code
from autotest.model.layout import Layout
from autotest.model.source_facts import Method

Answers = dict[tuple[Hashable, ...], tuple[Any, frozenset[str]]]
Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
_ANYTHING = "anything"  # the key that every change touches


class _Reads(threading.local):
    keys: set[str] | None = None


_reads = _Reads()


class Index:
    """Never changes what it answers, so any thread may read it."""

    def __init__(self, layout: Layout, files: dict[str, SourceFile], answers: Answers | None = None) -> None:
        self.layout = layout
        self.files = files
        self.lasting_answers: Answers = answers or {}
        self.passing_answers: Answers = {}

    def paths(self, key: str) -> tuple[str, ...]:
        """The files that are filed under the key, sorted."""
        _note(key)
        return self._table.get(key, ())

    def classes_in(self, path: str) -> dict[str, JavaClass]:
        _note(f"facts:{path}")
        return self.files[path].classes if path in self.files else {}

    def classes(self, key: str) -> list[JavaClass]:
        return [each for path in self.paths(key) for each in self.classes_in(path).values()]

    def text_of(self, file: SourceFile) -> bytes:
        """Also declares that an answer holds positions in the file."""
        _note(f"text:{file.path}")
        return file.source

    def body_of(self, file: SourceFile, method: Method) -> Code:
        self.text_of(file)
        return file.body_of(method)

    def changed(self, changes: Mapping[str, SourceFile | None]) -> "Index":
        files, table = self.files.copy(), self._table.copy()
        stale = {_ANYTHING}
        for path, new in changes.items():
            old = files.pop(path, None)
            if new:
                files[path] = new
            before, after = set(old.keys if old else ()), set(new.keys if new else ())
            for key in before - after:
                table[key] = tuple(other for other in table[key] if other != path)
            for key in after - before:
                table[key] = tuple(sorted((*table.get(key, ()), path)))
            if old and new and old.summary == new.summary and not old.is_misread:
                continue
            stale |= {f"text:{path}", *(before ^ after)}
            if not (old and new and old.summary.classes == new.summary.classes):
                stale |= {f"facts:{path}", *before, *after}
            elif new.found.role == "main" and not new.declares_the_same_as(old):
                stale.add(f"facts:{path}")
        kept = {key: each for key, each in self.lasting_answers.copy().items() if stale.isdisjoint(each[1])}
        index = Index(self.layout, files, kept)
        index._table = table
        return index

    @cached_property
    def _table(self) -> dict[str, tuple[str, ...]]:
        table: dict[str, list[str]] = {}
        for path in sorted(self.files):
            for key in set(self.files[path].keys):
                table.setdefault(key, []).append(path)
        return {key: tuple(paths) for key, paths in table.items()}


Question = Callable[Concatenate[Index, Arguments], Answer]


def lasting(question: Question[Arguments, Answer]) -> Question[Arguments, Answer]:
    """Keeps the answer across edits. It must name classes and methods, not hold them: edits replace those objects."""
    return _remembering(question, lambda index: index.lasting_answers)


def passing(question: Question[Arguments, Answer]) -> Question[Arguments, Answer]:
    """Keeps the answer until the next edit."""
    return _remembering(question, lambda index: index.passing_answers)


def overall(question: Question[Arguments, Answer]) -> Question[Arguments, Answer]:
    """Keeps an answer about the whole project until the next edit, and spares listing all that it read."""
    return _remembering(question, lambda index: index.passing_answers, is_tracked=False)


def name_of(question: Callable[..., object]) -> str:
    """What its answers are filed under."""
    return f"{question.__module__}.{question.__name__}"


def _remembering(
    question: Question[Arguments, Answer], answers_of: Callable[[Index], Answers], is_tracked: bool = True
) -> Question[Arguments, Answer]:
    name = name_of(question)

    @wraps(question)
    def ask(index: Index, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Answer:
        answers, key, outer = answers_of(index), (name, *arguments, *keywords.items()), _reads.keys
        known = answers.get(key)
        if known is None:
            keys = set[str]() if is_tracked else {_ANYTHING}
            _reads.keys = keys if is_tracked else None
            try:
                known = answers[key] = question(index, *arguments, **keywords), frozenset(keys)
            finally:
                _reads.keys = outer
        if outer is not None:
            outer.update(known[1])
        return cast(Answer, known[0])

    return ask


def _note(key: str) -> None:
    if _reads.keys is not None:
        _reads.keys.add(key)
