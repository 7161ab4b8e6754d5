"""`autotest fix`: a change that makes a finding's reproducer pass and breaks no other test."""

import threading
from collections.abc import Sequence
from pathlib import Path

from autotest.agents.build_runner import flow_runner
from autotest.agents.loop import AgentLoop, LoopState
from autotest.agents.loop_setup import LoopSetup, require_model_and_consent
from autotest.agents.options import LoopOptions
from autotest.agents.proposal import Proposal
from autotest.agents.spring_runner import spring_runner
from autotest.agents.verdict import declared_tests
from autotest.agents.work_folder import WorkFolder
from autotest.build.opener import check_project, read_layout
from autotest.graph.endpoints.selection import select_endpoints
from autotest.llm.settings import ModelSettings
from autotest.model.errors import AutotestError
from autotest.model.events import Listener, ignore
from autotest.model.results import Finding
from autotest.workspace.flows.existing import flow_support_files
from autotest.workspace.indexing import index_project

_MAX_LISTED_FINDINGS = 20  # in the error that asks the user to name one
_AUDIT_AGAIN = "Run 'autotest audit' again for a current list of findings."


def choose_finding(findings: Sequence[Finding], wanted: str | None) -> Finding:
    """Picks a finding by its key, by `FILE:LINE` or by `VERB /path`. With nothing wanted, there must be only one."""
    matching = [finding for finding in findings if wanted is None or _is_named(finding, wanted)]
    if len(matching) == 1:
        return matching[0]
    if not findings:
        raise AutotestError("no-finding", "The last audit left no open finding.", "There is nothing to fix.")
    cause = f"{len(matching)} findings could be meant." if matching else f"No finding matches '{wanted}'."
    shown = (matching or findings)[:_MAX_LISTED_FINDINGS]
    lines = [f"  {each.key}  {each.verb} {each.path}  {Path(each.file).name}:{each.line}" for each in shown]
    raise AutotestError("no-finding", cause, "\n".join(["Name one by its key:", *lines]))


def fix_finding(
    root: Path,
    finding: Finding,
    settings: ModelSettings,
    options: LoopOptions = LoopOptions(),  # noqa: B008 - frozen
    *,
    listener: Listener = ignore,
    stop: threading.Event | None = None,
) -> Proposal:
    """Lets the Write agent change the code until the finding's reproducer passes. The sources stay untouched."""
    require_model_and_consent(settings, "fix")
    if options.build_tool:
        check_project(root, options.build_tool)
    layout = read_layout(root, options.build_tool)
    reproducer_file = finding.reproducer_file
    reproducer = finding.reproducer
    module = layout.module_of(reproducer_file or "")
    if not (reproducer_file and reproducer and module):
        cause = f"Finding {finding.key} has no reproducer, so no fix could be checked."
        raise AutotestError("no-reproducer", cause, "Fix it by hand, from the request in the report.")
    must_pass = declared_tests({reproducer_file: reproducer})
    relevant_files = (finding.file, reproducer_file, *_files_reached(root, finding))

    def prepare_tests(loop: AgentLoop, work_folder: WorkFolder) -> None:
        if not work_folder.is_test(reproducer_file):
            raise AutotestError("no-reproducer", f"{reproducer_file} is in no test folder.", _AUDIT_AGAIN)
        work_folder.put(reproducer_file, reproducer.replace("\r\n", "\n"))
        run = loop.take_baseline()
        if must_pass and must_pass <= run.passed:
            raise AutotestError("already-fixed", f"The reproducer of {finding.key} passes already.", _AUDIT_AGAIN)
        reproduces_bug = bool(run.failed & must_pass or run.problem)  # a hang or a crash shows as a problem
        if run.compile_errors or not reproduces_bug:
            raise AutotestError("no-reproducer", f"The reproducer did not run. {loop.state.verdict}", _AUDIT_AGAIN)
        loop.lock_tests()

    setup = LoopSetup(
        command="fix", layout=layout, module=module, settings=settings, options=options, listener=listener, stop=stop
    )
    state = LoopState(_requirement(finding), relevant_files, required=must_pass)
    has_flows = bool(finding.script or flow_support_files(layout, [module.name]))
    runner = flow_runner if has_flows else spring_runner
    return setup.run(state, lambda work_folder: runner(work_folder, module.name, options, stop), prepare_tests)


def _is_named(finding: Finding, wanted: str) -> bool:
    is_place = f"/{finding.file}:{finding.line}".endswith(f"/{wanted}")
    return wanted == finding.key or is_place or wanted.lower() == f"{finding.verb} {finding.path}".lower()


def _files_reached(root: Path, finding: Finding) -> list[str]:
    graph = index_project(root, write_cache=False)
    endpoints = select_endpoints(graph.endpoints, [f"{finding.verb} {finding.path}"])
    return [method.file for endpoint in endpoints for method in graph.reachable_methods(endpoint)]


def _requirement(finding: Finding) -> str:
    request = finding.request
    lines = [
        f"Fix the {finding.kind} of {finding.verb} {finding.path}, at {finding.file}:{finding.line}.",
        finding.message,
        f"Request: {request.verb} {request.url} {request.body or ''}".rstrip(),
        *(f"Given: {condition}" for condition in finding.state),
        "Remove the cause, so that the reproducer passes and every other test still does.",
    ]
    return "\n".join(lines)
