"""The interface through which we get the jars of our own tools."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol


class JarFetcher(Protocol):
    """Fetches jars through the user's build tool, so that its mirrors and credentials apply.

    Coordinates are `group:artifact:version` or `group:artifact:version:classifier`.
    """

    def jars(self, coordinates: Sequence[str]) -> list[Path]:
        """Returns exactly these jars, in this order."""

    def with_dependencies(self, coordinates: Sequence[str]) -> list[Path]:
        """Returns these jars and all that they need."""
