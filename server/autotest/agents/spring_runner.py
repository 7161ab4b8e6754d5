"""Runs a finding's reproducer and the generated tests of a Spring project in a warm module."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from autotest.agents.build_runner import create_build
from autotest.agents.options import LoopOptions
from autotest.agents.plain_runner import suite_run_of
from autotest.agents.verdict import SuiteRun
from autotest.agents.work_folder import WorkFolder
from autotest.engine.session import GenerationOptions
from autotest.model.errors import AutotestError
from autotest.workspace.job_control import JobControl
from autotest.workspace.warm_module import ModuleInputs, PrivateBuild, WarmModule


class SpringRunner:
    """Reloads the agents' changes into one guarded JVM for all rounds. It leaves out the project's own tests."""

    framework = "JUnit"

    def __init__(self, warm: WarmModule, inputs: ModuleInputs, job: JobControl, work_folder: WorkFolder) -> None:
        self._warm = warm
        self._inputs = inputs
        self._job = job
        self._work_folder = work_folder
        self._ever_changed: set[str] = set()  # a source that was changed back must be compiled again too

    def run(self, changes: Mapping[str, str]) -> SuiteRun:
        folder = self._work_folder
        files = {**folder.originals, **changes}
        self._ever_changed |= {name for name in changes if not folder.is_test(name)}
        sources = {name: folder.as_saved(name, files[name]) for name in self._ever_changed if name in files}
        tests = folder.generated_and_changed_tests(changes)

        with self._warm.use(self._inputs, self._job, watches_stop=True) as session:
            try:
                if sources:
                    session.reload(sources)
            except AutotestError as error:
                return SuiteRun(compile_errors=(error.message,))
            try:
                run = session.run_tests(tests)
            except AutotestError as error:
                return SuiteRun(problem=error.message)
        return suite_run_of(run.compile_errors, run.results)


@contextmanager
def spring_runner(
    work_folder: WorkFolder, module: str, options: LoopOptions, stop: threading.Event | None
) -> Iterator[SpringRunner]:
    """Opens a runner for the module, and ends its JVM afterwards."""
    origin = PrivateBuild(create=lambda _listener, job_stop: create_build(work_folder, options, job_stop))
    inputs = ModuleInputs(module, origin, GenerationOptions())
    job = JobControl(stop=stop)
    with closing(WarmModule()) as warm:
        warm.start(inputs, job)  # before the first question, so that a broken build costs no tokens
        yield SpringRunner(warm, inputs, job, work_folder)
