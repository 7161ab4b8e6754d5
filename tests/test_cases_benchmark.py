"""The benchmark of the search reaches into the engine, so a change there can break it unseen."""

import re
import sys

import pytest

from benchmarks import cases


@pytest.mark.jvm
def test_it_runs_both_loops_on_the_sample(copy_project, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["cases.py", str(copy_project("samples/demo-springboot")), "POST /orders"])
    monkeypatch.setattr(cases, "REQUESTS", 200)

    cases.main()

    assert re.match(r"POST /orders: search \S+/s, bare loop \S+/s", capsys.readouterr().out)
