"""When a warm module starts, reloads, restarts and ends. The build and the JVM are fakes that log their calls."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from autotest.engine.session import GenerationOptions
from autotest.jvm.client import JvmLost
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.events import Progressed
from autotest.workspace.job_control import JobControl
from autotest.workspace.warm_module import ModuleInputs, Precompiled, PrivateBuild, WarmModule

DEADLINE_SECONDS = 30  # only so that a broken test ends
STARTED = ["open build", "compile app", "start app"]
CLOSED = ["end session", "close build"]


class FakeModule(str):
    """A compiled module, which prints as its name."""

    kotlin = None
    root = Path()
    source_folders = ()


class FakeProject:
    """Stands for the project on disk and for its build."""

    def __init__(self):
        self.calls = []
        self.on_disk = {"A.java": "1"}
        self.compiles = True
        self.tool_jars = None

    def create(self, listener, stop):
        self.listener = listener
        self.stop = stop
        return self

    def __enter__(self):
        self.calls.append("open build")
        self.digests = dict(self.on_disk)
        return self

    def __exit__(self, *_):
        self.calls.append("close build")

    def set_stop(self, stop):
        self.stop = stop

    def sync(self, overlays=None):
        self.digests = {**self.on_disk, **(overlays or {})}

    def compile(self, names):
        self.calls.append(f"compile {names[0]}")
        self.require_good_code()
        return {name: FakeModule(name) for name in names}

    def add_test_dependencies(self):
        self.on_disk["pom.xml"] = "with dependencies"

    def require_good_code(self):
        if not self.compiles:
            raise AutotestError("compile-failed", "A.java does not compile.", "Fix it.")

    def inputs(self, sources=None, **changes):
        inputs = ModuleInputs(
            module="app",
            origin=PrivateBuild(self.create),
            options=GenerationOptions(),
            read_environment=lambda: self.on_disk.get("pom.xml"),
            source_digests={"A.java": "1"} if sources is None else sources,
            read_source=str.encode,
        )
        return replace(inputs, **changes)

    def take_calls(self):
        calls = list(self.calls)
        self.calls.clear()
        return calls


@pytest.fixture
def project(monkeypatch):
    project = FakeProject()

    class FakeSession:
        def __init__(self, module, *_):
            self.closed = threading.Event()
            project.calls.append(f"start {module}")

        def reload(self, sources):
            project.require_good_code()
            project.calls.append(f"reload {' '.join(sources)}")

        def close(self):
            project.calls.append("end session")
            self.closed.set()

    monkeypatch.setattr("autotest.engine.session.ModuleSession", FakeSession)
    return project


@pytest.fixture
def warm(project):
    """A module that has been used once."""
    module = WarmModule()
    use(module, project.inputs())
    assert project.take_calls() == STARTED
    return module


def use(module, inputs, job=None):
    with module.use(inputs, job or JobControl()) as session:
        return session


def test_the_same_inputs_need_no_work(warm, project):
    assert not warm.is_stale(project.inputs())
    assert use(warm, project.inputs()) is use(warm, project.inputs())
    assert project.take_calls() == []


def test_a_module_that_is_not_running_is_not_stale(project):
    assert not WarmModule().is_stale(project.inputs())


def test_only_changed_and_new_sources_are_reloaded(warm, project):
    events = []
    use(warm, project.inputs({"A.java": "1", "B.java": "1"}), JobControl(events.append))
    edited = project.inputs({"A.java": "2", "B.java": "1"})
    assert warm.is_stale(edited)
    use(warm, edited)
    assert project.take_calls() == ["reload B.java", "reload A.java"]
    assert events == [Progressed("Compiling your changes")]
    assert not warm.is_stale(edited)


def test_a_source_that_did_not_compile_is_tried_again(warm, project):
    edited = project.inputs({"A.java": "2"})
    project.compiles = False
    with pytest.raises(AutotestError, match="does not compile"):
        use(warm, edited)
    project.compiles = True
    use(warm, edited)
    assert project.take_calls() == ["reload A.java"]


@pytest.mark.parametrize("change", [{"sources": {}}, {"read_environment": lambda: "other"}])
def test_a_deleted_source_or_another_environment_restarts(warm, project, change):
    assert warm.is_stale(project.inputs(**change))
    use(warm, project.inputs(**change))
    assert project.take_calls() == CLOSED + STARTED


def test_adding_test_dependencies_restarts_nothing(warm, project):
    warm.add_test_dependencies(project.inputs(), JobControl())
    assert "pom.xml" in project.on_disk
    use(warm, project.inputs())
    assert project.take_calls() == []


def test_unsaved_texts_are_compiled_in_place_of_the_files(project):
    use(WarmModule(), project.inputs(origin=PrivateBuild(project.create, lambda: {"A.java": "typed"})))
    assert project.digests == {"A.java": "typed"}


def test_following_the_disk_restarts_the_jvm_and_keeps_the_build(warm, project):
    inputs = project.inputs(origin=PrivateBuild(project.create, follows_disk=True))
    use(warm, inputs)
    assert project.take_calls() == []
    project.on_disk["A.java"] = "2"
    use(warm, inputs)
    assert project.take_calls() == ["end session", "compile app", "start app"]
    use(warm, replace(inputs, module="api"))
    assert project.take_calls() == ["end session", "compile api", "start api"]


def test_precompiled_modules_take_turns_and_open_no_build(project):
    module = WarmModule()
    for name in ("app", "app", "api"):
        use(module, ModuleInputs(name, Precompiled(FakeModule(name), tool_jars=None), GenerationOptions()))
    assert project.take_calls() == ["start app", "end session", "start api"]


def test_a_start_that_fails_releases_the_build(project):
    project.compiles = False
    with pytest.raises(AutotestError):
        use(WarmModule(), project.inputs())
    assert project.take_calls() == ["open build", "compile app", "close build"]


def test_the_build_reports_to_the_current_job_and_stops_with_it(warm, project):
    events = []
    job = JobControl(events.append)
    with warm.use(project.inputs(), job):
        project.listener(Progressed("during"))
    project.listener(Progressed("after"))
    assert events == [Progressed("during")]
    assert project.stop is job.stop


def test_cancelling_interrupts_the_jvm_and_the_next_use_starts_afresh(warm, project):
    job = JobControl()
    with pytest.raises(Cancelled), warm.use(project.inputs(), job) as session:
        job.cancel()
        assert session.closed.wait(DEADLINE_SECONDS)
        raise OSError("the pipe broke")
    assert project.take_calls() == ["end session", *CLOSED]
    assert use(warm, project.inputs()) is not session


def test_cancelling_work_that_watches_the_stop_flag_keeps_the_jvm(warm, project):
    job = JobControl()
    with pytest.raises(Cancelled), warm.use(project.inputs(), job, watches_stop=True) as session:
        job.cancel()
        job.raise_if_cancelled()
    assert use(warm, project.inputs()) is session
    assert project.take_calls() == []


def test_a_job_that_waits_for_its_turn_can_be_cancelled(warm, project):
    waiting = JobControl()
    with ThreadPoolExecutor(1) as threads, warm.use(project.inputs(), JobControl()):
        second = threads.submit(use, warm, project.inputs(), waiting)
        waiting.cancel()
        assert isinstance(second.exception(DEADLINE_SECONDS), Cancelled)
        assert warm.is_busy
    assert project.take_calls() == []


def test_a_lost_jvm_is_explained(warm, project):
    with pytest.raises(AutotestError) as raised, warm.use(project.inputs(), JobControl()):
        raise JvmLost(timed_out=False, output="")
    assert raised.value.code == "worker-lost"
    assert not warm.is_busy


def test_a_suspended_module_holds_nothing_and_keeps_others_out(warm, project):
    with warm.suspended(JobControl()):
        assert project.take_calls() == CLOSED
        assert warm.is_busy
    use(warm, project.inputs())
    assert project.take_calls() == STARTED


def test_kotlin_that_only_the_build_can_compile_restarts_the_module(project, warm):
    use(warm, project.inputs({"A.java": "1", "B.kt": "1"}))
    assert project.take_calls() == CLOSED + STARTED
