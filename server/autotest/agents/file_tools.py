"""The file tools that need no MCP server. They are named like those of the official filesystem server."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autotest.llm.provider import Tool


class ToolRefusal(Exception):
    """A tool call was not carried out. The agent is told why, and may try something else."""


@dataclass(frozen=True, slots=True)
class FileTool:
    """A tool that reads or writes files, either built in or from an MCP server."""

    description: Tool
    run: Callable[[Mapping[str, Any]], str]  # paths in its arguments are absolute, and already checked
    is_read_only: bool


def built_in_tools() -> list[FileTool]:
    return [
        _tool("list_directory", "List the files under a folder.", _list, ["path"], is_read_only=True),
        _tool("read_text_file", "Read a file.", _read, ["path"], is_read_only=True),
        _tool("write_file", "Create a file, or replace all of it.", _write, ["path", "content"]),
        _tool("edit_file", "Replace text that occurs once in a file.", _edit, ["path", "oldText", "newText"]),
    ]


def _tool(
    name: str, description: str, function: Callable[..., str], parameters: list[str], *, is_read_only: bool = False
) -> FileTool:
    """All parameters are texts, and the first is the path."""

    def run(arguments: Mapping[str, Any]) -> str:
        if not all(isinstance(arguments.get(parameter), str) for parameter in parameters):
            raise ToolRefusal(f"{name} takes these arguments, each as text: {', '.join(parameters)}.")
        path, *texts = (arguments[parameter] for parameter in parameters)
        try:
            return function(Path(path), *texts)
        except OSError as error:
            raise ToolRefusal(f"{error.strerror}.") from None

    properties = {parameter: {"type": "string"} for parameter in parameters}
    schema = {"type": "object", "properties": properties, "required": parameters}
    return FileTool(Tool(name, description, schema), run, is_read_only)


def _list(folder: Path) -> str:
    return "\n".join(sorted(path.as_posix() for path in folder.rglob("*") if path.is_file())) or "No files."


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def _write(path: Path, content: str) -> str:
    path.write_bytes(content.encode())
    return "Written."


def _edit(path: Path, old: str, new: str) -> str:
    text = _read(path)
    count = text.count(old)
    if count != 1:
        raise ToolRefusal(f"oldText occurs {count} times in the file, and must occur once.")
    return _write(path, text.replace(old, new))
