"""Sets up all that a run of the loop needs, and takes it down again."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from autotest.agents.command_runner import CommandRunner
from autotest.agents.file_tools import FileTool, built_in_tools
from autotest.agents.loop import Loop, State
from autotest.agents.maven_runner import maven_runner
from autotest.agents.options import MCP_CONFIG_NAME, MCP_CONFIG_VARIABLE, LoopOptions
from autotest.agents.proposal import Proposal
from autotest.agents.trace import Trace
from autotest.agents.verdict import Runner
from autotest.agents.workspace import Workspace
from autotest.llm.model import Model
from autotest.llm.settings import ModelSettings
from autotest.model.errors import AutotestError
from autotest.model.events import Listener, Noted
from autotest.model.layout import Layout, Module
from autotest.system.cache_folder import cache_folder, scratch_folder
from autotest.system.redaction import Redactor
from autotest.system.safe_files import confined, keep_out_of_git, write_file

TRACE_FOLDER = ".autotest/agents"
WarmRunnerFactory = Callable[[Workspace], AbstractContextManager[Runner]]


@dataclass(frozen=True, slots=True)
class Job:
    command: str
    layout: Layout
    module: Module  # whose tests decide
    settings: ModelSettings
    options: LoopOptions
    listener: Listener
    stop: threading.Event | None

    def run(self, state: State, warm_runner: WarmRunnerFactory, prepare: Callable[[Loop, Workspace], None]) -> Proposal:
        """`prepare` readies the tests that exist before the first round."""
        root = self.layout.root
        redactor = Redactor.for_project(root, self.settings.secrets)
        with ExitStack() as held:
            model = held.enter_context(Model(self.settings, redactor, self.stop))
            workspace = self._workspace(held.enter_context(scratch_folder(cache_folder("agents"))))
            tools = held.enter_context(self._file_tools(workspace))
            runner = held.enter_context(self._runner(workspace, warm_runner))
            trace_file = self._new_trace_file()
            trace = Trace(trace_file, redactor, self.listener)
            trace.step("Requirement", "started", state.requirement.splitlines()[0], requirement=state.requirement)
            loop = Loop(state, workspace, runner, tools, model, self.options, trace, redactor)
            prepare(loop, workspace)
            loop.run()
            files = {name: workspace.as_saved(name, text) for name, text in workspace.changes().items()}
        originals = {name: workspace.original_bytes[name] for name in files if name in workspace.original_bytes}
        proposal = Proposal(root, state.verdict, state.rounds, model.usage, files, originals, trace_file)
        if files:
            write_file(root, proposal.patch_file, proposal.patch)
        return proposal

    def _workspace(self, folder: Path) -> Workspace:
        modules = [self.module, *map(self.layout.module, self.module.dependencies)]
        sources = _inside_project([source for module in modules for source in module.source_folders])
        tests = _inside_project(self.module.test_folders)
        return Workspace(self.layout.root, folder, sources, tests, self.module.encoding)

    @contextmanager
    def _file_tools(self, workspace: Workspace) -> Iterator[Sequence[FileTool]]:
        config = self._mcp_config()
        if config is None:
            yield built_in_tools()
            return
        from autotest.agents.mcp_tools import tools_of_servers  # the SDK takes most of a second to import

        self.listener(Noted(f"File tools: the MCP servers of {config}"))
        with tools_of_servers(config, workspace) as tools:
            yield tools

    def _mcp_config(self) -> Path | None:
        if self.options.mcp_config:
            return self.options.mcp_config
        projects = self.layout.root / MCP_CONFIG_NAME
        users = Path(os.environ.get(MCP_CONFIG_VARIABLE) or Path.home() / ".autotest" / MCP_CONFIG_NAME).expanduser()
        if projects.is_file():
            if self.options.allow_project_mcp_config:
                return projects
            self.listener(Noted(f"{projects} starts programs, so it is read only with --mcp-config.", is_warning=True))
        return users if users.is_file() else None

    @contextmanager
    def _runner(self, workspace: Workspace, warm_runner: WarmRunnerFactory) -> Iterator[Runner]:
        options = self.options
        if options.test_command:
            yield CommandRunner(options.test_command, workspace, options.timeout_seconds, self.stop)
        elif options.runner == "maven" or (options.runner is None and self.layout.build_tool == "maven"):
            with maven_runner(workspace, self.module.name, options, self.stop) as runner:
                yield runner
        else:
            with warm_runner(workspace) as runner:
                yield runner

    def _new_trace_file(self) -> Path:
        root, name = self.layout.root, f"{TRACE_FOLDER}/{self.command}-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}"
        keep_out_of_git(root)
        write_file(root, f"{name}.jsonl", "")
        return confined(root, f"{name}.jsonl")


def require_model_and_consent(settings: ModelSettings, command: str) -> None:
    if not settings.is_active:
        cause = f"'autotest {command}' needs a model, and none is set up or it is disabled."
        raise AutotestError("no-model", cause, "Pass --llm-url, or set apiUrl in ~/.autotest/ai.json.")
    if not settings.allow_execution:
        cause = f"'autotest {command}' runs code that a model wrote."
        raise AutotestError("execution-not-allowed", cause, "Pass --allow-llm-execution to agree to that.")


def _inside_project(folders: Sequence[str]) -> list[str]:
    inside = [folder for folder in folders if not Path(folder).is_absolute() and ".." not in Path(folder).parts]
    if not inside:
        cause = f"The module's sources or tests lie outside the project ({', '.join(folders) or 'it has none'})."
        raise AutotestError("outside-project", cause, "Run the command in the folder that holds them all.")
    return inside
