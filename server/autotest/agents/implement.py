"""`autotest implement`: code and tests for a requirement in words."""

import threading
from pathlib import Path

from autotest.agents.job import Job, require_model_and_consent
from autotest.agents.loop import Loop, State
from autotest.agents.options import LoopOptions
from autotest.agents.plain_runner import plain_runner
from autotest.agents.proposal import Proposal
from autotest.agents.verdict import declared_tests
from autotest.agents.workspace import Workspace
from autotest.build.maven.layout import read_layout
from autotest.llm.settings import ModelSettings
from autotest.model.errors import AutotestError
from autotest.model.events import Listener, ignore
from autotest.model.layout import Layout, Module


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
    if not requirement.strip():
        raise AutotestError("no-requirement", "The requirement is empty.", "Say in a sentence what the code must do.")
    require_model_and_consent(settings, "implement")
    layout = read_layout(root)

    def prepare(loop: Loop, workspace: Workspace) -> None:
        named = [name for name in workspace.originals if Path(name).stem in requirement]
        loop.state.relevant_files = tuple(named)
        existing = declared_tests({name: text for name, text in workspace.originals.items() if workspace.is_test(name)})
        if use_existing_tests and not existing:
            cause = f"There is no test under {workspace.test_folders[0]}."
            raise AutotestError("no-tests", cause, "Write one, or leave out --use-existing-tests.")
        if existing:
            loop.take_baseline()
        if use_existing_tests:
            loop.require_failing_tests()
            loop.state.relevant_files += tuple(filter(workspace.is_test, workspace.originals))
            loop.lock_tests()

    job = Job("implement", layout, _module(layout, module), settings, options, listener, stop)
    return job.run(State(requirement.strip()), lambda workspace: plain_runner(workspace, options, stop), prepare)


def _module(layout: Layout, name: str) -> Module:
    name = Path(name).as_posix()
    if module := next((module for module in layout.modules if module.name == name), None):
        return module
    names = ", ".join(module.name for module in layout.modules[:10])
    raise AutotestError(
        "no-such-module", f"{layout.root} has no module '{name}'.", f"Pass --module with one of: {names}."
    )
