"""The private copy together with the Maven that runs in it."""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.build.maven.launcher import Maven, MavenRun
from autotest.build.maven.reactor import Reactor
from autotest.build.private_copy import Mirror
from autotest.model.events import Listener
from autotest.model.module_build import Jdk
from autotest.system.safe_files import check_room

_LONGEST_COMMAND = 6000  # cmd.exe stops at 8191 characters
_ARGUMENT_FILE = ".mvn/maven.config"


@dataclass(frozen=True)
class MavenWorkspace:
    slot: Path
    reactor: Reactor
    mirror: Mirror
    maven: Maven
    listener: Listener

    @functools.cached_property
    def poms(self) -> dict[str, str]:
        """The pom file of each module, by the module's name."""
        names = [Path(os.path.relpath(pom, self.reactor.root)) for pom in self.reactor.modules]
        return {name.parent.as_posix(): name.as_posix() for name in names}

    def module_of(self, file: str) -> str:
        return max((name for name in self.poms if file.startswith(f"{name}/")), key=len, default=".")

    def select(self, modules: Sequence[str]) -> list[str]:
        """The options that build `modules` and what they depend on."""
        return [f"--projects={','.join(modules)}", "--also-make"] if len(self.reactor.modules) > 1 else []

    def run(
        self,
        jdk: Jdk,
        goals: Sequence[str],
        files: Mapping[str, bytes | None],
        env: Mapping[str, str] | None = None,
    ) -> MavenRun:
        """Run Maven with `files` in place of the copy's."""
        if sum(map(len, goals)) > _LONGEST_COMMAND:
            moved = [goal for goal in goals if goal.startswith("-D") and " " not in goal]
            lines = [(self.mirror.read(_ARGUMENT_FILE) or b"").strip(), *map(str.encode, moved)]
            files = {**files, _ARGUMENT_FILE: b"\n".join(lines).lstrip()}
            goals = [goal for goal in goals if goal not in moved]
        with self.mirror.replaced(files):
            run = self.maven.run(self.mirror.root, jdk, goals, env)
            check_room(self.slot)
            return run
