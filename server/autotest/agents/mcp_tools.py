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
from autotest.agents.work_folder import WorkFolder
from autotest.llm.json_file import read_json_object
from autotest.llm.provider import Tool
from autotest.model.errors import AutotestError

_WORK_FOLDER_PLACEHOLDER = "${workFolder}"
_ANSWER_SECONDS = 120.0  # npx downloads the server on its first start
_QUOTED_LOG_CHARACTERS = 400  # from the end of what a server wrote before it failed
_ERROR_CODE = "mcp-config"
_EXAMPLE = 'Write it like {"mcpServers": {"files": {"command": "npx", "args": ["-y", "PACKAGE", "${workFolder}"]}}}.'


@contextmanager
def tools_of_servers(config: Path, work_folder: WorkFolder) -> Iterator[list[FileTool]]:
    """Starts the servers that `config` names, lends their tools, and ends them afterwards."""
    servers = _read_servers(config, work_folder)
    with start_blocking_portal() as portal:
        # Closed without our own exception, which the SDK would hand back wrapped in groups.
        running = ExitStack()
        try:
            tools = []
            for name, server in servers.items():
                tools += _connect(name, server, portal, running)
            yield tools
        finally:
            running.close()


def _read_servers(config: Path, work_folder: WorkFolder) -> dict[str, StdioServerParameters]:
    entries = read_json_object(config, _ERROR_CODE).get("mcpServers")
    if not isinstance(entries, dict) or not entries:
        raise AutotestError(_ERROR_CODE, f"{config} names no server under 'mcpServers'.", _EXAMPLE)
    # The servers are other people's programs, so they do not get the model's address and key.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("AUTOTEST_LLM_")}
    servers = {}
    for name, entry in entries.items():
        if isinstance(entry, dict) and entry.get("disabled") is True:
            continue
        try:
            server = StdioServerParameters.model_validate(entry)
        except ValidationError as error:
            wrong_field = ".".join(map(str, error.errors()[0]["loc"])) or "entry"
            raise AutotestError(
                _ERROR_CODE, f"In {config}, server '{name}' has no usable {wrong_field}.", _EXAMPLE
            ) from None
        # A server that was given the project's own folder gets the private copy in its place.
        arguments = [_WORK_FOLDER_PLACEHOLDER if Path(word) == work_folder.root else word for word in server.args]
        server.args = [word.replace(_WORK_FOLDER_PLACEHOLDER, str(work_folder.path)) for word in arguments]
        server.env = inherited | (server.env or {})
        server.cwd = work_folder.path
        servers[name] = server
    return servers


def _connect(name: str, server: StdioServerParameters, portal: BlockingPortal, running: ExitStack) -> list[FileTool]:
    log = running.enter_context(tempfile.TemporaryFile("w+", errors="replace"))  # noqa: SIM115
    try:
        connection = Client(stdio_client(server, errlog=log), read_timeout_seconds=_ANSWER_SECONDS)
        client = running.enter_context(portal.wrap_async_context_manager(connection))
        pages = [portal.call(client.list_tools)]
        while pages[-1].next_cursor:
            pages.append(portal.call(partial(client.list_tools, cursor=pages[-1].next_cursor)))
    except (OSError, MCPError, ExceptionGroup) as error:
        log.seek(0)
        output = " ".join(log.read()[-_QUOTED_LOG_CHARACTERS:].split())
        cause = output or getattr(error, "strerror", None) or "it did not answer"
        raise AutotestError(
            "mcp-server",
            f"The MCP server '{name}' ({server.command}) did not start: {cause.rstrip('.')}.",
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
