"""Shards, `fix`, `--repair` and MCP on a machine that has no Maven. The tests share the shop, and run in order."""

import json

import pytest

from tests.audit.commands import PRICING, REPORT, autotest, report_of
from tests.engine.audits import audit
from tests.gradle.builds import without_maven
from tests.llm.scripted_server import ScriptedServer, calls, says
from tests.mcp.test_server import CANCEL, INSTALMENTS, connected
from tests.repair.refactorings import rename

pytestmark = [pytest.mark.jvm, pytest.mark.gradle, pytest.mark.slow]
APIS = (f"--api={INSTALMENTS}", "--api=GET /products/{id}", "--max-iterations=1")


@pytest.fixture(scope="module")
def shop(copy_project, only_gradle):
    return without_maven(copy_project("samples/demo-springboot"))


def test_shards_are_merged(shop, tmp_path):
    folders = [tmp_path / "1", tmp_path / "2"]
    shards = [audit(shop, *APIS, f"--shard={each.name}/2", f"--report-dir={each}") for each in folders]

    done = autotest("merge", *folders, f"--report-dir={shop / REPORT}")

    assert done.returncode in (0, 1), done.stderr
    merged = report_of(shop / REPORT)
    for shard in shards:
        shard.assert_all_tests_passed()
    assert merged["tests"]["passed"] == sum(shard.report["tests"]["run"] for shard in shards)
    assert ([each["outcome"] for each in merged["endpoints"]], merged["warnings"]) == (["tested"] * 2, [])
    covered = [report["coverage"]["module"]["lines"]["covered"] for report in (merged, *(s.report for s in shards))]
    assert covered[0] > max(covered[1:])


def test_gradle_confirms_a_fix(shop):
    [finding] = report_of(shop / REPORT)["findings"]
    with ScriptedServer() as server:
        server.script = [calls("edit_file", path=PRICING, oldText="months < 0", newText="months < 1"), says("Fixed.")]

        done = autotest("fix", shop, "--allow-llm-execution", "--json", "--apply", *server.flags)

        assert done.returncode == 0, done.stdout + done.stderr
        assert "ArithmeticException" in server.prompt(0)
    assert json.loads(done.stdout)["files"] == [PRICING, finding["reproducer_file"]]
    assert "months < 1" in (shop / PRICING).read_text()


def test_a_repair_follows_a_renamed_class(shop):
    rename(shop, "ProductRepository", "Catalogue")

    repaired = audit(shop, "--repair", *APIS)

    repaired.assert_all_tests_passed()
    assert [file for file in repaired.report["files"] if "ProductRepository" in repaired.files[file]] == []
    assert repaired.report["changed_behaviour"] == []


def test_an_agent_tries_a_request_and_gets_tests(shop):
    with connected(shop) as agent:
        shipped = agent.call("try_request", endpoint=CANCEL, changes={"orderRepository.findById.status": "SHIPPED"})
        answer = agent.call("generate_tests", endpoints=[CANCEL])

    assert "Status: 409" in shipped
    assert answer.startswith("PASSED"), answer
    assert any("Running Gradle" in message for message in agent.progress)
