"""What each agent is told, and which files it may touch."""

from collections.abc import Callable
from dataclasses import dataclass

from autotest.agents.workspace import Workspace
from autotest.model.layout import is_inside

_COMMON = """\
Use no processes, files, network, reflection, native code or static initializer blocks. Paths are relative.
If you cannot call tools, answer with each whole file in a ```java block."""


@dataclass(frozen=True, slots=True)
class Role:
    name: str
    model: str
    max_steps: int
    instructions: str
    folders: tuple[str, ...]  # where it writes; a file that it only quotes goes into the first
    may_read: Callable[[str], bool]
    may_write: Callable[[str], bool]


def writer_role(workspace: Workspace, model: str, max_steps: int) -> Role:
    folders = workspace.source_folders
    instructions = (
        f"You write Java code that meets a requirement. Save it under {folders[0]}/, changing as little as you can.\n"
        f"You neither write nor change tests: they are run for you, and only their result counts.\n{_COMMON}"
    )

    def may_write(name: str) -> bool:
        return is_inside(f"{name}/", *folders) and not workspace.is_test(f"{name}/")

    return Role("Write agent", model, max_steps, instructions, folders, lambda name: True, may_write)


def tester_role(workspace: Workspace, model: str, max_steps: int, framework: str) -> Role:
    """It cannot read the code, so that the tests follow the requirement and not the code's mistakes."""
    folders = workspace.test_folders
    instructions = (
        f"You write {framework} tests for a requirement: its usual cases and its edge cases, each with an assertion.\n"
        f"Save them under {folders[0]}/, in classes whose names end in Test, then call run_tests.\n"
        f"Once they have run they are locked, whether they pass or not.\n{_COMMON}"
    )

    def may_read(name: str) -> bool:
        return workspace.is_test(f"{name}/")

    def may_write(name: str) -> bool:
        return may_read(name) and name not in workspace.originals and not workspace.is_locked

    return Role("Test agent", model, max_steps, instructions, folders, may_read, may_write)
