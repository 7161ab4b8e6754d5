"""A coding agent asks for flows, on the real worker and H2."""

import pytest

from tests.audit.commands import edit
from tests.mcp.test_server import connected

pytestmark = pytest.mark.jvm


def test_an_agent_learns_why_the_application_does_not_start_and_then_gets_flows(copy_project):
    root = copy_project("tests/fixtures/notes")
    schema = root / "src/main/resources/schema.sql"
    asked = {"endpoints": ["POST /notes"], "depth": "application", "verify": False}
    with connected(root) as agent:
        edit(schema, "bigint", "hugeint")
        answer = agent.call("generate_tests", **asked)
        assert "Notice: The application did not start" in answer and "HUGEINT" in answer.upper()
        assert "NoteControllerGeneratedTest.java" in answer and "Flow" not in answer

        edit(schema, "hugeint", "bigint")
        assert "NoteControllerFlowGeneratedTest.java" in agent.call("generate_tests", **asked)
        key = agent.call("findings").split()[0]
        assert "This script signs in" in agent.call("findings", key=key)
