"""Which endpoints an audit covers, and which lines its coverage is counted on."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autotest.audit.cache.result_cache import digest
from autotest.audit.git_diff import changes_since
from autotest.audit.options import AuditOptions
from autotest.build.coverage import MeasuredCoverage
from autotest.graph.endpoints.selection import select_endpoints
from autotest.graph.project import ProjectGraph
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.layout import is_inside
from autotest.model.test_naming import TestNaming
from autotest.report.coverage import Coverage, LineNumbers, Lines, join_numbers, select
from autotest.report.model import Shard
from autotest.system.project_settings import read_project_settings
from autotest.workspace.coverage_lines import lines_of


@dataclass(frozen=True, slots=True)
class Controller:
    """The unit of searching, caching and sharding."""

    module: str
    name: str
    endpoints: tuple[Endpoint, ...]

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]

    def owns(self, file: str) -> bool:
        """Whether `file` is one of its generated test classes."""
        return TestNaming(self.name).owns(file) and is_inside(file, self.module)


@dataclass(frozen=True)
class Plan:
    graph: ProjectGraph
    controllers: tuple[Controller, ...]
    unsharded_endpoints: int
    shard: Shard | None = None
    diff_lines: LineNumbers | None = None

    @property
    def endpoints(self) -> list[Endpoint]:
        return [endpoint for controller in self.controllers for endpoint in controller.endpoints]

    @property
    def modules(self) -> list[str]:
        """Those that the build includes."""
        return sorted({endpoint.module for endpoint in self.endpoints if endpoint.in_build})

    def lines_reached(self, endpoints: Iterable[Endpoint]) -> LineNumbers:
        methods = {method for endpoint in endpoints for method in self.graph.reachable_methods(endpoint)}
        return join_numbers({method.file: range(method.first_line, method.last_line + 1)} for method in methods)

    @cached_property
    def reachable(self) -> LineNumbers:
        return self.lines_reached(self.endpoints)

    def coverage(self, measured: MeasuredCoverage) -> Coverage:
        lines, modules = lines_of(measured), self.modules
        scope = select(lines, self.reachable)
        return Coverage(
            lines,
            {
                "controllers": join_numbers(self._controller_lines(lines)),
                "reachable": join_numbers([scope]),
                "module": join_numbers({f: lines[f]} for f in lines if measured.files[f].module in modules),
            },
        )

    def _controller_lines(self, lines: Lines) -> Iterable[Lines]:
        """A controller's whole file, unless only some of its endpoints were chosen."""
        sizes = {(each.module, each.name): len(each.endpoints) for each in group(self.graph.endpoints)}
        for controller in self.controllers:
            file = self.graph.file_of(controller.name, controller.module) or controller.endpoints[0].file
            is_whole = len(controller.endpoints) == sizes[controller.module, controller.name]
            numbers = lines.get(file, ()) if is_whole else self.lines_reached(controller.endpoints).get(file, ())
            yield select(lines, {file: numbers})


def make_plan(graph: ProjectGraph, options: AuditOptions) -> Plan:
    modules = chosen_modules(graph, options)
    endpoints = select_endpoints([each for each in graph.endpoints if each.module in modules], options.apis)
    if not options.apis:  # naming an endpoint overrules the settings
        settings = read_project_settings(graph.root)
        endpoints = [endpoint for endpoint in endpoints if not settings.excludes(endpoint.verb, endpoint.path)]
    diff_lines = None
    if options.changed_since is not None:
        endpoints, diff_lines = _affected(graph, endpoints, options.changed_since)
    controllers, shard = group(endpoints), options.shard
    if shard:
        shard = replace(shard, plan=digest([(each.module, each.label, each.line) for each in endpoints]))
        controllers = _share(controllers, shard)
    return Plan(graph, tuple(controllers), len(endpoints), shard, diff_lines)


def group(endpoints: Iterable[Endpoint]) -> list[Controller]:
    grouped: dict[tuple[str, str], list[Endpoint]] = {}
    for endpoint in endpoints:
        grouped.setdefault((endpoint.module, endpoint.controller), []).append(endpoint)
    return [Controller(*key, tuple(grouped[key])) for key in sorted(grouped)]


def chosen_modules(graph: ProjectGraph, options: AuditOptions) -> set[str]:
    """A module that aggregates others stands for them too."""
    names = [module.name for module in graph.layout.modules]
    chosen: set[str] = set()
    for given in options.modules:
        path = graph.root / given.replace("\\", "/")
        folder = Path(os.path.relpath((path if path.exists() else Path(given)).resolve(), graph.root)).as_posix()
        if not (inside := [name for name in names if is_inside(f"{name}/", folder)]):
            with_endpoints = sorted({endpoint.module for endpoint in graph.endpoints})
            remedy = f"The modules with endpoints are: {', '.join(with_endpoints)}."
            raise AutotestError("no-such-module", f"The project has no module '{given}'.", remedy)
        chosen.update(inside)
    return chosen or set(names)


def _affected(graph: ProjectGraph, endpoints: list[Endpoint], reference: str) -> tuple[list[Endpoint], LineNumbers]:
    changes = changes_since(graph.root, reference)
    affected = set(graph.endpoints_affected({f: c.lines | c.beside_deletions or None for f, c in changes.items()}))
    numbers = join_numbers({file: change.lines} for file, change in changes.items() if change.lines)
    return [endpoint for endpoint in endpoints if endpoint in affected], numbers


def _share(controllers: Sequence[Controller], shard: Shard) -> list[Controller]:
    """The largest controller goes to the emptiest shard, so that all take about as long."""
    loads, ours = [0] * shard.count, set()
    for controller in sorted(controllers, key=lambda controller: -len(controller.endpoints)):
        emptiest = loads.index(min(loads))
        loads[emptiest] += len(controller.endpoints)
        if emptiest == shard.index - 1:
            ours.add(controller)
    return [controller for controller in controllers if controller in ours]
