import json
import os
import shlex
import subprocess
import sys
import tomllib

import pytest

from autotest import __version__
from autotest.cli import parse_arguments
from tests.audit.commands import AUTOTEST, REPORT, autotest, commit_all, report_of, snapshot
from tests.conftest import REPOSITORY


@pytest.fixture
def shop(copy_project):
    return copy_project("samples/demo-springboot")


def test_audit_is_the_default_and_the_rest_goes_to_maven():
    arguments = parse_arguments(["shop", "--seed", "3", "--line-target=90%", "--", "-Pci", "--seed", "--"])
    assert (arguments.command, arguments.seed, arguments.line_target) == ("audit", 3, 90)
    assert arguments.maven_arguments == ("-Pci", "--seed", "--")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("endpionts .", "Did you mean 'endpoints'?"),
        (". --report-dir=src/test/java/report", "the build compiles all that is in src/test/java"),
        (". --shard=4/3", "'4/3' is not I/N"),
        (". --line-target=101", "from 0 to 100"),
        (". --budget=nan", "seconds above 0"),
        (". --max-iterations=0", "1 or more"),
        (". --upd", "unrecognized arguments: --upd"),
        ("nowhere", "no-such-folder"),
        (". --api='get /order'", "The nearest are: GET /orders"),
        (". --changed", "no repository"),
        (". --report-dir=pom.xml/report", "is not a folder"),
        ("merge src --report-dir=out", "holds no report"),
    ],
)
def test_wrong_usage_names_the_cause_and_changes_nothing(shop, words, cause):
    before = snapshot(shop)
    done = autotest(*shlex.split(words), cwd=shop, env={"GIT_CEILING_DIRECTORIES": str(shop.parent)})
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert snapshot(shop) == before


def test_one_version_everywhere():
    assert autotest("--version").stdout == f"spring-autotest {__version__}\n"
    assert tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["version"] == __version__
    assert json.loads((REPOSITORY / "launcher-npm/package.json").read_text())["version"] == __version__


def test_help_loads_no_library():
    done = subprocess.run([sys.executable, "-X", "importtime", *AUTOTEST[1:], "--help"], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "examples:" in done.stdout
    assert "argparse" in loaded
    assert not loaded & {"rich", "jinja2", "lxml", "pydantic", "httpx", "tree_sitter", "pygls", "mcp", "yaml", "psutil"}


def test_bash_completes_flags():
    ask = 'COMP_WORDS=(autotest audit --fail-); COMP_CWORD=2; _shtab_autotest; echo "${COMPREPLY[@]}"'
    script = autotest("completion", "bash").stdout + ask
    assert subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout == "--fail-on-findings\n"


def test_analysis_needs_no_jvm(shop):
    done = autotest(shop, "--analyze-only", "--api=post /orders", "--json", env={"PATH": "", "JAVA_HOME": ""})
    files = json.loads(done.stdout)["files"]
    assert "Test generation: template (LLM disabled or apiUrl not configured)" in done.stderr
    assert files
    assert all(os.path.commonpath([file, shop / REPORT]) == str(shop / REPORT) for file in files)
    assert not list(shop.rglob("*GeneratedTest.java"))


def test_without_maven_only_templates_are_written(shop):
    without_tools = {"PATH": "", "MAVEN_HOME": "", "M2_HOME": ""}
    assert "no-maven" in autotest(shop, env=without_tools).stderr
    assert autotest(shop, env={**without_tools, "AUTOTEST_RUN_MAVEN": "false"}).returncode == 0
    report = report_of(shop / REPORT)
    assert (report["status"], report["coverage"]) == ("INCONCLUSIVE", None)
    assert {endpoint["outcome"] for endpoint in report["endpoints"]} == {"unverified"}
    assert len(list((shop / "src/test/java").rglob("*GeneratedTest.java"))) == 2


def test_a_diff_that_affects_nothing_does_not_fail_the_job(shop):
    commit_all(shop)
    done = autotest("--json", "--changed", shop)
    assert (done.returncode, json.loads(done.stdout)["endpoints"]) == (0, [])
