"""`autotest implement`: code and tests for a requirement in words."""

import threading
from pathlib import Path

from autotest.agents.loop import AgentLoop, LoopState
from autotest.agents.loop_setup import LoopSetup, require_model_and_consent
from autotest.agents.options import LoopOptions
from autotest.agents.plain_runner import plain_runner
from autotest.agents.proposal import Proposal
from autotest.agents.verdict import declared_tests
from autotest.agents.work_folder import WorkFolder
from autotest.build.opener import check_project, read_layout
from autotest.llm.settings import ModelSettings
from autotest.model.errors import AutotestError
from autotest.model.events import Listener, ignore
from autotest.model.layout import Layout, Module

_MAX_LISTED_MODULES = 10  # in the error for a module that does not exist


def implement(
    root: Path,
    requirement: str,
    settings: ModelSettings,
    options: LoopOptions = LoopOptions(),  # noqa: B008 - frozen
    *,
    module: str = ".",
    use_existing_tests: bool = False,
    listener: Listener = ignore,
    stop: threading.Event | None = None,
) -> Proposal:
    """Lets the agents write code and tests for the requirement. The project's sources stay untouched."""
    if not requirement.strip():
        raise AutotestError("no-requirement", "The requirement is empty.", "Say in a sentence what the code must do.")
    require_model_and_consent(settings, "implement")
    if options.build_tool:
        check_project(root, options.build_tool)
    layout = read_layout(root, options.build_tool)

    def prepare_tests(loop: AgentLoop, work_folder: WorkFolder) -> None:
        named = [name for name in work_folder.originals if Path(name).stem in requirement]
        loop.state.relevant_files = tuple(named)
        test_files = {name: text for name, text in work_folder.originals.items() if work_folder.is_test(name)}
        existing = declared_tests(test_files)
        if use_existing_tests and not existing:
            cause = f"There is no test under {work_folder.test_folders[0]}."
            raise AutotestError("no-tests", cause, "Write one, or leave out --use-existing-tests.")
        if existing:
            loop.take_baseline()
        if use_existing_tests:
            loop.require_failing_tests()
            loop.state.relevant_files += tuple(test_files)
            loop.lock_tests()

    setup = LoopSetup(
        command="implement",
        layout=layout,
        module=_module_named(layout, module),
        settings=settings,
        options=options,
        listener=listener,
        stop=stop,
    )
    return setup.run(
        LoopState(requirement.strip()), lambda work_folder: plain_runner(work_folder, options, stop), prepare_tests
    )


def _module_named(layout: Layout, name: str) -> Module:
    name = Path(name).as_posix()
    for module in layout.modules:
        if module.name == name:
            return module
    names = ", ".join(module.name for module in layout.modules[:_MAX_LISTED_MODULES])
    raise AutotestError(
        "no-such-module", f"{layout.root} has no module '{name}'.", f"Pass --module with one of: {names}."
    )
