"""What each agent is told, and which files it may touch."""

from collections.abc import Callable
from dataclasses import dataclass

from autotest.agents.work_folder import WorkFolder
from autotest.model.layout import is_inside

_COMMON_INSTRUCTIONS = """\
Use no processes, files, network, reflection, native code or static initializer blocks. Paths are relative.
If you cannot call tools, answer with each whole file in a ```java block."""


@dataclass(frozen=True, slots=True)
class Role:
    """An agent's name, model, instructions and permissions."""

    name: str
    model: str
    max_steps: int
    instructions: str
    folders: tuple[str, ...]  # where it writes; a file that it only quotes goes into the first
    may_read: Callable[[str], bool]
    may_write: Callable[[str], bool]


def writer_role(work_folder: WorkFolder, model: str, max_steps: int) -> Role:
    """The Write agent may read everything, and may change only the main sources."""
    folders = work_folder.source_folders
    instructions = (
        f"You write Java code that meets a requirement. Save it under {folders[0]}/, changing as little as you can.\n"
        f"You neither write nor change tests: they are run for you, and only their result counts.\n"
        f"{_COMMON_INSTRUCTIONS}"
    )

    def may_write(name: str) -> bool:
        # The slash makes a folder count as inside itself.
        return is_inside(f"{name}/", *folders) and not work_folder.is_test(f"{name}/")

    return Role(
        name="Write agent",
        model=model,
        max_steps=max_steps,
        instructions=instructions,
        folders=folders,
        may_read=lambda name: True,
        may_write=may_write,
    )


def tester_role(work_folder: WorkFolder, model: str, max_steps: int, framework: str) -> Role:
    """The Test agent cannot read the code, so that its tests follow the requirement and not the code's mistakes."""
    folders = work_folder.test_folders
    instructions = (
        f"You write {framework} tests for a requirement: its usual cases and its edge cases, each with an assertion.\n"
        f"Save them under {folders[0]}/, in classes whose names end in Test, then call run_tests.\n"
        f"Once they have run they are locked, whether they pass or not.\n{_COMMON_INSTRUCTIONS}"
    )

    def may_read(name: str) -> bool:
        return work_folder.is_test(f"{name}/")

    def may_write(name: str) -> bool:
        return may_read(name) and name not in work_folder.originals and not work_folder.is_locked

    return Role(
        name="Test agent",
        model=model,
        max_steps=max_steps,
        instructions=instructions,
        folders=folders,
        may_read=may_read,
        may_write=may_write,
    )
