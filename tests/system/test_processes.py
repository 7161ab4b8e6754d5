import os
import signal
import subprocess
import sys

import psutil
import pytest

from autotest.system.processes import KEPT_HEAD_BYTES, KEPT_TAIL_BYTES, kill_process, run_process, start_process
from tests.audit.commands import assert_all_end

# A child that starts a grandchild, as Maven starts Surefire's fork, and prints both ids.
FAMILY = """import os, subprocess, sys, time
fork = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
print(os.getpid(), fork.pid, flush=True)
time.sleep(120)"""
OWNER = f"""import sys, time
from autotest.system.processes import start_process
child = start_process([sys.executable, "-c", {FAMILY!r}])
print(child.stdout.readline().decode(), flush=True)
time.sleep(120)"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_no_descendant_outlives_us(number):
    # A shell ignores SIGINT in its background jobs, and children inherit that.
    script = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{OWNER}"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as owner:
        owner.stdout.readline()
        descendants = psutil.Process(owner.pid).children(recursive=True)
        os.kill(owner.pid, number)
    assert len(descendants) == 3  # with the reaper
    assert_all_end(descendants)


def test_killing_a_child_ends_its_children_even_if_it_died_first():
    child = start_process([sys.executable, "-c", FAMILY])
    family = [psutil.Process(int(pid)) for pid in child.stdout.readline().split()]
    child.kill()
    child.wait()
    kill_process(child)
    kill_process(child)
    child.stdout.close()
    assert_all_end(family)


def test_a_hang_ends_at_the_time_limit():
    assert run_process([sys.executable, "-c", "import time; time.sleep(120)"], timeout_seconds=0.2).timed_out


def test_a_flood_keeps_its_start_and_its_end():
    flood = "print('first'); [print('x' * 999_999) for _ in range(40)]; print('last')"
    output = run_process([sys.executable, "-c", flood], timeout_seconds=120).output
    assert output.startswith("first") and output.endswith("last\n") and "bytes of output left out" in output
    assert len(output) < KEPT_HEAD_BYTES + KEPT_TAIL_BYTES + 100_000


def test_children_do_not_get_the_models_key(monkeypatch):
    monkeypatch.setenv("AUTOTEST_LLM_KEY", "sk-secret")
    output = run_process(
        [sys.executable, "-c", "import os; print(os.environ)"], timeout_seconds=60, env={"A": "given"}
    ).output
    assert "given" in output and "sk-secret" not in output
