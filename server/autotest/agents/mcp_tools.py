"""File tools from the MCP servers that `mcp.server.config.json` names."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import TextContent
from pydantic import ValidationError

from autotest.agents.file_tools import FileTool, ToolRefusal
from autotest.agents.workspace import Workspace
from autotest.llm.json_file import read_json_object
from autotest.llm.provider import Tool
from autotest.model.errors import AutotestError

WORK_FOLDER = "${workFolder}"
ANSWER_SECONDS = 120.0  # npx downloads the server on its first start
_ERROR_CODE = "mcp-config"
_SHAPE = 'Write it like {"mcpServers": {"files": {"command": "npx", "args": ["-y", "PACKAGE", "${workFolder}"]}}}.'


@contextmanager
def tools_of_servers(config: Path, workspace: Workspace) -> Iterator[list[FileTool]]:
    servers = _read_servers(config, workspace)
    with start_blocking_portal() as portal:
        # Closed without our own exception, which the SDK would hand back wrapped in groups.
        running = ExitStack()
        try:
            yield [tool for name, server in servers.items() for tool in _connect(name, server, portal, running)]
        finally:
            running.close()


def _read_servers(config: Path, workspace: Workspace) -> dict[str, StdioServerParameters]:
    entries = read_json_object(config, _ERROR_CODE).get("mcpServers")
    if not isinstance(entries, dict) or not entries:
        raise AutotestError(_ERROR_CODE, f"{config} names no server under 'mcpServers'.", _SHAPE)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("AUTOTEST_LLM_")}
    servers = {}
    for name, entry in entries.items():
        if isinstance(entry, dict) and entry.get("disabled") is True:
            continue
        try:
            server = StdioServerParameters.model_validate(entry)
        except ValidationError as error:
            wrong = ".".join(map(str, error.errors()[0]["loc"])) or "entry"
            raise AutotestError(_ERROR_CODE, f"In {config}, server '{name}' has no usable {wrong}.", _SHAPE) from None
        # A server that was given the project's own folder gets the private copy in its place.
        arguments = [WORK_FOLDER if Path(word) == workspace.root else word for word in server.args]
        server.args = [word.replace(WORK_FOLDER, str(workspace.folder)) for word in arguments]
        server.env, server.cwd = inherited | (server.env or {}), workspace.folder
        servers[name] = server
    return servers


def _connect(name: str, server: StdioServerParameters, portal: BlockingPortal, running: ExitStack) -> list[FileTool]:
    log = running.enter_context(tempfile.TemporaryFile("w+", errors="replace"))  # noqa: SIM115
    try:
        connection = Client(stdio_client(server, errlog=log), read_timeout_seconds=ANSWER_SECONDS)
        client = running.enter_context(portal.wrap_async_context_manager(connection))
        pages = [portal.call(client.list_tools)]
        while pages[-1].next_cursor:
            pages.append(portal.call(partial(client.list_tools, cursor=pages[-1].next_cursor)))
    except (OSError, MCPError, ExceptionGroup) as error:
        log.seek(0)
        said = " ".join(log.read()[-400:].split()) or getattr(error, "strerror", None) or "it did not answer"
        raise AutotestError(
            "mcp-server",
            f"The MCP server '{name}' ({server.command}) did not start: {said.rstrip('.')}.",
            "Correct its entry, or leave the file out to use the built-in file tools.",
        ) from None
    return [
        FileTool(
            Tool(tool.name, tool.description or "", tool.input_schema),
            partial(_call, portal, client, tool.name),
            is_read_only=bool(tool.annotations and tool.annotations.read_only_hint),
        )
        for page in pages
        for tool in page.tools
    ]


def _call(portal: BlockingPortal, client: Client, name: str, arguments: Mapping[str, Any]) -> str:
    try:
        result = portal.call(client.call_tool, name, dict(arguments))
    except (MCPError, RuntimeError) as error:
        raise ToolRefusal(f"The tool's server failed: {error}") from None
    text = "\n".join(part.text for part in result.content if isinstance(part, TextContent))
    if result.is_error:
        raise ToolRefusal(text)
    return text
