"""One version of the project's files, and the cached results of queries on it.

A query is a function whose first argument is the `Index`, under one of the decorators below. While it runs, the index
records its dependencies: the look-up keys that it used, and the files whose text or declarations it read. An edit makes
a new index, which inherits each `cached_across_edits` result whose dependencies the edit did not touch.
"""

import threading
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar, cast

from autotest.graph.index.sources import JavaClass, SourceFile
from autotest.model.code_tree import Code
from autotest.model.layout import Layout
from autotest.model.source_facts import Method

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_ANY_EDIT = "anything"  # the dependency that every edit touches


class CachedResult(NamedTuple):
    """A query's result, with what it was worked out from."""

    value: Any
    dependencies: frozenset[str]


QueryCache = dict[tuple[Hashable, ...], CachedResult]  # by the query's name and arguments


class _RunningQuery(threading.local):
    dependencies: set[str] | None = None  # None while no query runs, or one whose dependencies are not recorded


_running = _RunningQuery()


class Index:
    """The project's files at one moment. Its results never change, so any thread may read it."""

    def __init__(self, layout: Layout, files: dict[str, SourceFile], inherited: QueryCache | None = None) -> None:
        self.layout = layout
        self.files = files
        self.results_across_edits: QueryCache = inherited or {}
        self.results_until_edit: QueryCache = {}

    def paths(self, key: str) -> tuple[str, ...]:
        """The files that are listed under one of the `keys`, sorted."""
        _depend_on(key)
        return self._paths_by_key.get(key, ())

    def classes_in(self, path: str) -> dict[str, JavaClass]:
        """The classes of a file by binary name; none for a file that the index does not hold."""
        _depend_on(_declarations_of(path))
        return self.files[path].classes if path in self.files else {}

    def classes(self, key: str) -> list[JavaClass]:
        """Every class in the files that are listed under the key, not only the class that earned a file its key."""
        return [each for path in self.paths(key) for each in self.classes_in(path).values()]

    def depend_on_text(self, file: SourceFile) -> None:
        """Makes any edit of the file drop the running query's result. Call it when a result holds line numbers."""
        _depend_on(_text_of(file.path))

    def text_of(self, file: SourceFile) -> bytes:
        self.depend_on_text(file)
        return file.source

    def body_of(self, file: SourceFile, method: Method) -> Code:
        self.depend_on_text(file)
        return file.body_of(method)

    def changed(self, changes: Mapping[str, SourceFile | None]) -> "Index":
        """A new index with these versions of the files. None deletes a file."""
        files = self.files.copy()
        paths_by_key = self._paths_by_key.copy()
        touched = {_ANY_EDIT}
        for path, new in changes.items():
            old = files.pop(path, None)
            if new:
                files[path] = new
            old_keys = _keys_of(old)
            new_keys = _keys_of(new)
            for key in old_keys - new_keys:
                paths_by_key[key] = tuple(other for other in paths_by_key[key] if other != path)
            for key in new_keys - old_keys:
                paths_by_key[key] = tuple(sorted((*paths_by_key.get(key, ()), path)))
            touched |= _dependencies_touched(path, old, new)
        results = self.results_across_edits.copy()  # another thread may be adding to it
        still_valid = {query: result for query, result in results.items() if touched.isdisjoint(result.dependencies)}
        index = Index(self.layout, files, still_valid)
        index._paths_by_key = paths_by_key
        return index

    @cached_property
    def _paths_by_key(self) -> dict[str, tuple[str, ...]]:
        table: dict[str, list[str]] = {}
        for path in sorted(self.files):
            for key in set(self.files[path].keys):
                table.setdefault(key, []).append(path)
        return {key: tuple(paths) for key, paths in table.items()}


Query = Callable[Concatenate[Index, Arguments], Result]


def cached_across_edits(query: Query[Arguments, Result]) -> Query[Arguments, Result]:
    """Keeps a result until an edit touches what it read.

    The result must name classes and methods rather than hold them, because an edit replaces those objects.
    """
    return _cached(query, lambda index: index.results_across_edits, records_dependencies=True)


def cached_until_edit(query: Query[Arguments, Result]) -> Query[Arguments, Result]:
    """Keeps a result until the next edit, so it may hold classes and methods."""
    return _cached(query, lambda index: index.results_until_edit, records_dependencies=True)


def cached_project_wide(query: Query[Arguments, Result]) -> Query[Arguments, Result]:
    """Keeps a result until the next edit, for a query that reads too much to record. Its callers depend on any edit."""
    return _cached(query, lambda index: index.results_until_edit, records_dependencies=False)


def query_name(query: Callable[..., object]) -> str:
    """The first part of the query's keys in a `QueryCache`."""
    return f"{query.__module__}.{query.__name__}"


def _cached(
    query: Query[Arguments, Result], cache_of: Callable[[Index], QueryCache], *, records_dependencies: bool
) -> Query[Arguments, Result]:
    name = query_name(query)

    @wraps(query)
    def run(index: Index, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        cache = cache_of(index)
        key = (name, *arguments, *keywords.items())
        callers_dependencies = _running.dependencies
        result = cache.get(key)
        if result is None:
            dependencies = set[str]() if records_dependencies else {_ANY_EDIT}
            _running.dependencies = dependencies if records_dependencies else None
            try:
                value = query(index, *arguments, **keywords)
            finally:
                _running.dependencies = callers_dependencies
            result = CachedResult(value, frozenset(dependencies))
            cache[key] = result
        if callers_dependencies is not None:
            callers_dependencies.update(result.dependencies)
        return cast(Result, result.value)

    return run


def _dependencies_touched(path: str, old: SourceFile | None, new: SourceFile | None) -> set[str]:
    if old and new and old.summary == new.summary and not old.differs_from_summary:
        return set()
    touched = {_text_of(path)}
    if old and new and old.summary.classes == new.summary.classes:
        touched |= _keys_of(old) ^ _keys_of(new)
        if new.found.role == "main" and not new.declares_the_same_as(old):
            touched.add(_declarations_of(path))
    else:
        touched |= _keys_of(old) | _keys_of(new)
        touched.add(_declarations_of(path))
    return touched


def _keys_of(file: SourceFile | None) -> set[str]:
    return set(file.keys) if file else set()


def _text_of(path: str) -> str:
    return f"text:{path}"


def _declarations_of(path: str) -> str:
    return f"facts:{path}"


def _depend_on(dependency: str) -> None:
    if _running.dependencies is not None:
        _running.dependencies.add(dependency)
