"""Finds the lines whose change made tests fail."""

from functools import cached_property

from autotest.model.endpoint import Endpoint
from autotest.workspace.editor.history import ChangedLines
from autotest.workspace.editor.snapshot import ProjectSnapshot

_MAX_CHANGES = 20  # after more, such as a switch of branches, none stands out


class RecentChanges:
    """What has changed since a module's tests were last measured."""

    def __init__(self, snapshot: ProjectSnapshot, module: str) -> None:
        self._snapshot = snapshot
        self._module = module

    def behind(self, endpoint: Endpoint) -> tuple[ChangedLines, ...]:
        if len(self._changes) == 1:  # there is nothing to choose, so the graph need not be asked
            return tuple(self._changes)
        return tuple(change for change, endpoints in self._affected if endpoint in endpoints)

    @cached_property
    def _changes(self) -> list[ChangedLines]:
        snapshot = self._snapshot
        measurement = snapshot.history.measurements.get(self._module)
        if measurement is None:
            return []
        sources = {
            file: each.fingerprint for file, each in measurement.files.items() if file in snapshot.graph.index.files
        }
        changes = []
        for file, earlier in (sources | measurement.resources).items():
            if (current := snapshot.fingerprint(file)) != earlier:
                ranges = snapshot.line_map(file, earlier).changes
                changes += [ChangedLines(file, current, min(lines), max(lines)) for lines in ranges]
        return changes if len(changes) <= _MAX_CHANGES else []

    @cached_property
    def _affected(self) -> list[tuple[ChangedLines, tuple[Endpoint, ...]]]:
        affected = self._snapshot.graph.endpoints_affected
        return [(each, affected({each.file: range(each.first_line, each.last_line + 1)})) for each in self._changes]
