"""The interface through which we get the jars of our own tools."""

import contextlib
import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from autotest.system.cache_folder import cache_folder
from autotest.system.safe_files import write_file


class JarFetcher(Protocol):
    """Fetches jars through the user's build tool, so that its mirrors and credentials apply.

    Coordinates are `group:artifact:version` or `group:artifact:version:classifier`.
    """

    def jars(self, coordinates: Sequence[str]) -> list[Path]:
        """Returns exactly these jars, in this order."""

    def with_dependencies(self, coordinates: Sequence[str]) -> list[Path]:
        """Returns these jars and all that they need."""


def remembered_jars(question: str, fetch: Callable[[], list[Path]]) -> list[Path]:
    """Returns what `fetch` gave for this question before, as long as those jars are there."""
    record = cache_folder("tools") / f"{hashlib.sha256(question.encode()).hexdigest()[:24]}.json"
    with contextlib.suppress(OSError, ValueError, TypeError):
        remembered = [Path(entry) for entry in json.loads(record.read_bytes())]
        if remembered and all(jar.is_file() for jar in remembered):
            return remembered
    jars = fetch()
    write_file(record.parent, record.name, json.dumps([str(jar) for jar in jars]))
    return jars
