"""Jars that we need ourselves, fetched through the user's Maven and its settings."""

import contextlib
import hashlib
import json
import os
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from autotest.build.maven.failures import explain_failure
from autotest.build.maven.launcher import Maven, MavenRun, find_maven, with_absolute_paths
from autotest.build.maven.pom import read_pom
from autotest.build.maven.pom_edit import Markup, markup_lines
from autotest.build.xml_files import BadXml, stream
from autotest.model.module_build import Jdk
from autotest.system.cache_folder import cache_folder, scratch_folder
from autotest.system.safe_files import write_file

_FETCH_SECONDS = 600
CLASS_PATH_FILE = "target/autotest-classpath.txt"
LIST_CLASS_PATH = (
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
    f"-Dmdep.outputFile={CLASS_PATH_FILE}",
    "-Dmdep.regenerateFile=true",
    "-DoutputEncoding=UTF-8",
)


def read_class_path(module_folder: Path) -> list[Path]:
    text = (module_folder / CLASS_PATH_FILE).read_text("utf-8")
    return [Path(entry) for entry in text.strip().split(os.pathsep) if entry]


def local_repository(arguments: Sequence[str]) -> Path:
    """Where Maven most likely keeps its downloads. A wrong guess costs one Maven run."""
    options = [*arguments, *f"{os.environ.get('MAVEN_ARGS', '')} {os.environ.get('MAVEN_OPTS', '')}".split()]
    settings = Path.home() / ".m2" / "settings.xml"
    for before, option in zip(["", *options], options, strict=False):
        if option.startswith("-Dmaven.repo.local="):
            return Path(option.partition("=")[2])
        if before in ("-s", "--settings") or option.startswith("--settings="):
            settings = Path(option.removeprefix("--settings="))
    with contextlib.suppress(BadXml, OSError):
        for element in stream(settings, "localRepository"):
            if stated := (element.text or "").strip():
                return Path(stated.replace("${user.home}", str(Path.home())))
    return Path.home() / ".m2" / "repository"


class Tools:
    """Coordinates are `group:artifact:version` or `group:artifact:version:classifier`."""

    def __init__(self, repository: Path, scratch: Path, run_maven: Callable[[Sequence[str]], MavenRun]) -> None:
        self._repository = repository
        self._scratch = scratch
        self._run_maven = run_maven

    def jars(self, coordinates: Sequence[str]) -> list[Path]:
        """Exactly these jars, in this order."""
        paths = [self._path(coordinate) for coordinate in coordinates]
        if missing := [c for c, path in zip(coordinates, paths, strict=True) if not path.is_file()]:
            fetched = {jar.name: jar for jar in self._resolve(missing, is_transitive=False)}
            paths = [path if path.is_file() else fetched[path.name] for path in paths]
        return paths

    def with_dependencies(self, coordinates: Sequence[str]) -> list[Path]:
        paths = [self._path(coordinate) for coordinate in coordinates]
        return paths if all(map(_stands_alone, paths)) else self._resolve(coordinates, is_transitive=True)

    def _path(self, coordinate: str) -> Path:
        if not re.fullmatch(r"[^:/\\]+(:[^:/\\]+){2,3}", coordinate):
            raise ValueError(f"not Maven coordinates: {coordinate}")
        group, artifact, version, *classifier = coordinate.split(":")
        name = "-".join([artifact, version, *classifier])
        return self._repository.joinpath(*group.split("."), artifact, version, f"{name}.jar")

    def _resolve(self, coordinates: Sequence[str], is_transitive: bool) -> list[Path]:
        pom = _pom(coordinates, is_transitive)
        record = cache_folder("tools") / f"{hashlib.sha256(f'{self._repository}{pom}'.encode()).hexdigest()[:24]}.json"
        with contextlib.suppress(OSError, ValueError, TypeError):
            known = [Path(entry) for entry in json.loads(record.read_bytes())]
            if known and all(jar.is_file() for jar in known):
                return known
        with scratch_folder(self._scratch) as folder:
            write_file(folder, "pom.xml", pom)
            run = self._run_maven(["--file", str(folder / "pom.xml"), *LIST_CLASS_PATH])
            if not run.succeeded:
                raise explain_failure(run.log, folder)
            jars = read_class_path(folder)
        write_file(record.parent, record.name, json.dumps([str(jar) for jar in jars]))
        return jars


def tools_without_project(
    scratch: Path, jdk: Jdk, arguments: Sequence[str] = (), stop: threading.Event | None = None
) -> Tools:
    """Maven is looked for only if a jar has to be fetched."""
    arguments = with_absolute_paths(arguments, Path.cwd())

    def run_maven(goals: Sequence[str]) -> MavenRun:
        return Maven(find_maven(None), arguments, _FETCH_SECONDS, stop).run(scratch, jdk, goals)

    return Tools(local_repository(arguments), scratch, run_maven)


def _stands_alone(jar: Path) -> bool:
    pom = jar.with_suffix(".pom")
    if not (jar.is_file() and pom.is_file()):
        return False
    return all(dependency.scope in ("test", "provided") for dependency in read_pom(pom).dependencies)


def _pom(coordinates: Sequence[str], is_transitive: bool) -> str:
    def identity(coordinate: str) -> list[Markup]:
        return list(zip(("groupId", "artifactId", "version", "classifier"), coordinate.split(":"), strict=False))

    nothing_else: list[Markup] = [] if is_transitive else [("exclusions", [("exclusion", identity("*:*"))])]
    dependencies: list[Markup] = [("dependency", identity(c) + nothing_else) for c in coordinates]
    content = [("modelVersion", "4.0.0"), *identity("autotest:tools:1"), ("dependencies", dependencies)]
    return "\n".join(markup_lines(("project", content)))
