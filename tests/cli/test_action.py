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


@pytest.mark.parametrize(
    ("exit_status", "fails_on_changes", "status", "jobs_status"),
    [
        (0, "true", "UNCHANGED", 0),
        (1, "false", "CHANGED", 0),
        (1, "true", "CHANGED", 1),
        (3, "true", "INCONCLUSIVE", 3),
    ],
)
def test_a_diff_becomes_the_summary_and_fails_the_job_only_on_request(
    tmp_path, exit_status, fails_on_changes, status, jobs_status
):
    program = tmp_path / "spring-autotest/bin/autotest"
    program.parent.mkdir(parents=True)
    program.write_text(f"""#!/bin/sh\necho "$@" >diff.md; exit {exit_status}\n""")
    program.chmod(0o755)
    job = {"INPUT_MERGE": "", "INPUT_ARGUMENTS": "--all", "INPUT_PROJECT": "app", "INPUT_REPORT_DIR": "."}
    job |= {"INPUT_DIFF": "origin/main", "INPUT_FAIL_ON_CHANGES": fails_on_changes, "INPUT_FAIL_ON_FINDINGS": "true"}
    job |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": "out", "GITHUB_STEP_SUMMARY": "summary"}
    done = subprocess.run([SCRIPT], cwd=tmp_path, env=job | {"PATH": os.environ["PATH"]})
    assert (done.returncode, (tmp_path / "out").read_text()) == (jobs_status, f"status={status}\n")
    assert (tmp_path / "summary").read_text() == "diff app --base=origin/main --report-dir=. --all\n"
