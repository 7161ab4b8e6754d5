import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.conftest import REPOSITORY
from tests.lsp.shop import ORDER_TESTS, ORDERS, PRICING, add_golden_tests

pytestmark = pytest.mark.editors


def run_neovim(script, home, *arguments):
    """Gives what the script saw."""
    nvim = [REPOSITORY / ".tools/nvim/bin/nvim", "--headless", "--clean", "-n", "-l", Path(__file__).with_name(script)]
    ran = subprocess.run(
        [*nvim, REPOSITORY / "client-neovim/autotest.lua", *arguments],
        env={**os.environ, "XDG_STATE_HOME": str(home)},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def test_the_code_action_works_on_an_unsaved_buffer_and_can_be_undone(shop, tmp_path):
    seen = run_neovim("code_action.lua", tmp_path, shop / ORDERS, '@PostMapping("/{id}/cancel")')

    assert (seen["diagnostic"]["code"], seen["diagnostic"]["end_col"]) == ("untested-endpoint", seen["line_bytes"])
    assert seen["file"] == str(shop / ORDER_TESTS)
    assert "void cancel" in seen["cursor"]
    assert 'post("/orders/{id}/stop"' in (shop / ORDER_TESTS).read_text()
    assert "/stop" not in (shop / ORDERS).read_text()
    assert seen["after_undo"] == [""]
    assert sorted(seen["commands"]) == ["AutotestAudit", "AutotestCancel", "AutotestDiff", "AutotestReport"]


@pytest.mark.slow
def test_a_change_is_shown_and_accepted_beside_the_java_language_server(shop, tmp_path):
    add_golden_tests(shop, "shop")
    subprocess.run(["mvn", "-B", "-q", "test-compile", "clean"], cwd=shop, check=True)  # jdtls will download nothing
    (tmp_path / "hosts").touch()  # so that it can look no host up
    tools = REPOSITORY / ".tools/jdtls"
    jdtls = [
        tools / "bin/python",
        tools / "libexec/jdtls/bin/jdtls",
        "--java-executable",
        tools / "bin/java",
        "-data",
        tmp_path / "data",
    ]
    jdtls.append(f"--jvm-arg=-Djdk.net.hosts.file={tmp_path / 'hosts'}")

    seen = run_neovim("beside_java.lua", tmp_path, shop / PRICING, shop / ORDER_TESTS, *jdtls)

    assert list(shop.glob("target/test-classes/**/OrderControllerGeneratedTest.class")), "jdtls built nothing"
    assert (seen["passed_with_error"], seen["errors"]) == (0, [])
    assert seen["failure"].startswith("Was 200, is 409")
    assert set(seen["offered_by"]) == {"autotest", "jdtls"}
    assert "within 11 months" in (shop / ORDER_TESTS).read_text()
