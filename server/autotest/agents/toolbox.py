"""Stands between an agent and the file tools, whoever provides them: paths are checked before, and files after."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from autotest.agents.file_tools import FileTool, ToolRefusal
from autotest.agents.roles import Role
from autotest.agents.workspace import Workspace
from autotest.llm.java_tree import qualified_types
from autotest.llm.provider import Tool
from autotest.llm.safety import check_java, is_library_name
from autotest.model.errors import AutotestError
from autotest.system.redaction import MASK

_PATH_ARGUMENT = re.compile(r"(?i).*(paths?|files?|filename|dir|directory|folder)|source|destination")
# A class of one of these names would take JUnit's place in a test that imports with a star.
_TEST_LIBRARY_CLASSES = {"Assert", "Assertions", "MatcherAssert", "Matchers", "Mockito", "MockMvcResultMatchers"}


class Toolbox:
    def __init__(self, tools: Sequence[FileTool], workspace: Workspace, role: Role, own_types: Collection[str]) -> None:
        # A tool that takes no path cannot be held to a folder.
        self._tools = {tool.description.name: tool for tool in reversed(tools) if _takes_path(tool.description)}
        self._workspace = workspace
        self._role = role
        self._own_types = own_types
        if all(tool.is_read_only for tool in self._tools.values()):
            raise AutotestError("mcp-config", "No MCP server has a tool that writes to a path.", "Add one that has.")

    @property
    def descriptions(self) -> list[Tool]:
        return [tool.description for _, tool in sorted(self._tools.items())]

    def path_of(self, class_path: str) -> str:
        """Where `com/shop/Order` is, or belongs."""
        paths = [f"{folder}/{class_path}.java" for folder in self._role.folders]
        return next((path for path in paths if path in self._workspace.originals), paths[0])

    def call(self, name: str, arguments: Mapping[str, Any]) -> str:
        """Raises ToolRefusal, and has then changed nothing."""
        if name not in self._tools:
            raise ToolRefusal(f"You have no tool '{name}'.")
        tool = self._tools[name]
        checked = {
            key: self._absolute(value, tool.is_read_only) if _PATH_ARGUMENT.fullmatch(key) else value
            for key, value in arguments.items()
        }
        before = self._workspace.files()
        try:
            answer = tool.run(checked)
        except ToolRefusal as refusal:
            raise ToolRefusal(self._relative(str(refusal))) from None
        finally:
            self._undo_if_wrong(before)
        return self._relative(answer)

    def _absolute(self, path: Any, is_read_only: bool) -> Any:
        if isinstance(path, list):
            return [self._absolute(each, is_read_only) for each in path]
        if not isinstance(path, str):
            raise ToolRefusal("A path must be text.")
        folder = self._workspace.folder
        try:
            real = Path(os.path.realpath(folder / path))
            if not real.is_relative_to(folder):
                raise ToolRefusal(f"{path} is outside the work folder.")
            name = real.relative_to(folder).as_posix()
            if not (self._role.may_read if is_read_only else self._role.may_write)(name):
                verb, home = "read" if is_read_only else "change", self._role.folders[0]
                raise ToolRefusal(f"You may not {verb} {name}. Your files belong under {home}/.")
            if not is_read_only:
                real.parent.mkdir(parents=True, exist_ok=True)  # saves one of the agent's few steps
        except (OSError, ValueError):
            raise ToolRefusal(f"{path!r} is no usable path.") from None
        return str(real)

    def _relative(self, text: str) -> str:
        """The folder has another name in each run, which would defeat the reply cache."""
        for folder in {str(self._workspace.folder), self._workspace.folder.as_posix()}:
            text = re.sub(rf"{re.escape(folder)}[/\\]", "", text).replace(folder, ".")
        return text

    def _undo_if_wrong(self, before: Mapping[str, str]) -> None:
        after = self._workspace.files()
        changed = sorted({name for name, _ in before.items() ^ after.items()} - {*self._workspace.tampered_tests()})
        written = (text for name, text in after.items() if text != self._workspace.originals.get(name))
        declared = {name for text in written for name in qualified_types(text) if not is_library_name(name)}
        own_types = declared.union(self._own_types)
        if faults := [f"{name}: {fault}" for name in changed for fault in self._faults(name, after, own_types)]:
            for name in changed:
                self._workspace.put(name, before.get(name))
            raise ToolRefusal("\n".join(["Nothing was saved, because of:", *faults]))

    def _faults(self, name: str, files: Mapping[str, str], own_types: Collection[str]) -> list[str]:
        original = self._workspace.originals.get(name, "")
        if not self._role.may_write(name) or not name.endswith(".java"):
            return [f"only .java files under {self._role.folders[0]}/ may be written"]
        if name not in files:
            return ["the project's files may not be moved or deleted"] if name in self._workspace.originals else []
        text = files[name]
        if text.count(MASK) > original.count(MASK):
            return [f"{MASK} hides a secret from you; edit around that line instead of writing the whole file"]
        try:
            self._workspace.as_saved(name, text)
        except UnicodeEncodeError as error:
            return [f"its encoding, {error.encoding}, lacks a character that you used; write a \\u escape"]
        new_types = {*qualified_types(text)} - {*qualified_types(original)}
        # A twin among the tests would be loaded in place of the code under test.
        twins = {each for each in new_types if _is_declared_twice(each, name, files)}
        taken = sorted(twins | _TEST_LIBRARY_CLASSES.intersection(each.rpartition(".")[2] for each in new_types))
        violations = check_java(text, own_types, before=original)
        return [*(f"the name {each} is taken" for each in taken), *map(str, violations)]


def _is_declared_twice(qualified_name: str, file: str, files: Mapping[str, str]) -> bool:
    simple_name = qualified_name.rpartition(".")[2]
    others = (text for name, text in files.items() if name != file and simple_name in text)
    return any(qualified_name in qualified_types(text) for text in others)


def _takes_path(tool: Tool) -> bool:
    return any(_PATH_ARGUMENT.fullmatch(name) for name in tool.parameters.get("properties", ()))
