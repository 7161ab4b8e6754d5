"""After an edit inside methods, tells which of a controller's results still stand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from autotest.audit.cache.fingerprints import Fingerprints
from autotest.audit.cache.result_cache import ControllerEntry
from autotest.model.endpoint import Endpoint
from autotest.model.results import Generation, SearchRecord


@dataclass(frozen=True, slots=True)
class Remainder:
    """What is left of a controller's earlier search."""

    standing: ControllerEntry  # with the results of the endpoints that ran no changed method
    stale: tuple[SearchRecord, ...]  # of those that did

    def completed_by(self, searched: ControllerEntry) -> ControllerEntry:
        """Joins the results that stand with those of the new search, in the order of the source."""
        joined = Generation()
        joined.add(self.standing.generation)
        joined.add(searched.generation)
        joined.endpoints.sort(key=lambda result: (result.endpoint.file, result.endpoint.line, result.endpoint.label))
        labels = [result.endpoint.label for result in joined.endpoints]
        joined.findings.sort(key=lambda finding: labels.index(f"{finding.verb} {finding.path}"))
        return replace(searched, generation=joined, rounds=self.standing.rounds)


@dataclass(frozen=True, slots=True)
class MethodEdits:
    """The edits since the last audit that lie inside methods."""

    before: Fingerprints  # without them
    files: frozenset[str]  # also those with only new comments, whose lines have moved
    methods: frozenset[tuple[str, str]]  # by file and name

    def remainder_of(self, entry: ControllerEntry, endpoints: Sequence[Endpoint]) -> Remainder | None:
        """Takes the entry from before the edits, and today's endpoints. None if all must be searched anew."""
        old = entry.generation
        today = {replace(each, line=0): each for each in endpoints}
        records = [replace(each, endpoint=today[replace(each.endpoint, line=0)]) for each in old.records]
        if old.changed or old.dated or {each.endpoint for each in records} != set(endpoints):
            return None
        labels = {each.endpoint.label for each in records if self.methods & (each.methods | each.start_methods)}
        # What points at a line of an edited file would point at another now.
        labels |= {f"{each.verb} {each.path}" for each in old.findings if each.file in self.files}
        labels |= {each.endpoint.label for each in old.endpoints if each.reason and each.reason.file in self.files}
        standing = Generation(
            files=old.files,
            endpoints=[
                replace(each, endpoint=today[replace(each.endpoint, line=0)])
                for each in old.endpoints
                if each.endpoint.label not in labels
            ],
            findings=[each for each in old.findings if f"{each.verb} {each.path}" not in labels],
            orphans=old.orphans,
            warnings=[text for text in old.warnings if not any(f"{label} " in text for label in labels)],
            records=[each for each in records if each.endpoint.label not in labels],
        )
        stale = tuple(each for each in records if each.endpoint.label in labels)
        return Remainder(replace(entry, generation=standing), stale)
