"""The tools. Their names, arguments and docstrings are what a coding agent reads."""

from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

from autotest import __version__
from autotest.audit.options import AuditOptions
from autotest.audit.pipeline import run_audit
from autotest.diff.model import DiffOptions
from autotest.diff.pipeline import run_diff
from autotest.diff.text import report_lines
from autotest.graph.endpoints.selection import select_endpoints
from autotest.graph.explanation import explain
from autotest.graph.explanation_text import as_text
from autotest.mcp import answers
from autotest.mcp.calls import in_thread
from autotest.model.errors import AutotestError
from autotest.report.folder import DATA_FILE, DEFAULT_REPORT_FOLDER, read_report
from autotest.report.model import Report
from autotest.system.redaction import Redactor
from autotest.workspace.disk_project import DiskProject
from autotest.workspace.job_control import JobControl

INSTRUCTIONS = """\
Explores, runs and tests the Spring endpoints of one project, with its real services and with mocks for all I/O.
After you change an endpoint, try_request shows what it does, and generate_tests writes JUnit tests and finds bugs.
Before you finish an edit, diff_behaviour shows what it changes for clients."""

Api = Annotated[str, Field(description='Verb and path, such as "POST /orders/{id}/cancel"')]
Offset = Annotated[int, Field(ge=0, description="The first line to show")]
Depth = Annotated[
    Literal["services", "controller", "application"] | None,
    Field(description="What runs for real. By default as in autotest.toml, and otherwise services"),
]
Call = Context[Any, Any]


