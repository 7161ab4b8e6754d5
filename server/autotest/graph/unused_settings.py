"""Finds the entries of `autotest.toml` that match nothing, and so do nothing."""

import difflib
import re
from collections.abc import Collection, Iterator

from autotest.graph.languages import is_source_file
from autotest.graph.project import ProjectGraph
from autotest.system.project_settings import FILE_NAME, ProjectSettings

_WORD = re.compile(r"[\w$]+(?:-\w+)*")  # the name of a header has hyphens
_QUALIFIED_CLASS = re.compile(r"\b(?:[a-z]\w*\.)+[A-Z]\w*")


def unused_settings(graph: ProjectGraph, settings: ProjectSettings) -> Iterator[str]:
    """Yields a warning for each. A name counts wherever the main sources have it, since it may be a library's."""
    for pattern in settings.exclude:
        alone = ProjectSettings(exclude=(pattern,))
        if not any(alone.excludes(endpoint.verb, endpoint.path) for endpoint in graph.endpoints):
            yield _warning("exclude", pattern, "endpoint", [endpoint.label for endpoint in graph.endpoints])
    if not (settings.mock or settings.real or settings.examples):
        return

    files = graph.index.files
    sources = [graph.source_of(file) or "" for file in files if is_source_file(file)]
    words = {word for source in sources for word in _WORD.findall(source)}
    classes = {name for file in files.values() for name in file.summary.class_names}
    classes.update(name for source in sources for name in _QUALIFIED_CLASS.findall(source))
    classes.update(word for word in words if word[0].isupper())
    for key, patterns in (("mock", settings.mock), ("real", settings.real)):
        for pattern in patterns:
            if not any(map(ProjectSettings(mock=(pattern,)).mocks, classes)):
                yield _warning(key, pattern, "class", classes)
    for name in settings.examples:
        for part in name.split("."):
            if part not in words:
                yield _warning(
                    "[examples]", name, "parameter or property", [name.replace(part, word) for word in words]
                )
                break


def _warning(key: str, entry: str, what: str, known: Collection[str]) -> str:
    nearest = difflib.get_close_matches(entry, sorted(known), n=1)
    remedy = f"Did you mean {nearest[0]!r}?" if nearest else "Correct or remove it."
    return f"{FILE_NAME} has {entry!r} under {key}, which matches no {what}. {remedy}"
