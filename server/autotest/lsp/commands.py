"""The commands that actions, lenses and the palette name: each finds what its target means, and starts the work."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import asdict, dataclass, replace
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcRequestCancelled

from autotest.graph.index.sources import simple_name
from autotest.lsp import actions
from autotest.lsp.auditing import Auditor
from autotest.lsp.diffing import show_diff
from autotest.lsp.finding_actions import accept_finding, open_reproducer
from autotest.lsp.fixing import fix
from autotest.lsp.generation_message import tell_outcome
from autotest.lsp.navigation import counterparts, endpoints_for, failures_at
from autotest.lsp.open_folders import OpenFolders
from autotest.lsp.overview import Json, test_id
from autotest.lsp.positions import line_index
from autotest.lsp.reporting import open_from_report, report_page
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.results import Finding
from autotest.model.wording import plural
from autotest.workspace.editor.confirming import Confirmer
from autotest.workspace.editor.failures import Failure, endpoints_of
from autotest.workspace.editor.generated_tests import GeneratedTest
from autotest.workspace.editor.generating import EditorGenerator, GenerationRequest, request_to_cover
from autotest.workspace.editor.history import endpoint_key
from autotest.workspace.editor.host import Severity
from autotest.workspace.editor.jobs import in_thread
from autotest.workspace.editor.module_pool import ModulePool
from autotest.workspace.editor.project import EditorProject
from autotest.workspace.editor.running import EditorTestRunner
from autotest.workspace.editor.snapshot import ProjectSnapshot

_MAX_CHOICES = 12  # projects that one question offers


@dataclass(frozen=True, slots=True)
class _Target:
    """The file that a command was invoked on."""

    project: EditorProject
    snapshot: ProjectSnapshot
    file: str
    line: int  # 0 if the command names none

    @property
    def endpoints(self) -> list[Endpoint]:
        """The endpoints here. An inherited handler may serve several modules, of which the first counts."""
        found = endpoints_for(self.snapshot, self.file, self.line)
        if not found:
            raise AutotestError(
                "no-endpoint", "There is no endpoint here.", "Put the cursor in a method that has a mapping."
            )
        return [endpoint for endpoint in found if endpoint.module == found[0].module]

    @property
    def failing_endpoints(self) -> list[Endpoint]:
        """Those whose tests fail because of this line, or else the endpoints here."""
        return endpoints_of(self.snapshot, failures_at(self.snapshot, self.file, self.line)) or self.endpoints

    @property
    def finding(self) -> Finding:
        """The first finding here, with the line that it has now."""
        for placed in self.snapshot.findings_in(self.file):
            if placed.line == self.line:
                return replace(placed.finding, line=self.line)
        raise AutotestError("no-finding", "There is no finding on this line.", "Put the cursor on one.")


class Commands:
    """Translates each command into a call of the workflow, and its result into a message and a JSON answer."""

    def __init__(self, folders: OpenFolders) -> None:
        self._folders = folders
        self._editor = folders.editor
        self._pool = ModulePool(self._editor)
        self._confirmer = Confirmer(self._editor, self._pool)
        self._generator = EditorGenerator(self._editor, self._pool, self._confirmer)
        self._runner = EditorTestRunner(self._editor, self._pool, self._confirmer)
        self._auditor = Auditor(self._editor, self._confirmer)
        self._handlers: dict[str, Callable[[object], Awaitable[object]]] = {
            actions.GENERATE_ENDPOINT: self._generate_endpoint,
            actions.GENERATE_CONTROLLER: self._generate_controller,
            actions.COVER_LINE: self._cover_line,
            actions.UPDATE_TESTS: self._update_tests,
            actions.REPAIR_TESTS: self._repair_tests,
            actions.RUN_TESTS: self._run_tests,
            actions.FIX_FINDING: self._fix_finding,
            actions.OPEN_REPRODUCER: self._open_reproducer,
            actions.ACCEPT_FINDING: self._accept_finding,
            actions.AUDIT_MODULE: self._audit_module,
            actions.DIFF: self._diff,
            actions.JUMP: self._jump,
            actions.SHOW_REPORT: self._show_report,
            actions.OPEN_FROM_REPORT: self._open_from_report,
            actions.CANCEL: self._cancel,
        }
        folders.on_scanned = self._on_project_scanned
        folders.on_saved = self._runner.note_save
        folders.on_closed = self._on_project_closed

    @property
    def names(self) -> Collection[str]:
        return self._handlers.keys()

    async def execute(self, name: str, argument: object) -> object:
        """Runs a command. After a failure it tells the user, and gives None."""
        async with self._editor.reporting_errors():
            if name not in (actions.JUMP, actions.CANCEL, actions.OPEN_FROM_REPORT):
                self._require_trust()
            return await self._handlers[name](argument)
        return None

    async def warm_up(self, uri: str) -> None:
        """Starts the JVMs for a source that was opened, if the settings allow it."""
        if not self._editor.settings.warm_up or self._editor.is_trusted is False:
            return
        file = await self._folders.locate(uri)
        if file is None:
            return
        self._runner.note_opened(file.project, file.name)
        controllers = list(file.project.snapshot().graph.controllers_in(file.name).values())
        if controllers:
            await self._pool.warm_up(file.project, controllers[0].endpoints[0])

    def settings_changed(self) -> None:
        self._pool.schedule_idle_check()
        for project in self._folders.projects.values():
            if project.is_indexed:
                self._on_project_scanned(project)

    async def run_listed_tests(self, ids: list[str], *, with_coverage: bool) -> list[Json]:
        """Runs tests for a client's test tree. A failure is a protocol error, which that tree shows by itself."""
        outcomes: list[Json] = []
        try:
            self._require_trust()
            for project in await self._folders.snapshots():
                snapshot = await project.rescan()
                tests_by_module = await in_thread(partial(_listed_tests, snapshot, set(ids)))
                for module, tests in tests_by_module.items():
                    cases = await self._runner.run(project, module, tests, with_coverage=with_coverage)
                    outcomes += [
                        {"id": test_id(snapshot, test), "passed": case.result == "passed", "message": case.message}
                        for test, case in cases.items()
                    ]
        except Cancelled:
            raise JsonRpcRequestCancelled from None
        except AutotestError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None
        return outcomes

    async def report(self, uri: str) -> Json | None:
        """Gives the current report of the project that holds `uri`. After a failure it tells the user."""
        async with self._editor.reporting_errors():
            return await report_page(await self._project_of(uri))
        return None

    async def _generate_endpoint(self, argument: object) -> object:
        target = await self._target(argument)
        endpoints = target.endpoints
        return await self._generate(target.project, GenerationRequest(f"Tests for {endpoints[0].label}", endpoints))

    async def _generate_controller(self, argument: object) -> object:
        target = await self._target(argument)
        sites = list(target.snapshot.graph.controllers_in(target.file).values())
        around_cursor = [site for site in sites if site.declaration.line <= target.line <= site.declaration.end_line]
        if around_cursor:
            sites = [around_cursor[-1]]  # the innermost
        endpoints = [endpoint for site in sites for endpoint in site.endpoints]
        endpoints = endpoints or target.snapshot.endpoints_tested_in(target.file)
        if not endpoints:
            raise AutotestError("no-endpoint", "This file has no endpoint.", "Open a controller, then try again.")
        title = f"Tests for {simple_name(endpoints[0].controller)}"
        return await self._generate(target.project, GenerationRequest(title, endpoints))

    async def _update_tests(self, argument: object) -> object:
        target = await self._target(argument)
        key = argument.get("endpoint") if isinstance(argument, dict) else None
        chosen = [endpoint for endpoint in target.snapshot.graph.endpoints if endpoint_key(endpoint) == key]
        if key and not chosen:
            raise AutotestError("no-endpoint", "That endpoint has changed meanwhile.", "Choose the action again.")
        request = GenerationRequest("Recording tests anew", chosen or target.failing_endpoints, is_update=True)
        return await self._generate_by_module(target.project, request)

    async def _repair_tests(self, argument: object) -> object:
        target = await self._target(argument)
        request = GenerationRequest("Repairing tests", target.failing_endpoints, is_repair=True)
        return await self._generate_by_module(target.project, request)

    async def _generate_by_module(self, project: EditorProject, request: GenerationRequest) -> Json:
        """An edit of shared code can fail the tests of several modules."""
        joined: Json = {}
        for module in dict.fromkeys(endpoint.module for endpoint in request.endpoints):
            endpoints = [endpoint for endpoint in request.endpoints if endpoint.module == module]
            answer = await self._generate(project, replace(request, endpoints=endpoints))
            joined = {name: [*joined.get(name, ()), *items] for name, items in answer.items()}
        return joined

    async def _cover_line(self, argument: object) -> object:
        target = await self._target(argument)
        request = await in_thread(partial(request_to_cover, target.snapshot, target.file, target.line))
        return await self._generate(target.project, request)

    async def _generate(self, project: EditorProject, request: GenerationRequest) -> Json:
        """Shows the first new test, and answers with the new tests and the changed files for a calling script."""
        delivered = await self._generator.generate(project, request)
        tell_outcome(self._editor, request, delivered)
        snapshot = delivered.snapshot
        worth_showing = delivered.new_tests if request.aim else delivered.new_tests or delivered.tests
        if worth_showing and not (request.is_update or request.is_repair):  # there the user is at work in their code
            test = worth_showing[0]
            await self._editor.show(snapshot.uri(test.file), line_index(snapshot, test.file).span(test.name_line))
        return {
            "tests": [test.id for test in delivered.new_tests],
            "files": [snapshot.uri(file) for file in delivered.changed_files],
            "rewrites": [asdict(rewrite) for rewrite in delivered.rewrites],
        }

    async def _run_tests(self, argument: object) -> object:
        target = await self._target(argument)
        tests = {test for endpoint in target.endpoints for test in target.snapshot.generated_tests(endpoint)}
        if not tests:
            raise AutotestError(
                "no-test", f"{target.endpoints[0].label} has no generated test.", "Generate some first."
            )
        cases = await self._runner.run(target.project, target.endpoints[0].module, tests)
        passed = sum(case.result == "passed" for case in cases.values())
        message = f"{target.endpoints[0].label}: {passed} of {plural(len(tests), 'test')} passed."
        snapshot = target.project.snapshot()
        if failure := next((Failure(test, change) for test in cases if (change := snapshot.failure_of(test))), None):
            message = f"{failure.lead}. {message}"
        self._editor.tell(message, Severity.INFO if passed == len(tests) else Severity.WARNING)
        return {test.id: case.result for test, case in cases.items()}

    async def _fix_finding(self, argument: object) -> None:
        target = await self._target(argument)
        await fix(self._editor, target.project, target.finding)

    async def _open_reproducer(self, argument: object) -> None:
        target = await self._target(argument)
        await open_reproducer(self._editor, target.snapshot, target.finding)

    async def _accept_finding(self, argument: object) -> None:
        target = await self._target(argument)
        await accept_finding(self._editor, target.snapshot, target.finding)

    async def _audit_module(self, argument: object) -> object:
        file = await self._folders.locate(_uri_of(argument))
        if file:
            return await self._auditor.audit(file.project, file.name)
        return await self._auditor.audit(await self._choose_project(), None)

    async def _diff(self, argument: object) -> object:
        project = await self._project_of(argument)
        base = argument.get("base") if isinstance(argument, dict) else None
        async with self._confirmer.paused():
            return await show_diff(self._editor, project, base if isinstance(base, str) and base else "HEAD")

    async def _jump(self, argument: object) -> object:
        target = await self._target(argument)
        label = target.endpoints[0].label
        places = counterparts(target.snapshot, target.file, target.line)
        if not places:
            raise AutotestError("no-test", f"{label} has no test yet.", "Generate some from its code action.")
        await self._editor.show(places[0].uri, places[0].range)
        return places

    async def _show_report(self, argument: object) -> None:
        project = await self._project_of(argument)
        if not project.has_report:
            raise AutotestError("no-report", "There is no report yet.", "An audit writes one.")
        await self._editor.show((await report_page(project))["uri"])

    async def _open_from_report(self, argument: object) -> None:
        link = argument if isinstance(argument, dict) else {}
        await open_from_report(self._editor, await self._project_of(argument), link)

    async def _cancel(self, argument: object) -> None:
        self._confirmer.postpone()
        self._runner.postpone()
        self._editor.progress.cancel()

    async def _target(self, argument: object) -> _Target:
        """Reads a command's argument. The disk is scanned first, because not every editor says when it changes."""
        file = await self._folders.locate(_uri_of(argument))
        if file is None:
            cause = "This file is in no Maven or Gradle project of the workspace."
            raise AutotestError(
                "no-project", cause, "Open the folder that holds the top build file, and a source file in it."
            )
        position = argument.get("position") if isinstance(argument, dict) else None
        line = position.get("line") if isinstance(position, dict) else None
        snapshot = await file.project.rescan()
        return _Target(file.project, snapshot, file.name, line + 1 if isinstance(line, int) else 0)

    async def _project_of(self, argument: object) -> EditorProject:
        file = await self._folders.locate(_uri_of(argument))
        return file.project if file else await self._choose_project()

    async def _choose_project(self) -> EditorProject:
        projects = {str(project.folder): project for project in await self._folders.snapshots()}
        if not projects:
            raise AutotestError(
                "no-project", "The workspace holds no Maven or Gradle project.", "Open the folder of its build file."
            )
        names = list(projects)[:_MAX_CHOICES]
        chosen = names[0] if len(names) == 1 else await self._editor.ask("Which project?", names)
        if chosen is None:
            raise Cancelled
        return projects[chosen]

    def _require_trust(self) -> None:
        if self._editor.is_trusted is False:
            raise AutotestError("untrusted", "This would run the project's code.", "Trust the workspace first.")

    def _on_project_scanned(self, project: EditorProject) -> None:
        self._confirmer.note_disk_change(project)
        self._pool.schedule_refresh(project)
        self._editor.spawn(self._runner.note_scan(project), is_quiet=True)

    def _on_project_closed(self, project: EditorProject) -> None:
        self._confirmer.forget(project)
        self._runner.forget(project)
        self._pool.forget(project)


def _uri_of(argument: object) -> str:
    uri = argument.get("uri") if isinstance(argument, dict) else argument
    return uri if isinstance(uri, str) else ""


def _listed_tests(snapshot: ProjectSnapshot, ids: set[str]) -> dict[str, set[GeneratedTest]]:
    by_module: dict[str, set[GeneratedTest]] = {}
    for endpoint in snapshot.graph.endpoints:
        if tests := {test for test in snapshot.generated_tests(endpoint) if test_id(snapshot, test) in ids}:
            by_module.setdefault(endpoint.module, set()).update(tests)
    return by_module
