"""The private copy together with the Maven that runs in it."""

import functools
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.build.maven.launcher import Maven, MavenRun
from autotest.build.maven.reactor import Reactor
from autotest.build.private_copy import PrivateCopy
from autotest.model.events import Listener
from autotest.model.module_build import Jdk
from autotest.system.safe_files import check_disk_space

_MAX_COMMAND_LENGTH = 6000  # cmd.exe stops at 8191 characters
_ARGUMENT_FILE = ".mvn/maven.config"


@dataclass(frozen=True)
class MavenWorkspace:
    """What every step of a build works with. Each sync makes a new one."""

    slot: Path  # the folder of the cache that holds the copy and all that we keep about it
    reactor: Reactor
    copy: PrivateCopy
    maven: Maven
    listener: Listener

    @functools.cached_property
    def poms(self) -> dict[str, str]:
        """The pom file of each module, by the module's name."""
        files = map(self.reactor.name_of, self.reactor.modules)
        return {posixpath.dirname(file) or ".": file for file in files}

    def module_of(self, file: str) -> str:
        """Returns the innermost module that holds the file."""
        return max((name for name in self.poms if file.startswith(f"{name}/")), key=len, default=".")

    def module_options(self, modules: Sequence[str], *, with_dependencies: bool = True) -> list[str]:
        """Returns the options that limit a run to `modules`."""
        if len(self.reactor.modules) == 1:
            return []
        options = [f"--projects={','.join(modules)}"]
        if with_dependencies:
            options.append("--also-make")
        return options

    def run(
        self,
        jdk: Jdk,
        goals: Sequence[str],
        files: Mapping[str, bytes | None],
        env: Mapping[str, str] | None = None,
    ) -> MavenRun:
        """Runs Maven with `files` in place of the copy's; None hides a file. `goals` may hold options too."""
        if sum(map(len, goals)) > _MAX_COMMAND_LENGTH:
            moved = [goal for goal in goals if goal.startswith("-D") and " " not in goal]
            files = {**files, _ARGUMENT_FILE: self._argument_file_with(moved)}
            goals = [goal for goal in goals if goal not in moved]
        with self.copy.replaced(files):
            run = self.maven.run(self.copy.root, jdk, goals, env)
            check_disk_space(self.slot)
            return run

    def _argument_file_with(self, options: Sequence[str]) -> bytes:
        existing = (self.copy.read(_ARGUMENT_FILE) or b"").strip()
        return b"\n".join([existing, *map(str.encode, options)]).lstrip()
