import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.conftest import REPOSITORY
from tests.lsp.shop import ORDER_TESTS, ORDERS

pytestmark = pytest.mark.editors


def test_the_code_action_works_on_an_unsaved_buffer_and_can_be_undone(shop, tmp_path):
    script, configuration = Path(__file__).with_name("code_action.lua"), REPOSITORY / "client-neovim/autotest.lua"
    nvim = [REPOSITORY / ".tools/nvim/bin/nvim", "--headless", "--clean", "-n", "-l", script]
    ran = subprocess.run(
        [*nvim, configuration, shop / ORDERS, '@PostMapping("/{id}/cancel")'],
        env={**os.environ, "XDG_STATE_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert ran.returncode == 0, ran.stderr
    seen = json.loads(ran.stdout)

    assert (seen["diagnostic"]["code"], seen["diagnostic"]["end_col"]) == ("untested-endpoint", seen["line_bytes"])
    assert seen["file"] == str(shop / ORDER_TESTS)
    assert "void cancel" in seen["cursor"]
    assert 'post("/orders/{id}/stop"' in (shop / ORDER_TESTS).read_text()
    assert "/stop" not in (shop / ORDERS).read_text()
    assert seen["after_undo"] == [""]
    assert sorted(seen["commands"]) == ["AutotestAudit", "AutotestCancel", "AutotestDiff", "AutotestReport"]
