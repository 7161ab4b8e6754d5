"""Fetches the jars of our own tools through the user's Gradle and the project's repositories."""

import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from autotest.build import jacoco
from autotest.build.gradle.failures import explain_failure
from autotest.build.gradle.launcher import Gradle, GradleRun, find_gradle, with_absolute_paths
from autotest.build.guard import ASM
from autotest.build.jar_fetcher import remembered_jars
from autotest.model.module_build import Jdk
from autotest.system.cache_folder import scratch_folder
from autotest.system.safe_files import write_files

_FETCH_TIMEOUT_SECONDS = 600
# Every audit needs these, so they come along with any other, and spare Gradle two starts.
_LIKELY = (jacoco.AGENT, jacoco.CLI, ASM)


class GradleJarFetcher:
    """A `JarFetcher` that looks in Gradle's cache first, and runs Gradle only for what is not there."""

    def __init__(self, user_home: Path, root: Path, run_gradle: Callable[[Mapping[str, object]], GradleRun]) -> None:
        self._cache = user_home / "caches/modules-2/files-2.1"
        self._root = root
        self._run_gradle = run_gradle

    def jars(self, coordinates: Sequence[str]) -> list[Path]:
        cached = {each: self._cached(each) for each in coordinates}
        missing = [f"{each}@jar" for each, jar in cached.items() if jar is None]
        fetched = {jar.name: jar for jar in self._resolve(missing, is_transitive=False)} if missing else {}
        return [cached[each] or fetched[_file_name(each)] for each in coordinates]

    def with_dependencies(self, coordinates: Sequence[str]) -> list[Path]:
        return self._resolve(coordinates, is_transitive=True) if coordinates else []

    def _cached(self, coordinates: str) -> Path | None:
        return next(self._cache.joinpath(*coordinates.split(":")[:3]).glob(f"*/{_file_name(coordinates)}"), None)

    def _resolve(self, coordinates: Sequence[str], is_transitive: bool) -> list[Path]:
        def fetch() -> list[Path]:
            likely = [f"{each}@jar" for each in _LIKELY if not self._cached(each)]
            job = {"kind": "fetch", "coordinates": coordinates, "isTransitive": is_transitive, "likely": likely}
            run = self._run_gradle(job)
            if not (answers := run.answers_of("jars")):
                raise explain_failure(run, self._root)
            return list(map(Path, answers[0]["files"]))

        return remembered_jars(f"{self._cache}{coordinates}{is_transitive}", fetch)


def fetcher_without_project(
    scratch: Path, jdk: Jdk, arguments: Sequence[str] = (), stop: threading.Event | None = None
) -> GradleJarFetcher:
    gradle = Gradle(find_gradle(None), with_absolute_paths(arguments, Path.cwd()), _FETCH_TIMEOUT_SECONDS, stop)

    def run_gradle(job: Mapping[str, object]) -> GradleRun:
        with scratch_folder(scratch) as folder:
            files = {"settings.gradle": "rootProject.name = 'tools'\n", "build.gradle": "repositories.mavenCentral()\n"}
            write_files(folder, files)
            return gradle.run(folder, jdk, job)

    return GradleJarFetcher(gradle.user_home, scratch, run_gradle)


def _file_name(coordinates: str) -> str:
    return f"{'-'.join(coordinates.split(':')[1:])}.jar"
