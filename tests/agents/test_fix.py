"""`autotest fix` on a bug that a real audit found."""

import json
from functools import partial

import pytest

from autotest.cli import main
from tests.audit.commands import PRICING, snapshot
from tests.llm.scripted_server import calls, says

pytestmark = pytest.mark.jvm


def edits(old, new):
    return [calls("edit_file", path=PRICING, oldText=old, newText=new), says("Fixed.")]


def run_fix(server, root, capsys, *flags):
    status = main(["fix", str(root), "--allow-llm-execution", "--json", *server.flags, *flags])
    printed = capsys.readouterr()
    return status, json.loads(printed.out) if printed.out else printed.err


def sources(root):
    return {name: digest for name, digest in snapshot(root).items() if name.endswith(".java")}


def test_a_fix_that_breaks_another_test_is_corrected_and_only_shown(audited_with_model, server, capsys):
    root, before = audited_with_model.root, sources(audited_with_model.root)
    server.script = [*edits("months < 0", "months < 99"), *edits("months < 99", "months < 1")]
    status, result = run_fix(server, root, capsys, "--runner=warm")
    assert (status, result["rounds"], result["applied"]) == (0, 2, False), result
    assert "ArithmeticException" in server.prompt(0) and "OrderControllerGeneratedTest" in server.prompt(2)
    assert "+        if (months < 1 || months > MAX_MONTHS) {" in result["diff"]
    assert sources(root) == before


def test_maven_confirms_a_fix_and_apply_writes_it_with_its_reproducer(audited_with_model, server, capsys, request):
    root, [finding] = audited_with_model.root, audited_with_model.report["findings"]
    request.addfinalizer(partial((root / PRICING).write_bytes, (root / PRICING).read_bytes()))
    request.addfinalizer(partial((root / finding["reproducer_file"]).unlink, missing_ok=True))
    server.script = edits("months < 0", "months < 1")
    status, result = run_fix(server, root, capsys, "--finding", finding["key"], "--apply")
    assert (status, result["files"]) == (0, [PRICING, finding["reproducer_file"]]), result
    assert "months < 1" in (root / PRICING).read_text() and (root / finding["reproducer_file"]).is_file()


@pytest.mark.parametrize(("wanted", "cause"), [("Other.java:1", "No finding matches"), ("nothing", "Pricing.java:")])
def test_an_unknown_finding_lists_the_known_ones(audited_with_model, server, capsys, wanted, cause):
    status, message = run_fix(server, audited_with_model.root, capsys, "--finding", wanted)
    assert status == 2 and cause in message
