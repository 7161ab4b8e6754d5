"""What a caller may choose about the loop. Each field is a flag of `autotest implement` and `autotest fix`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

MCP_CONFIG_NAME = "mcp.server.config.json"
MCP_CONFIG_VARIABLE = "AUTOTEST_MCP_CONFIG"  # moves the user's own file
# The default limits for one run of the tests: in a warm JVM, and with the build or the user's command.
WARM_SECONDS = 60
BUILD_SECONDS = 600


@dataclass(frozen=True, slots=True)
class LoopOptions:
    """The limits of the loop, and how it runs tests and reaches files."""

    rounds: int = 3
    write_steps: int = 5
    test_steps: int = 12
    runner: Literal["warm", "build", "maven"] | None = None  # "maven" is the old name of "build", the default
    test_command: str | None = None  # takes the runner's place
    timeout_seconds: float | None = None  # for one run of the tests; None: the runner's own limit
    maven_arguments: tuple[str, ...] = ()
    mcp_config: Path | None = None
    allow_project_mcp_config: bool = False
    build_tool: str | None = None  # where the project has both; None leaves it to autotest.toml
