"""A Maven project, built and tested in a private copy. The one door into this package for running things."""

import contextlib
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

from autotest.cache_folder import project_slot
from autotest.events import Listener, ignore
from autotest.maven.compilation import Compilation
from autotest.maven.describe import describe_module
from autotest.maven.launcher import Maven, MavenRun, find_maven, with_absolute_paths
from autotest.maven.mirror import Mirror
from autotest.maven.module_build import ModuleBuild
from autotest.maven.reactor import read_reactor
from autotest.maven.tools import Tools, local_repository
from autotest.maven.workshop import Workshop


class MavenBuild:
    """Entering takes a copy that nobody else is using and syncs it; it never waits for another audit or editor.

    Calls from several threads run one after the other. Setting `stop` ends a running Maven with `Cancelled`.
    Nothing here writes to the user's tree. Files are named relative to `root`, with forward slashes.
    """

    def __init__(
        self,
        root: Path,
        *,
        maven_arguments: Sequence[str] = (),
        timeout_seconds: float = 600,
        add_test_deps: bool = False,
        listener: Listener = ignore,
        stop: threading.Event | None = None,
    ) -> None:
        self.root = root.resolve()
        arguments = with_absolute_paths(maven_arguments, self.root)
        self.maven = Maven(find_maven(self.root), arguments, timeout_seconds, stop)
        self._wants_optional = add_test_deps
        self._listener = listener
        self._lock = threading.RLock()
        self._held = contextlib.ExitStack()
        self._compilation: Compilation | None = None

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as held:
            self._slot = held.enter_context(project_slot(self.root))
            self.sync()
            self._held = held.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def sync(self, overlays: Mapping[str, bytes | str] | None = None) -> None:
        """Make the copy equal to the project again, with `overlays` (unsaved buffers) in place of those files."""
        with self._lock:
            reactor = read_reactor(self.root)
            mirror = Mirror(self._slot, reactor)
            mirror.sync({name: c.encode() if isinstance(c, str) else c for name, c in (overlays or {}).items()})
            self._shop = Workshop(self._slot, reactor, mirror, self.maven, self._listener)
            self._compilation = Compilation(self._shop, self._wants_optional, self._compilation)
            self._tools = Tools(local_repository(self.maven.arguments), mirror.root / ".autotest", self._fetch)

    def compile(self, module_names: Iterable[str]) -> dict[str, ModuleBuild]:
        """Compile the modules as last synced, with missing test dependencies added in the copy."""
        names = list(dict.fromkeys(module_names))
        with self._lock:
            assert self._compilation
            self._compilation.ensure(names)
            return {name: self._describe(name) for name in names}

    def tool_jars(self, *coordinates: str) -> list[Path]:
        """The jars of `group:artifact:version[:classifier]`, in order, without their dependencies."""
        return self._tools.jars(coordinates)

    def _describe(self, name: str) -> ModuleBuild:
        shop, compilation = self._shop, self._compilation
        assert compilation
        return describe_module(
            name,
            compilation.model(name),
            compilation.class_path(name),
            root=shop.mirror.root,
            jdk=compilation.jdk,
            reactor=shop.reactor,
            tools=self._tools,
        )

    def _fetch(self, goals: Sequence[str]) -> MavenRun:
        assert self._compilation
        return self.maven.run(self._shop.mirror.root, self._compilation.jdk, goals)
