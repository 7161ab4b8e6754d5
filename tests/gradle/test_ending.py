"""Gradle's JVM leaves our process group, and must still end with us."""

import os
import subprocess
import sys
import time

import psutil
import pytest

pytestmark = [pytest.mark.jvm, pytest.mark.gradle, pytest.mark.slow]
COMPILE = """import pathlib, sys; from autotest.build.opener import open_build
with open_build(pathlib.Path(sys.argv[1])) as build: build.compile(["."])"""


def test_no_daemon_outlives_a_killed_run(tmp_path, with_gradle):
    started = tmp_path / "started"
    (tmp_path / "app").mkdir()
    (tmp_path / "app/settings.gradle").write_text(f"new File('{started.as_posix()}').text = ''\nsleep(600_000)\n")
    ours = subprocess.Popen([sys.executable, "-c", COMPILE, tmp_path / "app"], env=os.environ | with_gradle(8))
    deadline = time.monotonic() + 300
    while not started.exists() and ours.poll() is None and time.monotonic() < deadline:
        time.sleep(0.1)
    jvms = [child for child in psutil.Process(ours.pid).children(recursive=True) if child.name() == "java"]

    ours.kill()
    ours.wait()

    _, alive = psutil.wait_procs(jvms, timeout=30)
    left = [jvm for jvm in alive if jvm.status() != psutil.STATUS_ZOMBIE]
    for jvm in left:
        jvm.kill()
    assert (started.exists(), len(jvms), left) == (True, 2, [])