class Tools:
    """One method for each tool. Each describes its blocking work, and `_answer` runs it and pages the result."""

    def __init__(self, project: DiskProject) -> None:
        self._project = project
        self._report_folder = project.root / DEFAULT_REPORT_FOLDER
        self._last_diffs: dict[str, list[str]] = {}  # by base, for further pages

    async def list_endpoints(self, call: Call, containing: str = "", offset: Offset = 0) -> str:
        """List the HTTP endpoints, each with its handler and place. `containing` filters by path, class or file."""

        def work(_job: JobControl) -> list[str]:
            graph = self._project.graph()
            lines = [line for line in map(answers.endpoint_line, graph.endpoints) if containing.lower() in line.lower()]
            if not lines:
                lines.append("No endpoint matches.")
            return lines + [f"Warning: {problem}" for problem in graph.problems]

        return await self._answer(call, work, offset)

    async def explain_endpoint(self, call: Call, endpoint: Api, offset: Offset = 0) -> str:
        """Show an endpoint's parameters, constraints, security rules, call tree and exceptions. Runs no code."""

        def work(_job: JobControl) -> list[str]:
            graph = self._project.graph()
            texts = (as_text(explain(graph, each)) for each in select_endpoints(graph.endpoints, [endpoint]))
            return "\n".join(texts).splitlines()

        return await self._answer(call, work, offset)

    async def try_request(
        self, call: Call, endpoint: Api, changes: dict[str, Any] | None = None, offset: Offset = 0
    ) -> str:
        """Send one request through the real code in a warm Spring context; nothing reaches a database or the network.
        With no `changes` it sends a valid request, and lists the inputs and mock answers that `changes` can set."""

        def work(job: JobControl) -> Iterable[str]:
            tried = self._project.try_request(endpoint, changes or {}, job)
            return answers.trial_lines(tried.case, {} if changes else tried.usual_inputs)

        return await self._answer(call, work, offset)

    async def generate_tests(
        self, call: Call, endpoints: list[Api] | None = None, verify: bool = True, depth: Depth = None
    ) -> str:
        """Write passing JUnit tests for these endpoints (default: all), and look for bugs. Edited tests are kept.
        `verify` runs them with the build and measures coverage. May take minutes.
        `depth` "application" tests the whole application on a throw-away database, and tells who may do what."""

        def work(job: JobControl) -> Iterable[str]:
            project = self._project
            options = AuditOptions(
                apis=tuple(endpoints or ()), depth=depth, run_maven=verify, maven_arguments=project.build_arguments
            )
            with project.suspended(job):
                result = run_audit(project.root, options, job.listener, job.stop)
            return answers.audit_lines(result.report, result.written)

        return await self._answer(call, work, None)  # a call for a second page would run the audit again

    async def diff_behaviour(self, call: Call, base: str = "HEAD", offset: Offset = 0) -> str:
        """What did my edit change? Sends the same requests to the git revision `base` and to the files on disk, and
        lists what a client would notice: access, statuses, fields, validation, stored data and outbound calls.
        Needs no tests and writes nothing. The first call may take minutes. An `offset` pages the last answer."""

        def work(job: JobControl) -> list[str]:
            project = self._project
            if not offset or base not in self._last_diffs:
                with project.suspended(job):
                    options = DiffOptions(base=base, maven_arguments=project.build_arguments)
                    report = run_diff(project.root, options, job.listener, job.stop)
                self._last_diffs = {base: [line for line in report_lines(report) if line]}
            return self._last_diffs[base]

        return await self._answer(call, work, offset)

    async def coverage_gaps(self, call: Call, file: str = "", offset: Offset = 0) -> str:
        """List the lines and branches that the last generate_tests left uncovered. `file` filters by name."""

        def work(_job: JobControl) -> list[str]:
            coverage = self._report().coverage
            if coverage is None:
                raise AutotestError("not-measured", "Coverage was not measured.", "Call generate_tests with verify.")
            lines = {name: found for name, found in coverage.within("reachable").items() if file in name}
            if not lines:
                return ["No measured file matches."]
            stale = set(filter(self._is_newer_than_report, lines))
            return list(answers.gap_lines(self._project.graph(), lines, stale)) or ["No gaps when last measured."]

        return await self._answer(call, work, offset)

    async def findings(self, call: Call, key: str = "", offset: Offset = 0) -> str:
        """List the bugs that the last generate_tests found. With a `key`, show its request and a failing JUnit test."""

        def work(_job: JobControl) -> Iterable[str]:
            found = {finding.key: finding for finding in self._report().open_findings}
            if key and key not in found:
                raise AutotestError("no-finding", f"No finding has the key '{key}'.", "Call findings with no key.")
            if key:
                return answers.finding_details(found[key])
            return list(map(answers.finding_line, found.values())) or ["No findings."]

        return await self._answer(call, work, offset)

    async def _answer(self, call: Call, work: Callable[[JobControl], Iterable[str]], offset: int | None) -> str:
        redactor = Redactor()  # until the thread has read the project's secrets, which may have changed

        def paged(job: JobControl) -> str:
            nonlocal redactor
            redactor = Redactor.for_project(self._project.root)
            return answers.page([redactor.values(line) for line in work(job)], offset)

        return await in_thread(call, paged, lambda text: redactor.text(text))

    def _report(self) -> Report:
        if not (self._report_folder / DATA_FILE).is_file():
            raise AutotestError("no-report", "Nothing has been measured yet.", "Call generate_tests first.")
        return read_report(self._report_folder)

    def _is_newer_than_report(self, file: str) -> bool:
        path = self._project.root / file
        return not path.is_file() or path.stat().st_mtime > (self._report_folder / DATA_FILE).stat().st_mtime


def serve(root: Path, maven_arguments: tuple[str, ...]) -> None:
    """Serves one project on standard input and output, until the client leaves."""
    server: MCPServer[None] = MCPServer(
        "spring-autotest", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    reads = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    runs = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
    with closing(DiskProject(root, maven_arguments)) as project:
        tools = Tools(project)
        for reading in (tools.list_endpoints, tools.explain_endpoint, tools.coverage_gaps, tools.findings):
            server.add_tool(reading, annotations=reads, structured_output=False)
        for running in (tools.try_request, tools.generate_tests, tools.diff_behaviour):
            server.add_tool(running, annotations=runs, structured_output=False)
        server.run()
