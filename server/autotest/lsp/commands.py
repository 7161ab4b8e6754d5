"""The commands that actions, lenses and the palette name: each finds what its target means, and starts the work."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, replace
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcRequestCancelled

from autotest.graph.index.sources import simple_name
from autotest.lsp import actions
from autotest.lsp.auditing import Auditor
from autotest.lsp.confirming import Confirmer
from autotest.lsp.diagnostics import findings_in
from autotest.lsp.fixing import fix
from autotest.lsp.generated_tests import GeneratedTest
from autotest.lsp.generating import Generator, Wish
from autotest.lsp.jobs import in_thread
from autotest.lsp.marks import lines_to_cover
from autotest.lsp.navigation import counterparts, endpoints_for
from autotest.lsp.overview import Json, test_id
from autotest.lsp.project import Project
from autotest.lsp.running import Runner
from autotest.lsp.snapshot import Snapshot
from autotest.lsp.workers import Workers
from autotest.lsp.workspace import Workspace
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError, Cancelled
from autotest.report.model import plural

_MOST_ENDPOINTS_FOR_A_LINE = 4
_MOST_CHOICES = 12


@dataclass(frozen=True, slots=True)
class _Target:
    project: Project
    snapshot: Snapshot
    file: str
    line: int

    @property
    def endpoints(self) -> list[Endpoint]:
        """Of one module: an inherited handler may serve several."""
        found = endpoints_for(self.snapshot, self.file, self.line)
        if not found:
            raise AutotestError(
                "no-endpoint", "There is no endpoint here.", "Put the cursor in a method that has a mapping."
            )
        return [endpoint for endpoint in found if endpoint.module == found[0].module]


class Commands:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._editor = workspace.editor
        self._workers = Workers(workspace)
        self._confirmer = Confirmer(workspace, self._workers)
        self._generator = Generator(workspace, self._workers, self._confirmer)
        self._runner = Runner(workspace, self._workers, self._confirmer)
        self._auditor = Auditor(workspace, self._confirmer)
        self._handlers: dict[str, Callable[[object], Awaitable[object]]] = {
            actions.GENERATE_ENDPOINT: self._generate_endpoint,
            actions.GENERATE_CONTROLLER: self._generate_controller,
            actions.COVER_LINE: self._cover_line,
            actions.UPDATE_TESTS: self._update_tests,
            actions.RUN_TESTS: self._run_tests,
            actions.FIX_FINDING: self._fix_finding,
            actions.AUDIT_MODULE: self._audit_module,
            actions.JUMP: self._jump,
            actions.SHOW_REPORT: self._show_report,
            actions.CANCEL: self._cancel,
        }
        workspace.on_scanned = self._scanned
        workspace.on_dropped = self._dropped

    @property
    def names(self) -> Collection[str]:
        return self._handlers.keys()

    async def execute(self, name: str, argument: object) -> object:
        """None after a failure, of which the user has been told."""
        async with self._editor.explaining():
            if name not in (actions.JUMP, actions.CANCEL):
                self._require_trust()
            return await self._handlers[name](argument)
        return None

    async def warm_up(self, uri: str) -> None:
        if self._workspace.settings.warm_up and self._editor.is_trusted is not False:
            place = await self._workspace.locate(uri)
            if place and (sites := list(place[0].snapshot().graph.controllers_in(place[1]).values())):
                await self._workers.warm_up(place[0], sites[0].endpoints[0])

    def settings_changed(self) -> None:
        self._workers.check_idle_later()
        for project in self._workspace.projects.values():
            if project.is_indexed:
                self._scanned(project)

    async def run_listed_tests(self, ids: list[str], *, with_maven: bool) -> list[Json]:
        """For a client's test tree, which shows a failure of the whole run by itself."""
        outcomes: list[Json] = []
        try:
            self._require_trust()
            for project in await self._workspace.snapshots():
                snapshot = await project.rescan()
                for module, tests in (await in_thread(partial(_listed_tests, snapshot, set(ids)))).items():
                    cases = await self._runner.run(project, module, tests, with_maven=with_maven)
                    outcomes += [
                        {"id": test_id(snapshot, test), "passed": case.result == "passed", "message": case.message}
                        for test, case in cases.items()
                    ]
        except Cancelled:
            raise JsonRpcRequestCancelled from None
        except AutotestError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None
        return outcomes

    async def _generate_endpoint(self, argument: object) -> object:
        target = await self._target(argument)
        endpoints = target.endpoints
        return await self._generator.generate(target.project, Wish(f"Tests for {endpoints[0].label}", endpoints))

    async def _generate_controller(self, argument: object) -> object:
        target = await self._target(argument)
        graph = target.snapshot.graph
        sites = graph.controllers_in(target.file).values()
        around = [site for site in sites if site.declaration.line <= target.line <= site.declaration.end_line]
        endpoints = [endpoint for site in around[-1:] or sites for endpoint in site.endpoints]
        if not (endpoints := endpoints or target.snapshot.endpoints_tested_in(target.file)):
            raise AutotestError("no-endpoint", "This file has no endpoint.", "Open a controller, then try again.")
        title = f"Tests for {simple_name(endpoints[0].controller)}"
        return await self._generator.generate(target.project, Wish(title, endpoints))

    async def _update_tests(self, argument: object) -> object:
        target = await self._target(argument)
        return await self._generator.generate(
            target.project, Wish("Recording tests anew", target.endpoints, is_update=True)
        )

    async def _cover_line(self, argument: object) -> object:
        target = await self._target(argument)
        snapshot, file = target.snapshot, target.file
        reaching = await in_thread(lambda: snapshot.graph.endpoints_reaching(file, target.line))
        if not reaching:
            raise AutotestError("no-endpoint", "No endpoint reaches this line.", "It takes a unit test of your own.")
        # Those that have tests are known to get through to their handler.
        best = await in_thread(lambda: sorted(reaching, key=lambda endpoint: not snapshot.generated_tests(endpoint)))
        endpoints = [endpoint for endpoint in best if endpoint.module == best[0].module][:_MOST_ENDPOINTS_FOR_A_LINE]
        aim = [(file, line) for line in lines_to_cover(snapshot, file, target.line)]
        return await self._generator.generate(target.project, Wish(f"Covering line {target.line}", endpoints, aim))

    async def _run_tests(self, argument: object) -> object:
        target = await self._target(argument)
        tests = {test for endpoint in target.endpoints for test in target.snapshot.generated_tests(endpoint)}
        if not tests:
            raise AutotestError(
                "no-test", f"{target.endpoints[0].label} has no generated test.", "Generate some first."
            )
        cases = await self._runner.run(target.project, target.endpoints[0].module, tests)
        passed = sum(case.result == "passed" for case in cases.values())
        kind = types.MessageType.Info if passed == len(tests) else types.MessageType.Warning
        self._editor.tell(f"{target.endpoints[0].label}: {passed} of {plural(len(tests), 'test')} passed.", kind)
        return {test.id: case.result for test, case in cases.items()}

    async def _fix_finding(self, argument: object) -> None:
        target = await self._target(argument)
        findings = [finding for finding, line, _ in findings_in(target.snapshot, target.file) if line == target.line]
        if not findings:
            raise AutotestError("no-finding", "There is no finding on this line.", "Put the cursor on one.")
        await fix(self._workspace, target.project, replace(findings[0], line=target.line))

    async def _audit_module(self, argument: object) -> object:
        place = await self._workspace.locate(_uri_of(argument))
        return await self._auditor.audit(*place or (await self._choose_project(), None))

    async def _jump(self, argument: object) -> object:
        target = await self._target(argument)
        label = target.endpoints[0].label
        places = counterparts(target.snapshot, target.file, target.line)
        if not places:
            raise AutotestError("no-test", f"{label} has no test yet.", "Generate some from its code action.")
        await self._editor.show(places[0].uri, places[0].range)
        return places

    async def _show_report(self, argument: object) -> None:
        place = await self._workspace.locate(_uri_of(argument))
        project = place[0] if place else await self._choose_project()
        if not project.report.is_file():
            raise AutotestError("no-report", "There is no report yet.", "An audit writes one.")
        await self._editor.show(project.report.as_uri())

    async def _cancel(self, argument: object) -> None:
        self._confirmer.postpone()
        self._workspace.jobs.cancel()

    async def _target(self, argument: object) -> _Target:
        """The disk is read again first, because not every editor says when it changes."""
        place = await self._workspace.locate(_uri_of(argument))
        if place is None:
            cause = "This file is in no Maven or Gradle project of the workspace."
            raise AutotestError(
                "no-project", cause, "Open the folder that holds the top pom.xml, and a Java file in it."
            )
        position = argument.get("position") if isinstance(argument, dict) else None
        line = position.get("line") if isinstance(position, dict) else None
        return _Target(place[0], await place[0].rescan(), place[1], line + 1 if isinstance(line, int) else 0)

    async def _choose_project(self) -> Project:
        projects = {str(project.folder): project for project in await self._workspace.snapshots()}
        if not projects:
            raise AutotestError(
                "no-project", "The workspace holds no Maven project.", "Open the folder of its pom.xml."
            )
        names = list(projects)[:_MOST_CHOICES]
        if (chosen := names[0] if len(names) == 1 else await self._editor.ask("Which project?", names)) is None:
            raise Cancelled
        return projects[chosen]

    def _require_trust(self) -> None:
        if self._editor.is_trusted is False:
            raise AutotestError("untrusted", "This would run the project's code.", "Trust the workspace first.")

    def _scanned(self, project: Project) -> None:
        self._confirmer.disk_changed(project)
        self._workers.catch_up_later(project)

    def _dropped(self, project: Project) -> None:
        self._confirmer.forget(project)
        self._workers.drop(project)


def _uri_of(argument: object) -> str:
    uri = argument.get("uri") if isinstance(argument, dict) else argument
    return uri if isinstance(uri, str) else ""


def _listed_tests(snapshot: Snapshot, ids: set[str]) -> dict[str, set[GeneratedTest]]:
    by_module: dict[str, set[GeneratedTest]] = {}
    for endpoint in snapshot.graph.endpoints:
        if tests := {test for test in snapshot.generated_tests(endpoint) if test_id(snapshot, test) in ids}:
            by_module.setdefault(endpoint.module, set()).update(tests)
    return by_module
