"""The code graph of a project, as the other packages and the API see it."""

import copy
import time
from collections.abc import Collection, Mapping
from pathlib import Path

from autotest.graph import cache
from autotest.graph.calls.methods import method_at, methods_around
from autotest.graph.calls.reach import CallNode, ReachedMethod, call_trees
from autotest.graph.endpoints import handlers, impact, sites
from autotest.graph.endpoints.own_tests import OwnTests, TestRequest
from autotest.graph.endpoints.registry import all_endpoints, all_problems, endpoint_files, endpoints_of_file
from autotest.graph.endpoints.sites import ControllerSite, HandlerSite
from autotest.graph.index.discovery import FoundFile, classify, default_encoding, find_sources
from autotest.graph.index.outlining import Job, summarize_all
from autotest.graph.index.sources import SourceFile
from autotest.graph.index.store import Index
from autotest.graph.index.summaries import digest_of, summarize
from autotest.graph.types.names import file_declaring
from autotest.java.text import encode_losslessly
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Layout, Problem


class ProjectGraph:
    """Answers questions about a project's endpoints and calls, and follows edits of its files.

    Files are named relative to the root, with forward slashes, and lines count from 1. Only one thread may update a
    graph; any other works on a `snapshot()`.
    """

    def __init__(self, layout: Layout, stored: cache.Stored | None = None) -> None:
        self._found_at_ns = time.time_ns()
        found = find_sources(layout)
        restored = cache.restore(layout, found, stored) if stored else None
        self.index = restored or Index(layout, {})
        self._tests = OwnTests(layout)
        has_changed = self._read_changed_files(found)
        self.is_as_stored = restored is not None and not has_changed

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
        found = classify(self.layout, file)
        if found is None:
            return
        old = self.index.files.get(file)
        if found.role == "test":
            self._tests = self._tests.changed(file, found, content)
            self.index = self.index.changed({file: None})  # drops the cached results about its earlier version
        elif content is None:
            self.index = self.index.changed({file: None}) if old else self.index
        elif old is None or old.differs_from_summary or old.summary.digest != digest_of(content):
            summary = summarize(file, content, found.role, found.module.encoding)
            self.index = self.index.changed({file: SourceFile(file, found, summary, content)})
        else:
            old.keep_content(content)

    def update_text(self, file: str, text: str) -> None:
        """Takes a file's new text, such as an editor's buffer."""
        if found := classify(self.layout, file):
            self.update(file, encode_losslessly(text, default_encoding(file, found)))

    def refresh(self) -> None:
        """Reads every changed file from disk again, as after a switch of branches. A changed pom needs a new graph."""
        self._found_at_ns = time.time_ns()
        self.index = self.index.changed(dict.fromkeys(self._tests.files()))
        self._tests = OwnTests(self.layout)
        self._read_changed_files(find_sources(self.layout))

    def snapshot(self) -> "ProjectGraph":
        """A graph that later updates of this one do not touch. It costs nothing."""
        return copy.copy(self)

    def stored(self) -> cache.Stored:
        """The graph as bytes, from which a later `ProjectGraph` starts quickly."""
        return cache.store(self.index, self._found_at_ns)

    def file_of(self, binary_class_name: str, module: str | None = None) -> str | None:
        """The file that declares a class, even an anonymous one. `module` decides between classes of one name."""
        seen_from = self.layout.module(module) if module else None
        name = binary_class_name.replace("/", ".")
        while not (file := file_declaring(self.index, name, seen_from)) and "$" in name:
            name = name.rpartition("$")[0]
        return file

    def source_of(self, file: str) -> str | None:
        """The text of a main source or settings file as the graph has it, whatever its encoding on disk."""
        known = self.index.files.get(file)
        return known.source.decode("utf-8", "replace") if known else None

    def source_digests(self) -> dict[str, str]:
        """By file. They tell an editor which version was measured."""
        return {name: file.summary.digest for name, file in sorted(self.index.files.items())}

    def endpoints_in(self, file: str) -> tuple[Endpoint, ...]:
        """The endpoints whose handler or route is written in the file."""
        return tuple(endpoint for endpoint in self.endpoints if endpoint.file == file)

    def endpoints_at(self, file: str, line: int) -> tuple[Endpoint, ...]:
        """Those whose handler or route includes the line. One method may serve several verbs and paths."""
        names = {method_at(self.index, each).name for each in methods_around(self.index, file, line)}
        return tuple(
            endpoint
            for endpoint in self.endpoints
            if (endpoint.file, endpoint.line) == (file, line)
            or (endpoint.method in names and sites.handler_includes(self.index, endpoint, file, line))
        )

    def site_of(self, endpoint: Endpoint) -> HandlerSite:
        return sites.site_of(self.index, endpoint)

    def controllers_in(self, file: str) -> dict[str, ControllerSite]:
        """The file's classes that have endpoints, by binary name. Inherited endpoints count too."""
        if file not in endpoint_files(self.index):
            return {}
        listed = endpoints_of_file(self.index, file).endpoints
        endpoints = [each for each in listed if not each.is_exported or each in self.endpoints]  # not if shadowed
        controllers = {}
        for name, owner in self.index.classes_in(file).items():
            own = tuple(endpoint for endpoint in endpoints if endpoint.controller == name)
            if own:
                controllers[name] = ControllerSite(owner.declaration.span, owner.declaration.name_span, own)
        return controllers

    def reachable_methods(self, endpoint: Endpoint) -> tuple[ReachedMethod, ...]:
        return handlers.reachable_methods(self.index, endpoint)

    def call_tree(self, endpoint: Endpoint) -> CallNode:
        trees = call_trees(self.index, handlers.entry_points(self.index, endpoint)[:1])
        return trees[0] if trees else CallNode(endpoint.method, endpoint.file, endpoint.line)

    def endpoints_reaching(self, file: str, line: int) -> tuple[Endpoint, ...]:
        """The endpoints that can run the method at a line.

        The first call reads every method that any endpoint reaches. After an edit, only the touched ones are read.
        """
        reaching: set[Endpoint] = set()
        for method in methods_around(self.index, file, line):
            reaching |= handlers.endpoints_calling(self.index, method)
        if not reaching:
            return ()
        return tuple(endpoint for endpoint in self.endpoints if endpoint in reaching)

    def is_in_method(self, file: str, line: int) -> bool:
        return bool(methods_around(self.index, file, line))

    def endpoints_affected(self, changes: Mapping[str, Collection[int] | None]) -> tuple[Endpoint, ...]:
        """`changes` gives each changed file's lines as they are now, or None for the whole file."""
        return impact.endpoints_affected(self.index, changes)

    def files_behind(self, endpoint: Endpoint) -> tuple[str, ...]:
        """The main sources and settings files that can change what the endpoint's controller does."""
        return impact.files_behind(self.index, endpoint)

    def requests_in_tests(self) -> Mapping[Endpoint, tuple[TestRequest, ...]]:
        """Where the project's own tests request each endpoint. Generated tests do not count."""
        return self._tests.by_endpoint(self.index)

    def _read_changed_files(self, found: dict[str, FoundFile]) -> bool:
        """Brings the index up to date with the files that were found, and says whether anything had changed."""
        known = self.index.files
        deleted = known.keys() - found.keys()
        stale = {
            path: file for path, file in found.items() if path not in known or known[path].found.stamp != file.stamp
        }
        if not stale and not deleted:
            return False
        summaries = summarize_all([Job(file.location, file.role, file.module.encoding) for file in stale.values()])
        fresh = {path: SourceFile(path, stale[path], summary) for path, summary in zip(stale, summaries, strict=True)}
        if known:
            self.index = self.index.changed({**dict.fromkeys(deleted), **fresh})
        else:
            self.index = Index(self.layout, fresh)
        return True
