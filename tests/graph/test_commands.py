import json
import subprocess
import sys

import pytest

from autotest import cli
from tests.graph.projects import controller, graph_of


def autotest_in_new_process(*words):
    # An empty PATH shows that neither Java nor Maven is needed.
    command = [sys.executable, "-m", "autotest", *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env={"PATH": "", "PYTHONUTF8": "1"})


@pytest.fixture
def autotest(monkeypatch, capsys):
    """Runs a command in this process, whose streams and signal handlers stay pytest's."""
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(cli, "_prepare_process", lambda: None)

    def run(*words):
        status = cli.main([str(word) for word in words])
        return subprocess.CompletedProcess(words, status, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def shop(copy_project):
    return copy_project("samples/demo-springboot")


def test_endpoints_as_json_and_nothing_written(shop):
    before = sorted(shop.rglob("*"))
    run = autotest_in_new_process("endpoints", shop, "--json")
    [found] = [each for each in json.loads(run.stdout) if (each["verb"], each["path"]) == ("POST", "/orders")]

    assert (run.returncode, run.stderr, sorted(shop.rglob("*"))) == (0, "", before)
    assert (found["controller"].rpartition(".")[2], found["method"], found["module"]) == (
        "OrderController",
        "place",
        ".",
    )
    assert " place(" in (shop / found["file"]).read_text().split("\n")[found["line"] - 1]


def test_warnings_go_to_stderr_and_control_codes_stay_text(autotest, tmp_path):
    graph_of(tmp_path, controller("C", '"/\\u001b[2J" + Library.PATH'))
    run = autotest("endpoints", tmp_path)
    assert "/\\x1b[2J${Library.PATH}  C.get:1  [unresolved: Library.PATH]" in run.stdout
    assert run.stderr.startswith("warning[unresolved-path]: src/main/java/C.java:1: ")


def test_explain_in_each_format(autotest, shop):
    text, data, chart = (
        autotest("explain", shop, "--api=post /orders", f"--format={each}").stdout
        for each in ("text", "json", "mermaid")
    )
    assert "└─ OrderService.place" in text or "├─ OrderService.place" in text
    assert "OrderRepository.save  [database]" in text
    assert "body" in [each["source"] for each in json.loads(data)[0]["parameters"]]
    assert chart.startswith('flowchart LR\n  n0(["POST /orders"])\n  n1["OrderController.place"]\n  n0 --> n1')


def test_an_unknown_endpoint_or_folder_is_a_usage_error(autotest, shop):
    for run, message in (
        (autotest("explain", shop, "--api=POST /order"), "The nearest are: POST /orders"),
        (autotest("endpoints", shop / "absent"), "is not a folder"),
    ):
        assert (run.returncode, run.stdout) == (2, "")
        assert message in run.stderr
