"""Keeps what the application draws at start-up out of flow tests. Replays share one start, so they cannot show it."""

from collections.abc import Callable
from pathlib import Path

from autotest.search.assertions.literals import LiteralWriter
from autotest.search.example_ids import ANY_UUID
from autotest.search.flows.database import SEEDED
from autotest.search.flows.runner import Flows


class FlowLiterals(LiteralWriter):
    """A test spells out no UUID of a seed row."""

    def __init__(self, flows: Flows, holds_secret: Callable[[str], bool], project_root: Path) -> None:
        super().__init__(flows.context, holds_secret, project_root)
        flows.chains.database.restore(SEEDED)
        cells = (cell for rows in flows.chains.database.rows().values() for row in rows for cell in row.values())
        self._seeded = {cell for cell in cells if cell and ANY_UUID.fullmatch(cell)}

    def is_stable(self, text: str) -> bool:
        return super().is_stable(text) and self._seeded.isdisjoint(ANY_UUID.findall(text))
