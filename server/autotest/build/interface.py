"""What the rest of the program may ask of a build, whichever tool runs it."""

import threading
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol, Self

from autotest.build.build_file_changes import BuildFileChange
from autotest.build.coverage import MeasuredCoverage
from autotest.build.pit import PitMutant
from autotest.build.verification import Verification
from autotest.model.events import Listener, ignore
from autotest.model.layout import Problem
from autotest.model.module_build import ModuleBuild


@dataclass(frozen=True, slots=True, kw_only=True)
class BuildOptions:
    """The caller's choices for one build."""

    tool: str | None = None  # where the project has both; None leaves it to autotest.toml
    arguments: tuple[str, ...] = ()  # the user's own, passed on to every run of the build tool
    timeout_seconds: float = 600  # for one run of the build tool
    add_test_dependencies: bool = False  # the caller means to add what is missing, so optional libraries count too
    with_database: bool = False  # the whole application is to run, so the libraries that start its servers count too
    listener: Listener = ignore
    stop: threading.Event | None = None  # setting it ends a running build tool with `Cancelled`


class Build(Protocol):
    """A project that is compiled and tested in a private copy.

    Entering takes a copy that nobody else is using and syncs it; it never waits for another audit or editor. Calls
    from several threads run one after the other. Files are named relative to `root`, with forward slashes. A run of
    the build tool that takes too long raises `BuildTimeout`.
    """

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None: ...

    @property
    def root(self) -> Path:
        """The user's project, not the copy."""

    @property
    def digests(self) -> Mapping[str, str]:
        """The digest of each file's content, as last synced."""

    @property
    def missing_dependencies(self) -> list[BuildFileChange]:
        """What the build files of the compiled modules lack for our tests. The copy is built as if they had it."""

    def set_stop(self, stop: threading.Event | None) -> None:
        """Replaces `BuildOptions.stop`, for a build that stays open across requests."""

    def leave_out_database(self) -> None:
        """Takes back `BuildOptions.with_database`. The modules must be compiled again, with no JVM running on them."""

    def sync(self, overlays: Mapping[str, bytes | str] | None = None) -> None:
        """Makes the copy equal to the project again, with `overlays` (unsaved buffers) in place of those files."""

    def edited_since_sync(self) -> list[str]:
        """Lists the files that the user has changed since. Results describe them as they were."""

    def check_disk_space(self) -> None:
        """Raises `disk-full` if the disk that holds the copy is full."""

    def compile(self, module_names: Iterable[str]) -> dict[str, ModuleBuild]:
        """Compiles the modules as last synced, unless nothing has changed. Raises `CompileFailed`."""

    def compile_edited_methods(self, digests_before: Mapping[str, str]) -> None:
        """Spares `compile` its work where it can. These files had these digests, before edits inside methods."""

    def plain_run_obstacles(self) -> list[Problem]:
        """Lists what would keep the user's own test command from running our tests in the compiled modules."""

    def tool_jars(self, *coordinates: str) -> list[Path]:
        """Fetches the jars of `group:artifact:version[:classifier]`, in order, without their dependencies."""

    def add_test_dependencies(self) -> list[str]:
        """Writes `missing_dependencies` into the user's build files, and returns the names of those files."""

    def format(self, files: Mapping[str, str]) -> dict[str, str]:
        """Returns `files` as the project's formatter wants them. A file that the project already holds stays."""

    def verify(
        self,
        files: Mapping[str, str | None],
        *,
        with_coverage: bool = True,
        modules: Iterable[str] | None = None,
        tests: Literal["given", "all"] = "given",
    ) -> Verification:
        """Runs the tests in `files`, which the copy holds for this run only. None hides a file.

        `tests="all"` runs the project's own tests too, in `modules` (by default those of `files`). They may reach
        whatever the project's settings name, so only a user's request justifies it.
        """

    def run_own_tests(self, modules: Iterable[str]) -> Verification:
        """Measures the project's tests without ours. The same caution holds as for `verify(tests="all")`."""

    def coverage(self, *verifications: Verification) -> MeasuredCoverage | None:
        """Returns what these runs covered together, or None if one of them was not measured."""

    def mutate(self, files: Mapping[str, str], target_classes: Collection[str]) -> list[PitMutant]:
        """Runs PIT with the tests in `files` on `target_classes` (qualified names) and the classes nested in them.

        A mutant that the tests of several modules meet is listed once for each.
        """
