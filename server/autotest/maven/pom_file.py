"""Opens a pom, or says in one way why it cannot be read."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from autotest.errors import AutotestError
from autotest.maven.xml_files import BadXml, Element, name_of, stream

T = TypeVar("T")


def read_projects(path: Path, max_bytes: int, read: Callable[[Element], T]) -> list[T]:
    """Every project in a file: one in a pom, one for each module in an effective pom."""
    try:
        if path.stat().st_size > max_bytes:
            raise BadXml(f"it is larger than {max_bytes // 1_000_000} MB")
        if not path.is_file():
            raise BadXml("it is not a file")
        projects = [read(project) for project in stream(path, "project") if _is_top(project)]
        if not projects:
            raise BadXml("it has no <project> element")
    except (BadXml, OSError) as error:
        raise AutotestError("bad-pom", f"Cannot read {path}: {error}.", "Correct that file, then run again.") from error
    return projects


def _is_top(project: Element) -> bool:
    parent = project.getparent()
    return parent is None or (name_of(parent) == "projects" and parent.getparent() is None)
