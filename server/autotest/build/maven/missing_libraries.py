"""Finds out what a module's pom lacks for our tests to compile and run."""

import contextlib
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autotest.build.maven.class_path import artifact_of, version_of, versions_on
from autotest.build.maven.pom_changes import ChangeKind, PomChange
from autotest.build.maven.pom_model import BOOT_GROUP, DEFAULT_PLUGIN_GROUP, SUREFIRE, PomModel
from autotest.build.versions import version_key
from autotest.database.server_jars import ServerJar
from autotest.libraries import known

_SUREFIRE_VERSION = "3.2.5"
_FIRST_SUREFIRE_FOR_JUNIT_5 = (2, 22)
_FIRST_BOOT_WITH_JUNIT_5 = (2, 2)
_JUNIT_FOR_SPRING_7 = "6.0.1"
_TEST_STARTER = "spring-boot-starter-test"


@dataclass(frozen=True, slots=True)
class _StarterLibrary:
    """A library that Boot's test starter brings."""

    group: str
    artifact: str
    version: str  # for builds that manage none
    provided_by: tuple[str, ...]  # any of these artifacts will do


_STARTER_LIBRARIES = (
    _StarterLibrary("org.springframework", "spring-test", "", ("spring-test",)),
    _StarterLibrary("org.junit.jupiter", "junit-jupiter", "5.11.4", ("junit-jupiter-api", "junit")),
    _StarterLibrary("org.mockito", "mockito-core", "4.11.0", ("mockito-core",)),
    _StarterLibrary("com.jayway.jsonpath", "json-path", "2.9.0", ("json-path",)),
    _StarterLibrary("org.hamcrest", "hamcrest", "2.2", ("hamcrest", "hamcrest-library")),
)


@dataclass(frozen=True, slots=True)
class _MarkerClass:
    """A class of a test library, and the artifacts that it belongs in."""

    file: str
    group: str
    artifacts: tuple[str, ...]


