"""The code graph of a project: the one door for every other room."""

import copy
import time
from collections.abc import Collection, Mapping
from pathlib import Path

from autotest.graph.calls import impact, reach
from autotest.graph.calls.reach import CallNode, ReachedMethod
from autotest.graph.endpoints import sites
from autotest.graph.endpoints.own_tests import OwnTests, TestRequest
from autotest.graph.endpoints.registry import all_endpoints, all_problems, endpoint_files, registered_in
from autotest.graph.endpoints.sites import ControllerSite, HandlerSite
from autotest.graph.index import cache
from autotest.graph.index.outlining import summarize_all
from autotest.graph.index.sources import Found, SourceFile, digest_of, find_sources, role_of, summarize
from autotest.graph.index.store import Index
from autotest.graph.types.names import file_declaring
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Layout, Problem


class ProjectGraph:
    """Files are named relative to the root, with forward slashes, and lines count from 1.

    One thread updates a graph; any other works on a `snapshot()`.
    """

    def __init__(self, layout: Layout, stored: cache.Stored | None = None) -> None:
        self._found_at_ns = time.time_ns()
        found = find_sources(layout)
        restored = cache.restore(layout, found, stored) if stored else None
        self.index = restored or Index(layout, {})
        self._tests = OwnTests(layout)
        self.is_as_stored = not self._catch_up(found) and restored is not None

    @property
    def layout(self) -> Layout:
        return self.index.layout

    @property
    def root(self) -> Path:
        return self.layout.root

    @property
    def endpoints(self) -> tuple[Endpoint, ...]:
        """Sorted by module, path and verb."""
        return all_endpoints(self.index)

    @property
    def problems(self) -> tuple[Problem, ...]:
        return all_problems(self.index)

    def update(self, file: str, content: bytes | None) -> None:
        """Takes a file's new content, or None for a deleted one. Files that the graph does not read are ignored."""
        place = role_of(self.layout, file)
        if place is None:
            return
        module, role = place
        found = Found(module, role, "", "")
        old = self.index.files.get(file)
        if role == "test":
            self._tests = self._tests.changed(file, found, content)
            self.index = self.index.changed({file: None})  # drops the answers about its earlier version
        elif content is None:
            self.index = self.index.changed({file: None}) if old else self.index
        elif old is None or old.is_misread or old.summary.digest != digest_of(content):
            summary = summarize(file, content, role, module.encoding)
            self.index = self.index.changed({file: SourceFile(file, found, summary, content)})
        else:
            old.keep(content)

    def refresh(self) -> None:
        """Takes the disk's word for every file, as after a switch of branches. A changed pom needs a new graph."""
        self._found_at_ns = time.time_ns()
        self.index = self.index.changed(dict.fromkeys(self._tests.files()))
        self._tests = OwnTests(self.layout)
        self._catch_up(find_sources(self.layout))

    def snapshot(self) -> "ProjectGraph":
        """A graph that later updates of this one do not touch. It costs nothing."""
        return copy.copy(self)

    def stored(self) -> cache.Stored:
        return cache.store(self.index, self._found_at_ns)

    def file_of(self, binary_class_name: str, module: str | None = None) -> str | None:
        """Also for anonymous classes and lambdas. `module` decides between namesakes."""
        seen_from = self.layout.module(module) if module else None
        name = binary_class_name.replace("/", ".")
        while not (file := file_declaring(self.index, name, seen_from)) and "$" in name:
            name = name.rpartition("$")[0]
        return file

    def source_of(self, file: str) -> str | None:
        """The text of a main source or settings file as the graph has it, whatever its encoding on disk."""
        known = self.index.files.get(file)
        return known.source.decode("utf-8", "replace") if known else None

    def endpoints_in(self, file: str) -> tuple[Endpoint, ...]:
        """Those whose `file` this is."""
        return tuple(endpoint for endpoint in self.endpoints if endpoint.file == file)

    def endpoints_at(self, file: str, line: int) -> tuple[Endpoint, ...]:
        """Those whose handler or route includes the line. One method may serve several verbs and paths."""
        names = {reach.method_at(self.index, each).name for each in reach.methods_around(self.index, file, line)}
        return tuple(
            endpoint
            for endpoint in self.endpoints
            if (endpoint.file, endpoint.line) == (file, line)
            or (endpoint.method in names and sites.handler_includes(self.index, endpoint, file, line))
        )

    def site_of(self, endpoint: Endpoint) -> HandlerSite:
        return sites.site_of(self.index, endpoint)

    def controllers_in(self, file: str) -> dict[str, ControllerSite]:
        """By binary name, with their inherited endpoints too."""
        endpoints = registered_in(self.index, file).endpoints if file in endpoint_files(self.index) else ()
        return {
            name: ControllerSite(owner.declaration.span, owner.declaration.name_span, own)
            for name, owner in (self.index.classes_in(file) if endpoints else {}).items()
            if (own := tuple(endpoint for endpoint in endpoints if endpoint.controller == name))
        }

    def reachable_methods(self, endpoint: Endpoint) -> tuple[ReachedMethod, ...]:
        return reach.reachable_methods(self.index, endpoint)

    def call_tree(self, endpoint: Endpoint) -> CallNode:
        trees = reach.call_trees(self.index, reach.entry_points(self.index, endpoint)[:1])
        return trees[0] if trees else CallNode(endpoint.method, endpoint.file, endpoint.line)

    def endpoints_reaching(self, file: str, line: int) -> tuple[Endpoint, ...]:
        """The first call reads every method that any endpoint reaches; after an edit, only those that it touched."""
        found = [reach.endpoints_calling(self.index, each) for each in reach.methods_around(self.index, file, line)]
        return (
            tuple(endpoint for endpoint in self.endpoints if any(endpoint in each for each in found)) if found else ()
        )

    def endpoints_affected(self, changes: Mapping[str, Collection[int] | None]) -> tuple[Endpoint, ...]:
        """`changes` gives each changed file's lines as they are now, or None for the whole file."""
        return impact.endpoints_affected(self.index, changes)

    def files_behind(self, endpoint: Endpoint) -> tuple[str, ...]:
        """The main sources and settings files that can change what the endpoint's controller does."""
        return impact.files_behind(self.index, endpoint)

    def requests_in_tests(self) -> Mapping[Endpoint, tuple[TestRequest, ...]]:
        """Where the project's own tests request each endpoint. Generated tests do not count."""
        return self._tests.by_endpoint(self.index)

    def _catch_up(self, found: dict[str, Found]) -> bool:
        """Whether anything had to be read."""
        known = self.index.files
        gone = known.keys() - found.keys()
        stale = [path for path, place in found.items() if path not in known or known[path].found.stamp != place.stamp]
        if not stale and not gone:
            return False
        changes: dict[str, SourceFile | None] = dict.fromkeys(gone)
        jobs = [(found[path].location, found[path].role, found[path].module.encoding) for path in stale]
        fresh = {
            path: SourceFile(path, found[path], each) for path, each in zip(stale, summarize_all(jobs), strict=True)
        }
        self.index = self.index.changed(changes | fresh) if known else Index(self.layout, fresh)
        return True
