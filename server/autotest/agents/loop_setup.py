"""Sets up all that a run of the loop needs, and takes it down again."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from autotest.agents.build_runner import build_runner
from autotest.agents.command_runner import CommandRunner
from autotest.agents.file_tools import FileTool, built_in_tools
from autotest.agents.loop import AgentLoop, LoopState
from autotest.agents.options import MCP_CONFIG_NAME, MCP_CONFIG_VARIABLE, LoopOptions
from autotest.agents.proposal import Proposal
from autotest.agents.trace import Trace
from autotest.agents.verdict import SuiteRunner
from autotest.agents.work_folder import WorkFolder
from autotest.build.opener import can_build
from autotest.llm.model import Model
from autotest.llm.settings import ModelSettings
from autotest.model.errors import AutotestError
from autotest.model.events import Listener, Noted
from autotest.model.layout import Layout, Module
from autotest.system.cache_folder import cache_folder, scratch_folder
from autotest.system.redaction import Redactor
from autotest.system.safe_files import confined, keep_out_of_git, write_file

_TRACE_FOLDER = ".autotest/agents"

OpenWarmRunner = Callable[[WorkFolder], AbstractContextManager[SuiteRunner]]
PrepareTests = Callable[[AgentLoop, WorkFolder], None]


@dataclass(frozen=True, slots=True, kw_only=True)
class LoopSetup:
    """One invocation of `implement` or `fix`: where it works, and with which model and options."""

    command: str
    layout: Layout
    module: Module  # the one whose tests decide
    settings: ModelSettings
    options: LoopOptions
    listener: Listener
    stop: threading.Event | None

    def run(self, state: LoopState, open_warm_runner: OpenWarmRunner, prepare_tests: PrepareTests) -> Proposal:
        """Runs the loop to its end. `prepare_tests` deals with the tests that exist before the first round."""
        root = self.layout.root
        redactor = Redactor.for_project(root, self.settings.secrets)
        with ExitStack() as resources:
            model = resources.enter_context(Model(self.settings, redactor, self.stop))
            scratch = resources.enter_context(scratch_folder(cache_folder("agents")))
            work_folder = self._copy_sources(scratch)
            tools = resources.enter_context(self._file_tools(work_folder))
            runner = resources.enter_context(self._runner(work_folder, open_warm_runner))
            trace_file = self._new_trace_file()
            trace = Trace(trace_file, redactor, self.listener)
            trace.step("Requirement", "started", state.requirement.splitlines()[0], requirement=state.requirement)
            loop = AgentLoop(
                state,
                work_folder=work_folder,
                runner=runner,
                tools=tools,
                model=model,
                options=self.options,
                trace=trace,
                redactor=redactor,
            )
            prepare_tests(loop, work_folder)
            loop.run()
            files = {name: work_folder.as_saved(name, text) for name, text in work_folder.changes().items()}

        proposal = Proposal(
            root=root,
            verdict=state.verdict,
            rounds=state.rounds,
            usage=model.usage,
            files=files,
            originals={name: work_folder.original_bytes[name] for name in files if name in work_folder.original_bytes},
            trace_file=trace_file,
            encoding=work_folder.encoding,
        )
        if files:
            write_file(root, proposal.patch_file, proposal.patch)
        return proposal

    def _copy_sources(self, scratch: Path) -> WorkFolder:
        modules = [self.module, *map(self.layout.module, self.module.dependencies)]
        source_folders = _inside_project([folder for module in modules for folder in module.source_folders])
        test_folders = _inside_project(self.module.test_folders)
        return WorkFolder(self.layout.root, scratch, source_folders, test_folders, self.module.encoding)

    @contextmanager
    def _file_tools(self, work_folder: WorkFolder) -> Iterator[Sequence[FileTool]]:
        config = self._mcp_config()
        if config is None:
            yield built_in_tools()
            return
        from autotest.agents.mcp_tools import tools_of_servers  # the SDK takes most of a second to import

        self.listener(Noted(f"File tools: the MCP servers of {config}"))
        with tools_of_servers(config, work_folder) as tools:
            yield tools

    def _mcp_config(self) -> Path | None:
        if self.options.mcp_config:
            return self.options.mcp_config
        default_file = Path.home() / ".autotest" / MCP_CONFIG_NAME
        user_file = Path(os.environ.get(MCP_CONFIG_VARIABLE) or default_file).expanduser()
        project_file = self.layout.root / MCP_CONFIG_NAME
        if project_file.is_file():
            if self.options.allow_project_mcp_config:
                return project_file
            warning = f"{project_file} starts programs, so it is read only with --mcp-config."
            self.listener(Noted(warning, is_warning=True))
        return user_file if user_file.is_file() else None

    def _runner(self, work_folder: WorkFolder, open_warm_runner: OpenWarmRunner) -> AbstractContextManager[SuiteRunner]:
        options = self.options
        if options.test_command:
            return nullcontext(CommandRunner(options.test_command, work_folder, options.timeout_seconds, self.stop))
        is_build_the_default = options.runner is None and can_build(self.layout)
        if options.runner in ("build", "maven") or is_build_the_default:
            return build_runner(work_folder, self.module.name, options, self.stop)
        return open_warm_runner(work_folder)

    def _new_trace_file(self) -> Path:
        root = self.layout.root
        name = f"{_TRACE_FOLDER}/{self.command}-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.jsonl"
        keep_out_of_git(root)
        write_file(root, name, "")
        return confined(root, name)


def require_model_and_consent(settings: ModelSettings, command: str) -> None:
    """Raises unless a model is set up and the user has agreed to run the code that it writes."""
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
