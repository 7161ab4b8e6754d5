"""Guards the file tools, whoever provides them: paths are checked before a call, and the files after it."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from autotest.agents.file_tools import FileTool, ToolRefusal
from autotest.agents.roles import Role
from autotest.agents.work_folder import WorkFolder, differing_files
from autotest.llm.java_tree import qualified_types
from autotest.llm.provider import Tool
from autotest.llm.safety import check_java, is_library_name
from autotest.model.errors import AutotestError
from autotest.system.redaction import MASK

_PATH_ARGUMENT = re.compile(r"(?i).*(paths?|files?|filename|dir|directory|folder)|source|destination")
# A class of one of these names would take JUnit's place in a test that imports with a star.
_TEST_LIBRARY_CLASSES = {"Assert", "Assertions", "MatcherAssert", "Matchers", "Mockito", "MockMvcResultMatchers"}


class Toolbox:
    """The file tools as one agent may use them."""

    def __init__(
        self, tools: Sequence[FileTool], work_folder: WorkFolder, role: Role, project_types: Collection[str]
    ) -> None:
        self._work_folder = work_folder
        self._role = role
        self._project_types = project_types
        self._tools: dict[str, FileTool] = {}
        for tool in tools:
            if _takes_path(tool.description):  # a tool that takes no path cannot be confined to a folder
                self._tools.setdefault(tool.description.name, tool)
        if all(tool.is_read_only for tool in self._tools.values()):
            raise AutotestError("mcp-config", "No MCP server has a tool that writes to a path.", "Add one that has.")

    @property
    def descriptions(self) -> list[Tool]:
        return [self._tools[name].description for name in sorted(self._tools)]

    def path_of(self, class_name: str) -> str:
        """Gives the file that holds a class, or else the one that it belongs in."""
        paths = [f"{folder}/{class_name.replace('.', '/')}.java" for folder in self._role.folders]
        return next((path for path in paths if path in self._work_folder.originals), paths[0])

    def call(self, name: str, arguments: Mapping[str, Any]) -> str:
        """Runs a tool and gives its answer. If it raises ToolRefusal, no forbidden change is left behind."""
        if name not in self._tools:
            raise ToolRefusal(f"You have no tool '{name}'.")
        tool = self._tools[name]
        checked_arguments = dict(arguments)
        for key, value in arguments.items():
            if _PATH_ARGUMENT.fullmatch(key):
                checked_arguments[key] = self._checked_path(value, tool.is_read_only)
        files_before = self._work_folder.files()
        try:
            answer = tool.run(checked_arguments)
        except ToolRefusal as refusal:
            raise ToolRefusal(self._with_relative_paths(str(refusal))) from None
        finally:
            self._undo_forbidden_changes(files_before)
        return self._with_relative_paths(answer)

    def _checked_path(self, path: Any, is_read_only: bool) -> Any:
        """Makes a path, or each of a list of them, absolute. Refuses one that the role may not use."""
        if isinstance(path, list):
            return [self._checked_path(each, is_read_only) for each in path]
        if not isinstance(path, str):
            raise ToolRefusal("A path must be text.")
        top = self._work_folder.path
        try:
            real_path = Path(os.path.realpath(top / path))
            if not real_path.is_relative_to(top):
                raise ToolRefusal(f"{path} is outside the work folder.")
            self._require_permission(real_path.relative_to(top).as_posix(), is_read_only)
            if not is_read_only:
                real_path.parent.mkdir(parents=True, exist_ok=True)  # saves one of the agent's few steps
        except (OSError, ValueError):
            raise ToolRefusal(f"{path!r} is no usable path.") from None
        return str(real_path)

    def _require_permission(self, name: str, is_read_only: bool) -> None:
        is_allowed = self._role.may_read(name) if is_read_only else self._role.may_write(name)
        if not is_allowed:
            verb = "read" if is_read_only else "change"
            raise ToolRefusal(f"You may not {verb} {name}. Your files belong under {self._role.folders[0]}/.")

    def _with_relative_paths(self, text: str) -> str:
        """The work folder has another name in each run, which would defeat the cache of the model's replies."""
        for spelling in {str(self._work_folder.path), self._work_folder.path.as_posix()}:
            text = re.sub(rf"{re.escape(spelling)}[/\\]", "", text).replace(spelling, ".")
        return text

    def _undo_forbidden_changes(self, files_before: Mapping[str, str]) -> None:
        files = self._work_folder.files()
        tampered = self._work_folder.tampered_tests()  # left as they are, so that the loop sees them and ends the run
        changed = [name for name in differing_files(files_before, files) if name not in tampered]
        known_types = self._known_types(files)
        faults = [f"{name}: {fault}" for name in changed for fault in self._faults(name, files, known_types)]
        if faults:
            for name in changed:
                self._work_folder.put(name, files_before.get(name))
            raise ToolRefusal("\n".join(["Nothing was saved, because of:", *faults]))

    def _known_types(self, files: Mapping[str, str]) -> set[str]:
        """The project's types and those that the agents have declared, which their code is free to use."""
        types = set(self._project_types)
        for name, text in files.items():
            if text != self._work_folder.originals.get(name):
                types.update(declared for declared in qualified_types(text) if not is_library_name(declared))
        return types

    def _faults(self, name: str, files: Mapping[str, str], known_types: Collection[str]) -> list[str]:
        """Says what is wrong with a file that a tool has written or removed."""
        originals = self._work_folder.originals
        if not self._role.may_write(name) or not name.endswith(".java"):
            return [f"only .java files under {self._role.folders[0]}/ may be written"]
        if name not in files:
            return ["the project's files may not be moved or deleted"] if name in originals else []
        text = files[name]
        original = originals.get(name, "")
        if text.count(MASK) > original.count(MASK):
            return [f"{MASK} hides a secret from you; edit around that line instead of writing the whole file"]
        try:
            self._work_folder.as_saved(name, text)
        except UnicodeEncodeError as error:
            return [f"its encoding, {error.encoding}, lacks a character that you used; write a \\u escape"]
        new_types = set(qualified_types(text)) - set(qualified_types(original))
        faults = [f"the name {taken} is taken" for taken in _taken_names(new_types, name, files)]
        faults += map(str, check_java(text, known_types, before=original))
        return faults


def _taken_names(new_types: Collection[str], file: str, files: Mapping[str, str]) -> list[str]:
    """A second class of one name among the tests would be loaded in place of the code under test."""
    taken = set()
    for qualified_name in new_types:
        simple_name = qualified_name.rpartition(".")[2]
        if simple_name in _TEST_LIBRARY_CLASSES:
            taken.add(simple_name)
        other_sources = [text for name, text in files.items() if name != file and simple_name in text]
        if any(qualified_name in qualified_types(text) for text in other_sources):
            taken.add(qualified_name)
    return sorted(taken)


def _takes_path(tool: Tool) -> bool:
    return any(_PATH_ARGUMENT.fullmatch(name) for name in tool.parameters.get("properties", ()))
