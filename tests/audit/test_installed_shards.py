"""A team's CI in small: three shards at once on one project, each from another kind of install, and the merge.

The audits are what takes the time, so the installs and the shards share them.
"""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from uv import find_uv_bin

from autotest.api import read_report
from tests.audit.commands import autotest, commit_all, report_of, snapshot
from tests.conftest import REPOSITORY

pytestmark = [pytest.mark.jvm, pytest.mark.slow]

PACKAGED = ("pyproject.toml", "README.md", "LICENSE", "server", "launcher-npm")


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installs")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)
        patch.setenv("LOCALAPPDATA", str(folder))  # where the launcher keeps its environment
        yield folder


@pytest.fixture(scope="module")
def commands(outside):
    """The command as installed from the wheel, from a git URL and by npx."""
    source = outside / "source"
    source.mkdir()
    for name in PACKAGED:
        (shutil.copytree if (REPOSITORY / name).is_dir() else shutil.copy)(REPOSITORY / name, source / name)
    shutil.copy(REPOSITORY / ".gitignore", source)
    commit_all(source)
    run("npm", "pack", source / "launcher-npm", cwd=outside)
    (wheel,), (tarball,) = source.glob("launcher-npm/wheel/*.whl"), outside.glob("*.tgz")
    for name, requirement in (("spring-autotest", wheel), ("from-git", f"spring-autotest @ git+{source.as_uri()}")):
        run(find_uv_bin(), "venv", "--python", sys.executable, outside / name)
        run(find_uv_bin(), "pip", "install", "--python", outside / name, requirement)
    run("npm", "install", "--prefix", outside, "--no-audit", "--no-fund", tarball)
    shutil.rmtree(source)
    npx = ["npx", "--prefix", outside, "--no", "--", "autotest"]
    return [[outside / "spring-autotest/bin/autotest"], [outside / "from-git/bin/autotest"], npx]


@pytest.fixture(scope="module")
def sharded(commands, outside, copy_project):
    root = copy_project("samples/demo-springboot")

    def audit(index):
        words = [*commands[index - 1], root, f"--shard={index}/3", f"--report-dir=shards/{index}"]
        return subprocess.run(list(map(str, words)), cwd=outside, capture_output=True, text=True, timeout=900)

    with ThreadPoolExecutor(3) as pool:
        for done in pool.map(audit, (1, 2, 3)):
            assert done.returncode in (0, 1), done.stderr
            assert "Traceback" not in done.stderr
    return root


@pytest.fixture(scope="module")
def merged(sharded, outside):
    """By the GitHub Action's script, which finds the wheel's environment where it would make its own."""
    inputs = dict.fromkeys(("PROJECT", "CHANGED", "SHARD", "FAIL_ON_FINDINGS"), "")
    inputs |= {"MERGE": "shards", "REPORT_DIR": "the report", "ARGUMENTS": "--json\n"}
    job = {
        "RUNNER_TEMP": str(outside),
        "GITHUB_OUTPUT": "output",
        "GITHUB_STEP_SUMMARY": "summary",
        "PYTHON": sys.executable,
    }
    job |= {f"INPUT_{name}": value for name, value in inputs.items()}
    run(REPOSITORY / "scripts/github-action", cwd=outside, env={**os.environ, **job})
    return outside / "the report"


def test_three_shards_give_what_one_run_gives(audited, merged):
    whole, joined = audited.report, report_of(merged)
    for field in ("status", "tests", "coverage", "endpoints", "findings", "files", "warnings"):
        assert joined[field] == whole[field], field
    assert snapshot(merged / "tests") == {file: audited.after[file] for file in whole["files"]}


def test_audits_at_the_same_time_do_not_write_over_each_other(sharded, outside):
    """Both add to the shared fixtures, so the later one may have to keep its tests out."""
    reports = [read_report(outside / "shards" / index) for index in "12"]
    delivered = [report for report in reports if not report.notices]
    assert {notice.code for report in reports for notice in report.notices} <= {"edited-meanwhile"}
    written = {path.relative_to(sharded).as_posix(): path.read_text("utf-8") for path in sharded.rglob("generated/*")}
    assert written.keys() == {file for report in delivered for file in report.test_files}
    assert any(report.test_files.items() <= written.items() for report in delivered)


def test_the_action_hands_over_status_and_summary(merged, outside):
    assert (outside / "output").read_text() == "status=PASSED\n"
    assert (outside / "summary").read_bytes() == (merged / "report.md").read_bytes()


@pytest.mark.parametrize(("given", "cause"), [("12", "No report of shard 3/3"), ("1223", "2/3 is given twice")])
def test_a_merge_needs_each_shard_once(sharded, outside, given, cause):
    done = autotest("merge", *(f"shards/{index}" for index in given), "--report-dir=no", cwd=outside)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_the_launcher_passes_on_arguments_exit_status_and_signals(commands, outside, copy_project):
    launcher = outside / "node_modules/.bin/autotest"
    refused = subprocess.run([launcher, "it's $HOME"], capture_output=True, text=True)
    assert (refused.returncode, "it's $HOME does not exist" in refused.stderr) == (2, True)
    with subprocess.Popen(
        [launcher, copy_project("samples/demo-springboot")], stderr=subprocess.PIPE, text=True
    ) as audit:
        assert any(line.startswith("Compiling") for line in audit.stderr)
        audit.send_signal(signal.SIGTERM)
        assert "Interrupted" in audit.stderr.read()
    assert audit.returncode == 130
