"""Remembers which of the libraries' classes a worker needed, so that the next can load them on another core."""

import contextlib
import hashlib
from pathlib import Path

from autotest.jvm.workbench import Workbench
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild
from autotest.system.cache_folder import RESULTS, cache_folder
from autotest.system.safe_files import write_file


class ClassList:
    """The list for one set of libraries. The whole application needs many more than a slice, and has its own."""

    def __init__(self, build: ModuleBuild, for_application: bool) -> None:
        key = repr((build.jdk.version, [jar.name for jar in build.libraries], for_application))
        self._name = f"classes-{hashlib.sha256(key.encode()).hexdigest()[:16]}.entry"

    def preload(self, worker: Workbench) -> None:
        with contextlib.suppress(OSError):
            worker.preload(self._file.read_text("utf-8", "replace").split())

    def remember(self, worker: Workbench) -> None:
        """A worker that has preloaded a list has nothing to add that is worth the time."""
        if not self._file.exists():
            with contextlib.suppress(AutotestError):
                write_file(self._file.parent, self._name, "\n".join(worker.loaded_classes()))

    @property
    def _file(self) -> Path:
        return cache_folder(RESULTS) / self._name