_MARKER_CLASSES = (
    _MarkerClass("org/mockito/Mockito.class", "org.mockito", ("mockito-core",)),
    _MarkerClass("org/hamcrest/Matcher.class", "org.hamcrest", ("hamcrest", "hamcrest-core")),
    _MarkerClass("org/junit/Test.class", "junit", ("junit",)),
    _MarkerClass("com/jayway/jsonpath/JsonPath.class", "com.jayway.jsonpath", ("json-path",)),
)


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
    server_jars: Sequence[ServerJar] = ()  # what the whole application needs, if that is to run

    def needed_changes(self, wants_optional: bool) -> list[PomChange]:
        """Lists the changes. Added libraries alter the class path, so ask again once these are applied.

        Optional libraries are added on request, and wherever the pom has to be edited anyway.
        """
        changes = self._not_declared([*self._test_libraries(), *self._web_stack(), *self._junit_engine()])
        if "junit-jupiter-api" in self._versions or any(map(self._brings_junit_5, changes)):
            changes += self._surefire(is_edited_anyway=bool(changes))
        changes += self._hidden_libraries()
        changes += self._not_declared(self._servers())
        if wants_optional or changes:
            changes += self._not_declared([*self._security_test(), *self._static_mocks()])
        return changes

    @cached_property
    def _versions(self) -> dict[str, str]:
        return versions_on(self.class_path)

    @property
    def _is_boot_4(self) -> bool:
        return version_key(self.boot_version) >= (4,)

    def _test_libraries(self) -> Iterator[PomChange]:
        lacking = [library for library in _STARTER_LIBRARIES if self._versions.keys().isdisjoint(library.provided_by)]
        reason = "the tests use JUnit, Mockito, JsonPath and Spring's test support"
        if self.boot_version and not self._declares(_TEST_STARTER):
            if lacking or "spring-boot-test-autoconfigure" not in self._versions:
                yield self._add(BOOT_GROUP, _TEST_STARTER, self.boot_version, reason)
            return

        # There is no Boot, or its starter is declared with exclusions.
        spring_version = self._versions.get("spring-core")
        if not spring_version:
            return
        fitting_versions = {"spring-test": spring_version}
        if version_key(spring_version) >= (7,):
            fitting_versions["junit-jupiter"] = _JUNIT_FOR_SPRING_7
        for library in lacking:
            version = fitting_versions.get(library.artifact, library.version)
            yield self._add(library.group, library.artifact, version, reason)

    def _web_stack(self) -> Iterator[PomChange]:
        """A library module may hold controllers and leave Spring MVC to the application that uses it."""
        if not self.boot_version:
            return
        has_mvc = "spring-webmvc" in self._versions
        is_reactive = not has_mvc and "spring-webflux" in self._versions
        if self._is_boot_4:
            stack = "webflux" if is_reactive else "webmvc"
            if f"spring-boot-{stack}-test" not in self._versions:
                reason = "Spring Boot 4 keeps the web test slice in a module of its own"
                yield self._add(BOOT_GROUP, f"spring-boot-starter-{stack}-test", self.boot_version, reason)
            return
        has_servlets = any("servlet-api" in name or name == "tomcat-embed-core" for name in self._versions)
        if not is_reactive and not (has_mvc and has_servlets):
            reason = "the module has controllers, but Spring MVC or the servlet API is not on its class path"
            yield self._add(BOOT_GROUP, "spring-boot-starter-web", self.boot_version, reason)

    def _junit_engine(self) -> Iterator[PomChange]:
        version = self._versions.get("junit-jupiter-api")
        if version and "junit-jupiter-engine" not in self._versions:
            yield self._add("org.junit.jupiter", "junit-jupiter-engine", version, "JUnit 5 tests need its engine")

    def _brings_junit_5(self, change: PomChange) -> bool:
        if change.artifact == _TEST_STARTER:
            return version_key(self.boot_version) >= _FIRST_BOOT_WITH_JUNIT_5
        return change.artifact == "junit-jupiter"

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

    def _security_test(self) -> Iterator[PomChange]:
        version = self._versions.get("spring-security-web")
        if not version:
            return
        reason = "it lets the tests sign in and send CSRF tokens"
        if self._is_boot_4:
            if "spring-boot-security-test" not in self._versions:
                yield self._add(BOOT_GROUP, "spring-boot-starter-security-test", self.boot_version, reason)
        elif "spring-security-test" not in self._versions:
            yield self._add("org.springframework.security", "spring-security-test", version, reason)

    def _static_mocks(self) -> Iterator[PomChange]:
        """Mockito 5 needs no help, and PowerMock brings a mock maker of its own."""
        version = self._versions.get("mockito-core", "0")
        has_mock_maker = any(name == "mockito-inline" or name.startswith("powermock") for name in self._versions)
        if (3, 5) <= version_key(version) < (5,) and not has_mock_maker and self._uses_thread_state():
            reason = "it lets the tests mock static helpers, such as one that knows the current user"
            yield self._add("org.mockito", "mockito-inline", version, reason)

    def _uses_thread_state(self) -> bool:
        """Whether a class of the module or its siblings refers to state that is kept for the current thread."""
        class_names = [name.encode() for name in known.THREAD_STATE_CLASSES]
        for folder in filter(Path.is_dir, (self.class_folder, *self.class_path)):
            for file in folder.rglob("*.class"):
                content = file.read_bytes()
                if any(name in content for name in class_names):
                    return True
        return False

    def _servers(self) -> Iterator[PomChange]:
        for jar in self.server_jars:
            if jar.artifact not in self._versions:
                change = self._add(jar.group, jar.artifact, jar.version, jar.reason)
                yield replace(change, is_alone=jar.has_dependencies)

    def _hidden_libraries(self) -> Iterator[PomChange]:
        """An all-in-one jar early on the class path wins over the real library, with classes of another version."""
        for marker, jars in self._jars_by_marker().items():
            real = next((jar for jar in jars if artifact_of(jar) in marker.artifacts), None)
            if real and real != jars[0]:
                reason = f"{jars[0].name} hides the classes of {real.name}"
                yield self._add(marker.group, artifact_of(real), version_of(real), reason, kind="add-first")

    def _jars_by_marker(self) -> dict[_MarkerClass, list[Path]]:
        jars: dict[_MarkerClass, list[Path]] = {marker: [] for marker in _MARKER_CLASSES}
        for jar in self.class_path:
            with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(jar) as archive:
                for marker in _MARKER_CLASSES:
                    if marker.file in archive.NameToInfo:
                        jars[marker].append(jar)
        return jars

    def _declares(self, artifact: str) -> bool:
        return any(dependency.artifact == artifact for dependency in self.model.dependencies)

    def _not_declared(self, changes: Iterable[PomChange]) -> list[PomChange]:
        return [change for change in changes if not self._declares(change.artifact)]

    def _add(self, group: str, artifact: str, version: str, reason: str, kind: ChangeKind = "add") -> PomChange:
        return PomChange(
            module=self.name,
            pom=self.pom,
            kind=kind,
            group=group,
            artifact=artifact,
            version="" if self.model.managed_version(group, artifact) else version,
            reason=reason,
        )
