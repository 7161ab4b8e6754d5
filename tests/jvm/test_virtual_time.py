"""Delays and other threads in a real worker, with no Spring. `Delays.java` plays the cases."""

import contextlib
from pathlib import Path

import pytest

from autotest.build.opener import open_build
from autotest.jvm.assembly import assemble
from autotest.jvm.client import JvmLost
from autotest.jvm.workbench import Workbench
from autotest.model.expressions import Static

pytestmark = pytest.mark.jvm

# Many of the delays last for hours, so a case that waited for real would miss its deadline.
EVENTS = {
    "inOrder": "answer sleeper timer pool",
    "afterShutdown": "answer task",
    "periodic": "answer pool timer",
    "awaitedTicks": "tick tick tick answer",
    "timeoutAfterItsWork": "work answer",
    "timeoutBeforeItsWork": "timeout answer work",
    "joined": "work answer",
    "longWait": "work answer stopped:sleep",
    "poller": "answer task",
    "loop": "answer stopped:hang",
}
EVENTS_SINCE_JAVA_9 = {"delayedExecutor": "answer stopped:exit"}
VERSIONS = [(17, 999), *(pytest.param((each, each), marks=pytest.mark.jdks) for each in (8, 25))]


@pytest.mark.parametrize("versions", VERSIONS)
def test_a_case_runs_its_delayed_work_in_order_and_leaves_nothing_running(versions, copy_project, find_jdk):
    jdk = find_jdk(*versions)
    source = Path(__file__).with_name("Delays.java")
    expected = EVENTS if jdk.version == 8 else EVENTS | EVENTS_SINCE_JAVA_9
    with (
        open_build(copy_project("samples/demo-springboot")) as build,
        contextlib.closing(Workbench(jdk, [], build.tool_jars)) as worker,
    ):
        folder = worker.new_folder()
        hooks = assemble(jdk, [], build.tool_jars).agent
        assert worker.compile({source.name: source.read_text()}, folder, [hooks]) == []
        worker.load([folder], [folder])

        assert {name: worker.evaluate(Static("Delays", name)).text for name in expected} == expected

        with pytest.raises(JvmLost):
            worker.evaluate(Static("Delays", "swallowingLoop"))
        assert not worker.is_alive
