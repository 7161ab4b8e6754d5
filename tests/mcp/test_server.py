"""The official SDK's client drives `autotest mcp` over stdio."""

import os
import sys
from contextlib import contextmanager
from functools import partial

import anyio
import psutil
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.audit.commands import PRICING, edit

CANCEL = "POST /orders/{id}/cancel"
INSTALMENTS = "GET /orders/{id}/instalments"


class Agent:
    def __init__(self, root, portal, client):
        self.root, self.portal, self.client = root, portal, client
        self.progress = []

    def call(self, tool, *, fails=False, **arguments):
        async def note(progress, total, message):
            self.progress.append(message)

        result = self.portal.call(partial(self.client.call_tool, tool, arguments, progress_callback=note))
        assert result.is_error == fails, result.content
        return result.content[0].text


@contextmanager
def connected(root):
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "autotest", "mcp", str(root)], env={**os.environ}
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Agent(root, portal, client)


@pytest.fixture(scope="module")
def agent(copy_project):
    with connected(copy_project("samples/demo-springboot")) as connection:
        yield connection


def test_lists_and_explains_endpoints(agent):
    tools = {tool.name: tool.annotations.read_only_hint for tool in agent.portal.call(agent.client.list_tools).tools}
    assert len(tools) == 7
    running = {name for name, is_read_only in tools.items() if not is_read_only}
    assert running == {"try_request", "generate_tests", "diff_behaviour"}
    assert agent.call("list_endpoints", containing="CANCEL").startswith(f"{CANCEL}  OrderController.cancel  src/")
    assert "OrderService.requireOpen" in agent.call("explain_endpoint", endpoint=CANCEL)
    assert f"The nearest are: {CANCEL}" in agent.call("explain_endpoint", endpoint="POST /order/x/cancl", fails=True)


def test_sees_a_new_file_and_pages_its_endpoints(agent):
    mappings = "".join(f'@GetMapping("/many/{n:02}") void m{n}() {{}}' for n in range(70))
    file = agent.root / "src/main/java/Many.java"
    file.write_text(f"import org.springframework.web.bind.annotation.*; @RestController class Many {{{mappings}}}")
    first, second = (agent.call("list_endpoints", containing="many", offset=offset) for offset in (0, 50))
    file.unlink()
    assert first.splitlines()[-1] == "[20 more lines: call again with offset=50]"
    assert second.startswith("GET /many/50") and len(second.splitlines()) == 20
    assert agent.call("list_endpoints", containing="many") == "No endpoint matches."


@pytest.mark.jvm
def test_cancelling_ends_the_work_and_its_processes(agent):
    def jvms():
        [server] = [each for each in psutil.Process().children() if str(agent.root) in each.cmdline()]
        return [each for each in server.children(recursive=True) if each.name() == "java"]

    async def start_and_cancel():
        with anyio.fail_after(120):
            async with anyio.create_task_group() as group:
                group.start_soon(agent.client.call_tool, "generate_tests", {})
                while not (started := jvms()):
                    await anyio.sleep(0.1)
                assert not (await agent.client.call_tool("list_endpoints", {})).is_error
                group.cancel_scope.cancel()
        return started

    started = agent.portal.call(start_and_cancel)
    assert psutil.wait_procs(started, timeout=60)[1] == []
    assert "Status: 200" in agent.call("try_request", endpoint=CANCEL)  # it would wait for an audit that went on
    assert "generate_tests first" in agent.call("findings", fails=True)
    assert not list(agent.root.rglob("*GeneratedTest.java"))


@pytest.mark.jvm
def test_tries_requests_in_the_warm_context(agent):
    usual = agent.call("try_request", endpoint=CANCEL)
    assert "Status: 200" in usual and "orderRepository.findById.status = " in usual
    shipped = agent.call("try_request", endpoint=CANCEL, changes={"orderRepository.findById.status": "SHIPPED"})
    assert "Status: 409" in shipped and "has already shipped" in shipped
    assert "no input named" in agent.call("try_request", endpoint=CANCEL, changes={"state": 1}, fails=True)
    assert "ArithmeticException" in agent.call("try_request", endpoint=INSTALMENTS, changes={"query.months": 0})


@pytest.mark.jvm
def test_generates_tests_and_reports_gaps_and_findings(agent):
    edit(agent.root / PRICING, "if (months < 0 ||", "if (months * months == 2 || months < 0 ||")
    answer = agent.call("generate_tests", endpoints=[INSTALMENTS])
    assert answer.startswith("PASSED") and "OrderControllerGeneratedTest.java" in answer
    assert any("Searching" in message for message in agent.progress)
    gaps = agent.call("coverage_gaps", file="Pricing")
    assert f"reached by {INSTALMENTS}" in gaps and "(5 of 6 branches): if (months * months == 2" in gaps
    details = agent.call("findings", key=agent.call("findings").partition("  ")[0])
    assert "server-error" in details and "curl " in details and "@Test" in details
    edit(agent.root / PRICING, "months * months == 2 || ", "")
    assert "changed since it was measured" in agent.call("coverage_gaps", file="Pricing")
