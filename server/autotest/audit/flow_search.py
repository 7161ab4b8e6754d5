"""The first step at `--depth=application`: each module's flows, from the cache or from a JVM, into the drafts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from autotest.audit.cache.fingerprints import Fingerprints
from autotest.audit.cache.result_cache import ControllerEntry, digest
from autotest.audit.generating import AuditSearch
from autotest.audit.search_threads import SearchThreads, result_of
from autotest.engine.session import GenerationOptions, ModuleSession
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.events import Noted
from autotest.model.results import Generation, Reason
from autotest.report.model import Notice
from autotest.workspace.drafts import listed_tests
from autotest.workspace.flows.joining import not_started
from autotest.workspace.warm_module import ModuleInputs, Precompiled

_SHARE_OF_BUDGET = 0.5  # the mocks get the rest


@dataclass(frozen=True, slots=True)
class _ModuleFlows:
    endpoints: tuple[Endpoint, ...]  # those that were asked for
    entry: ControllerEntry


@dataclass(slots=True)
class FlowSearch:
    """Searches one module after the other. It shares the drafts, the cache and the budget with the mocked search."""

    generator: AuditSearch
    refusals: dict[str, Reason] = field(default_factory=dict)  # by module, why its application does not start
    _found: dict[str, _ModuleFlows] = field(default_factory=dict)

    @property
    def notices(self) -> list[Notice]:
        return [not_started(module, reason) for module, reason in self.refusals.items()]

    @property
    def results(self) -> Generation:
        """What the search found in all the modules."""
        results = Generation()
        for found in self._found.values():
            results.add(found.entry.generation)
        return results

    def run(self, endpoints: Sequence[Endpoint]) -> None:
        """Puts the flows into the drafts. Each module's JVM and servers end before the next start."""
        for module in self.generator.plan.modules:
            wanted = tuple(endpoint for endpoint in endpoints if endpoint.module == module)
            if not wanted or module in self.refusals:
                continue
            found = self._cached(wanted) or self._search(wanted)
            if isinstance(found, Reason):
                self.refusals[module] = found
                self.generator.listener(Noted(not_started(module, found).message, is_warning=True))
                continue
            self._found[module] = _ModuleFlows(wanted, found)
            self.generator.drafts.moves |= found.generation.moved
            for file, text in found.generation.files.items():
                self.generator.drafts.put(file, text)

    def settle(self, fingerprints: Fingerprints) -> None:
        """Remembers the flows for the project as it now is. If one was taken out, what they cover is unknown."""
        drafts = self.generator.drafts
        for found in self._found.values():
            generation = found.entry.generation
            files = {file: drafts.files[file] for file in generation.files if file in drafts.files}
            if all(listed_tests(files.get(file)) == listed_tests(text) for file, text in generation.files.items()):
                reads = {file: digest(drafts.on_disk(file)) for file in sorted({*found.entry.reads, *files})}
                entry = ControllerEntry(reads, replace(generation, files=files))
                self.generator.cache.store(*_cache_key(found.endpoints, fingerprints), entry)

    def _cached(self, endpoints: Sequence[Endpoint]) -> ControllerEntry | None:
        generator = self.generator
        entry = generator.cache.load(ControllerEntry, *_cache_key(endpoints, generator.fingerprints))
        if entry is None:
            return None
        try:
            is_current = all(digest(generator.drafts.read(file)) == read for file, read in entry.reads.items())
        except AutotestError:  # the search says what is wrong with the file
            return None
        return entry if is_current else None

    def _search(self, endpoints: Sequence[Endpoint]) -> ControllerEntry | Reason:
        generator = self.generator
        module = endpoints[0].module
        seconds = None
        if generator.options.budget_seconds is not None:
            seconds = _SHARE_OF_BUDGET * generator.budget * len(endpoints) / len(generator.plan.endpoints)
        options = GenerationOptions(seed=generator.options.seed, budget_seconds=seconds, repairs=True)
        inputs = ModuleInputs(module, Precompiled(generator.modules[module], generator.tool_jars), options)
        started = time.monotonic()
        with SearchThreads(1, lambda _: inputs, generator.listener, generator.stop) as threads:
            found = result_of(threads.submit(module, partial(self._generate, endpoints)))
        generator.seconds_spent += min(time.monotonic() - started, seconds or 0)  # the start comes on top
        return found

    def _generate(self, endpoints: Sequence[Endpoint], session: ModuleSession) -> ControllerEntry | Reason:
        generator = self.generator
        texts: dict[str, str | None] = {}

        def read_file(file: str) -> str | None:
            return texts.setdefault(file, generator.drafts.read(file))

        try:
            found = session.generate_flows(
                generator.plan.graph, endpoints, read_file, stop=generator.stop, update=generator.options.update
            )
        except Exception as error:  # mocks may still work
            return generator.reason_for(error)
        if isinstance(found, Reason):
            return found
        entry = ControllerEntry({file: digest(text) for file, text in texts.items()}, found)
        if entry.is_lasting:
            generator.cache.store(*_cache_key(endpoints, generator.fingerprints), entry)
        return entry


def _cache_key(endpoints: Sequence[Endpoint], fingerprints: Fingerprints) -> tuple[str, str]:
    module = endpoints[0].module
    name = digest(module, [(endpoint.controller, endpoint.label) for endpoint in endpoints])
    return f"flows {name}", fingerprints.of_flows(module)
