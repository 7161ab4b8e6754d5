"""The GitHub action's script, on a runner that has installed the program before."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/github-action"


@pytest.mark.parametrize(("system", "folder"), [("Linux", "bin"), ("Windows", "Scripts")])
def test_the_program_is_found_in_the_systems_own_folder(tmp_path, system, folder):
    program = tmp_path / "spring-autotest" / folder / "autotest"
    program.parent.mkdir(parents=True)
    program.write_text("""#!/bin/sh\necho '{"status": "PASSED"}' >report.json; echo "$@" >report.md\n""")
    program.chmod(0o755)
    job = {f"INPUT_{name}": "" for name in ("MERGE", "CHANGED", "SHARD", "FAIL_ON_FINDINGS", "ARGUMENTS")}
    job |= {"INPUT_PROJECT": "app", "INPUT_REPORT_DIR": ".", "PYTHON": sys.executable, "PATH": os.environ["PATH"]}
    job |= {"INPUT_DEPTH": "application"}
    job |= {"RUNNER_OS": system, "RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": "out", "GITHUB_STEP_SUMMARY": "summary"}
    subprocess.run([SCRIPT], cwd=tmp_path, env=job, check=True)
    assert (tmp_path / "out").read_text() == "status=PASSED\n"
    assert (tmp_path / "summary").read_text() == "audit app --depth=application --report-dir=.\n"
