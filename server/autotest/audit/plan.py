"""Works out which endpoints an audit covers, and which lines its coverage is counted on."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from autotest.audit.cache.result_cache import digest
from autotest.audit.git_diff import changes_since
from autotest.audit.options import AuditOptions
from autotest.build.coverage import MeasuredCoverage
from autotest.graph.endpoints.selection import select_endpoints
from autotest.graph.project import ProjectGraph
from autotest.model.depths import APPLICATION
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.layout import is_inside
from autotest.model.results import Reason
from autotest.model.test_naming import TestNaming
from autotest.report.coverage import Coverage, LineNumbers, Lines, Scope, join_numbers, select
from autotest.report.model import Shard
from autotest.system.project_settings import read_project_settings
from autotest.workspace.coverage_lines import lines_of


@dataclass(frozen=True, slots=True)
class PlannedController:
    """A controller with its chosen endpoints: the unit of searching, caching and sharding."""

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
class AuditPlan:
    """What one audit, or one shard of it, covers."""

    graph: ProjectGraph
    controllers: tuple[PlannedController, ...]
    unsharded_endpoints: int  # how many all the shards have together
    shard: Shard | None = None
    diff_lines: LineNumbers | None = None  # the lines that changed, with --changed
    unbuilt: Mapping[str, Reason] = field(default_factory=dict)  # the modules that could not be compiled
    needing_application: tuple[Endpoint, ...] = ()  # those of exported repositories, where mocks cannot serve them

    @property
    def endpoints(self) -> list[Endpoint]:
        return [endpoint for controller in self.controllers for endpoint in controller.endpoints]

    @property
    def modules(self) -> list[str]:
        """The endpoints' modules, without those that the build leaves out or cannot compile."""
        return sorted({endpoint.module for endpoint in self.endpoints if endpoint.in_build} - self.unbuilt.keys())

    def lines_reached(self, endpoints: Iterable[Endpoint]) -> LineNumbers:
        """Returns the lines of all the methods that these endpoints can call."""
        methods = {method for endpoint in endpoints for method in self.graph.reachable_methods(endpoint)}
        return join_numbers({method.file: range(method.first_line, method.last_line + 1)} for method in methods)

    @cached_property
    def reachable(self) -> LineNumbers:
        return self.lines_reached(self.endpoints)

    def coverage(self, measured: MeasuredCoverage) -> Coverage:
        """Adds to the measured lines which of them belong to each scope."""
        lines = lines_of(measured)
        modules = self.modules
        in_modules = {file: lines[file] for file in lines if measured.files[file].module in modules}
        scopes: dict[Scope, LineNumbers] = {
            "controllers": join_numbers(self._controller_lines(lines)),
            "reachable": join_numbers([select(lines, self.reachable)]),
            "module": join_numbers([in_modules]),
        }
        return Coverage(lines, scopes)

    def _controller_lines(self, lines: Lines) -> Iterable[Lines]:
        """Yields each controller's whole file, unless only some of its endpoints were chosen."""
        all_controllers = _by_controller(self.graph.endpoints)
        endpoint_counts = {(each.module, each.name): len(each.endpoints) for each in all_controllers}
        for controller in self.controllers:
            file = self.graph.file_of(controller.name, controller.module) or controller.endpoints[0].file
            if len(controller.endpoints) == endpoint_counts[controller.module, controller.name]:
                yield select(lines, {file: lines.get(file, ())})
            else:
                yield select(lines, {file: self.lines_reached(controller.endpoints).get(file, ())})


def make_plan(graph: ProjectGraph, options: AuditOptions) -> AuditPlan:
    """Narrows the project's endpoints by module, by name or the project's settings, by the diff and by shard."""
    modules = chosen_modules(graph, options)
    endpoints = select_endpoints([each for each in graph.endpoints if each.module in modules], options.apis)
    exported: list[Endpoint] = []
    if not options.apis:  # naming an endpoint overrules the settings
        settings = read_project_settings(graph.root)
        endpoints = [endpoint for endpoint in endpoints if not settings.excludes(endpoint.verb, endpoint.path)]
        # Many projects export every repository without meaning to, and those endpoints would bury the others.
        if (options.depth or settings.depth) != APPLICATION and not all(each.is_exported for each in endpoints):
            exported = [each for each in endpoints if each.is_exported]
            endpoints = [each for each in endpoints if not each.is_exported]
    diff_lines = None
    if options.changed_since is not None:
        endpoints, diff_lines = _affected_by_diff(graph, endpoints, options.changed_since, options.depth)
    controllers = _by_controller(endpoints)
    shard = options.shard
    if shard:
        shard = replace(shard, plan=digest(options.depth, [(each.module, each.label, each.line) for each in endpoints]))
        controllers = _controllers_of_shard(controllers, shard)
    return AuditPlan(graph, tuple(controllers), len(endpoints), shard, diff_lines, needing_application=tuple(exported))


def _by_controller(endpoints: Iterable[Endpoint]) -> list[PlannedController]:
    grouped: dict[tuple[str, str], list[Endpoint]] = {}
    for endpoint in endpoints:
        grouped.setdefault((endpoint.module, endpoint.controller), []).append(endpoint)
    return [PlannedController(module, name, tuple(grouped[module, name])) for module, name in sorted(grouped)]


def chosen_modules(graph: ProjectGraph, options: AuditOptions) -> set[str]:
    """Returns the modules that --module names, or all. A module that aggregates others stands for them too."""
    names = [module.name for module in graph.layout.modules]
    chosen: set[str] = set()
    for given in options.modules:
        path = graph.root / given.replace("\\", "/")
        if not path.exists():  # then it may be relative to the current folder
            path = Path(given)
        folder = Path(os.path.relpath(path.resolve(), graph.root)).as_posix()
        inside = [name for name in names if is_inside(f"{name}/", folder)]
        if not inside:
            with_endpoints = sorted({endpoint.module for endpoint in graph.endpoints})
            remedy = f"The modules with endpoints are: {', '.join(with_endpoints)}."
            raise AutotestError("no-such-module", f"The project has no module '{given}'.", remedy)
        chosen.update(inside)
    return chosen or set(names)


def _affected_by_diff(
    graph: ProjectGraph, endpoints: list[Endpoint], reference: str, depth: str | None
) -> tuple[list[Endpoint], LineNumbers]:
    changes = changes_since(graph.root, reference)
    # None stands for the whole file.
    touched = {file: (change.lines | change.beside_deletions) or None for file, change in changes.items()}
    affected = set(graph.endpoints_affected(touched))
    if depth == APPLICATION and any(_may_be_schema(graph, file) for file in changes):
        affected = set(endpoints)
    numbers = join_numbers({file: change.lines} for file, change in changes.items() if change.lines)
    return [endpoint for endpoint in endpoints if endpoint in affected], numbers


def _may_be_schema(graph: ProjectGraph, file: str) -> bool:
    """A dump may lie anywhere in the repository. The graph knows whom the files of a module's resources affect."""
    resources = [folder for module in graph.layout.modules for folder in module.resource_folders]
    return file.endswith(".sql") and not is_inside(file, *resources)


def _controllers_of_shard(controllers: Sequence[PlannedController], shard: Shard) -> list[PlannedController]:
    """The largest controller goes to the emptiest shard, so that all take about as long."""
    loads = [0] * shard.count
    ours = set()
    for controller in sorted(controllers, key=lambda controller: -len(controller.endpoints)):
        emptiest = loads.index(min(loads))
        loads[emptiest] += len(controller.endpoints)
        if emptiest == shard.index - 1:
            ours.add(controller)
    return [controller for controller in controllers if controller in ours]
