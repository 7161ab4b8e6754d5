"""Fetches the jars of our own tools through the user's Maven and its settings."""

import contextlib
import os
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from autotest.build.jar_fetcher import remembered_jars
from autotest.build.maven.class_path import WRITE_CLASS_PATH, read_class_path
from autotest.build.maven.failures import explain_failure
from autotest.build.maven.launcher import Maven, MavenRun, find_maven, with_absolute_paths
from autotest.build.maven.pom import read_pom
from autotest.build.maven.pom_editor import Markup, markup_lines
from autotest.build.xml_files import BadXml, stream
from autotest.model.build_file_names import POM_FILE
from autotest.model.module_build import Jdk
from autotest.system.cache_folder import scratch_folder
from autotest.system.safe_files import write_file

_FETCH_TIMEOUT_SECONDS = 600
_COORDINATES = re.compile(r"[^:/\\]+(:[^:/\\]+){2,3}")


class MavenJarFetcher:
    """A `JarFetcher` that looks in the local repository first, and runs Maven only for what is not there."""

    def __init__(self, repository: Path, scratch: Path, run_maven: Callable[[Sequence[str]], MavenRun]) -> None:
        self._repository = repository
        self._scratch = scratch
        self._run_maven = run_maven

    def jars(self, coordinates: Sequence[str]) -> list[Path]:
        paths = [self._expected_path(each) for each in coordinates]
        missing = [each for each, path in zip(coordinates, paths, strict=True) if not path.is_file()]
        if not missing:
            return paths
        fetched = {jar.name: jar for jar in self._resolve(missing, is_transitive=False)}
        return [path if path.is_file() else fetched[path.name] for path in paths]

    def with_dependencies(self, coordinates: Sequence[str]) -> list[Path]:
        paths = [self._expected_path(each) for each in coordinates]
        if all(map(_is_present_and_needs_nothing, paths)):
            return paths
        return self._resolve(coordinates, is_transitive=True)

    def _expected_path(self, coordinates: str) -> Path:
        if not _COORDINATES.fullmatch(coordinates):
            raise ValueError(f"not Maven coordinates: {coordinates}")
        group, artifact, version, *classifier = coordinates.split(":")
        name = "-".join([artifact, version, *classifier])
        return self._repository.joinpath(*group.split("."), artifact, version, f"{name}.jar")

    def _resolve(self, coordinates: Sequence[str], is_transitive: bool) -> list[Path]:
        """Has Maven list the class path of a pom that needs these jars, and remembers its answer."""
        pom = _pom_that_needs(coordinates, is_transitive)

        def fetch() -> list[Path]:
            with scratch_folder(self._scratch) as folder:
                write_file(folder, POM_FILE, pom)
                run = self._run_maven(["--file", str(folder / POM_FILE), *WRITE_CLASS_PATH])
                if not run.succeeded:
                    raise explain_failure(run, folder)
                return read_class_path(folder)

        return remembered_jars(f"{self._repository}{pom}", fetch)


def fetcher_without_project(
    scratch: Path, jdk: Jdk, arguments: Sequence[str] = (), stop: threading.Event | None = None
) -> MavenJarFetcher:
    """Returns a fetcher that looks for the installed Maven only if a jar has to be fetched."""
    arguments = with_absolute_paths(arguments, Path.cwd())

    def run_maven(goals: Sequence[str]) -> MavenRun:
        return Maven(find_maven(None), arguments, _FETCH_TIMEOUT_SECONDS, stop).run(scratch, jdk, goals)

    return MavenJarFetcher(local_repository(arguments), scratch, run_maven)


def local_repository(arguments: Sequence[str]) -> Path:
    """Guesses where Maven keeps its downloads. A wrong guess costs one Maven run."""
    options = [*arguments, *os.environ.get("MAVEN_ARGS", "").split(), *os.environ.get("MAVEN_OPTS", "").split()]
    settings = Path.home() / ".m2" / "settings.xml"
    previous = ""
    for option in options:
        if option.startswith("-Dmaven.repo.local="):
            return Path(option.partition("=")[2])
        if previous in ("-s", "--settings") or option.startswith("--settings="):
            settings = Path(option.removeprefix("--settings="))
        previous = option
    with contextlib.suppress(BadXml, OSError):
        for element in stream(settings, "localRepository"):
            if stated := (element.text or "").strip():
                return Path(stated.replace("${user.home}", str(Path.home())))
    return Path.home() / ".m2" / "repository"


def _is_present_and_needs_nothing(jar: Path) -> bool:
    pom = jar.with_suffix(".pom")
    if not (jar.is_file() and pom.is_file()):
        return False
    return all(dependency.scope in ("test", "provided") for dependency in read_pom(pom).dependencies)


def _pom_that_needs(coordinates: Sequence[str], is_transitive: bool) -> str:
    exclusions: list[Markup] = []
    if not is_transitive:
        exclusions.append(("exclusions", [("exclusion", _coordinate_elements("*:*"))]))
    dependencies: list[Markup] = [("dependency", _coordinate_elements(each) + exclusions) for each in coordinates]
    content = [("modelVersion", "4.0.0"), *_coordinate_elements("autotest:tools:1"), ("dependencies", dependencies)]
    return "\n".join(markup_lines(("project", content)))


def _coordinate_elements(coordinates: str) -> list[Markup]:
    return list(zip(("groupId", "artifactId", "version", "classifier"), coordinates.split(":"), strict=False))
