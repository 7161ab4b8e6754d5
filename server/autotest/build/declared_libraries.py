"""What a module's build files say about its test libraries, for when the build tool cannot be run."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class DeclaredLibraries:
    """The kind of test that a module is sure to be able to compile."""

    is_junit4: bool
    is_reactive: bool
    obstacle: str | None  # why a test template might break the module's build, in words for the user
