"""Finds out what a module's pom lacks for our tests to compile and run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.build.maven.class_path import artifact_of, version_of
from autotest.build.maven.pom_changes import PomChange
from autotest.build.maven.pom_model import DEFAULT_PLUGIN_GROUP, SUREFIRE, PomModel
from autotest.build.missing_libraries import MissingLibrary, ResolvedJar, ResolvedLibraries
from autotest.build.versions import version_key
from autotest.database.server_jars import ServerJar

_SUREFIRE_VERSION = "3.2.5"
_FIRST_SUREFIRE_FOR_JUNIT_5 = (2, 22)
# Each of these is missed only where its sibling is there, and needs nothing beyond what that and any test need.
_SIBLINGS = {"spring-security-test": "spring-security-web", "mockito-inline": "mockito-core"}


@dataclass(frozen=True, kw_only=True)
class ResolvedModule:
    """A module with its resolved class path, which shows what starters and parents really bring."""

    name: str
    pom: str
    model: PomModel  # effective
    class_path: Sequence[Path]
    boot_version: str  # of the module, else of its reactor; empty without Boot
    is_surefire_pinned: bool
    class_folder: Path
    server_jars: Sequence[ServerJar] | None = None  # as in `ResolvedLibraries`

    def needed_changes(self, wants_optional: bool) -> list[PomChange]:
        """Lists the changes. Added libraries alter the class path, so ask again once these are applied.

        Optional libraries are added on request, and wherever the pom has to be edited anyway.
        """
        jars = [entry for entry in self.class_path if entry.suffix == ".jar"]
        libraries = ResolvedLibraries(
            jars=[ResolvedJar(jar, artifact_of(jar), version_of(jar)) for jar in jars],
            declared={dependency.artifact for dependency in self.model.dependencies},
            boot_version=self.boot_version,
            class_folders=[self.class_folder, *self.class_path],
            server_jars=self.server_jars,
        )
        required = libraries.for_any_test()
        changes = list(map(self._add, required))
        if libraries.has_junit_5(required):
            changes += self._surefire(is_edited_anyway=bool(changes))
        changes += map(self._add, libraries.hidden_and_servers())
        if wants_optional or changes:
            changes += map(self._add, libraries.optional())
        return changes

    def _surefire(self, is_edited_anyway: bool) -> Iterator[PomChange]:
        version = self.model.plugin(SUREFIRE).version
        if version and version_key(version) < _FIRST_SUREFIRE_FOR_JUNIT_5:
            reason = f"Surefire {version} finds no JUnit 5 test"
        elif is_edited_anyway and not self.is_surefire_pinned:
            reason = "the Surefire that Maven 3.8 and earlier take by default finds no JUnit 5 test"
        else:
            return
        yield PomChange(
            module=self.name,
            pom=self.pom,
            kind="surefire",
            group=DEFAULT_PLUGIN_GROUP,
            artifact=SUREFIRE,
            version=_SUREFIRE_VERSION,
            reason=reason,
        )

    def _add(self, library: MissingLibrary) -> PomChange:
        return PomChange(
            module=self.name,
            pom=self.pom,
            kind="add-first" if library.goes_first else "add",
            group=library.group,
            artifact=library.artifact,
            version="" if self.model.managed_version(library.group, library.artifact) else library.version,
            reason=library.reason,
            is_alone=library.is_alone,
        )


def only_jar_of(change: PomChange, model: PomModel, class_path: Sequence[Path]) -> Path | None:
    """Returns the jar if the change adds no other to the class path, and it is in the local repository."""
    sibling = next((jar for jar in class_path if artifact_of(jar) == _SIBLINGS.get(change.artifact)), None)
    version = change.version or model.managed_version(change.group, change.artifact)
    if change.kind != "add" or sibling is None or version != version_of(sibling):
        return None
    jar = sibling.parents[2] / change.artifact / version / f"{change.artifact}-{version}.jar"
    return jar if jar.is_file() else None
