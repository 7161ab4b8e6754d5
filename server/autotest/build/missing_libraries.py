"""Finds out which libraries a module lacks for our tests to compile and run."""

import contextlib
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autotest.build.lent_mockito import mockk_is_enough
from autotest.build.versions import version_key
from autotest.database.server_jars import ServerJar, server_jars
from autotest.database.servers import servers_for
from autotest.libraries import known
from autotest.secrecy.module_settings import ModuleSettings
from autotest.secrecy.settings_files import in_working_folder, on_class_path
from autotest.system.project_settings import read_project_settings

BOOT_GROUP = "org.springframework.boot"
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


@dataclass(frozen=True, slots=True)
class ResolvedJar:
    """A library on a test class path."""

    path: Path
    artifact: str
    version: str


@dataclass(frozen=True, slots=True)
class MissingLibrary:
    """A test dependency to add."""

    group: str
    artifact: str
    version: str  # one that fits, for builds that manage none
    reason: str
    is_alone: bool = False  # it comes without its own dependencies
    goes_first: bool = False  # ahead of a jar that hides its classes


@dataclass(frozen=True, kw_only=True)
class ResolvedLibraries:
    """A module's resolved class path, which shows what starters and parents really bring.

    Added libraries alter the class path, so ask again once they are there.
    """

    jars: Sequence[ResolvedJar]
    declared: Collection[str]  # the artifacts that the build files name
    boot_version: str  # of the module, else of the build; empty without Boot
    class_folders: Sequence[Path]  # the module's and its siblings'
    server_jars: Sequence[ServerJar] | None = None  # what the whole application needs; None unless that is to run

    def for_any_test(self) -> list[MissingLibrary]:
        return self._not_declared([*self._test_libraries(), *self._web_stack(), *self._junit_engine()])

    def has_junit_5(self, added: Iterable[MissingLibrary]) -> bool:
        return "junit-jupiter-api" in self._versions or any(map(self._brings_junit_5, added))

    def hidden_and_servers(self) -> list[MissingLibrary]:
        return [*self._hidden_libraries(), *self._not_declared(self._servers())]

    def optional(self) -> list[MissingLibrary]:
        """These are added on request, and wherever the build file has to be edited anyway."""
        return self._not_declared([*self._security_test(), *self._static_mocks()])

    @cached_property
    def _versions(self) -> dict[str, str]:
        return {jar.artifact: jar.version for jar in self.jars}

    @cached_property
    def _needs_mockito(self) -> bool:
        """Flows are written in Java, so they use it whatever the controllers' language."""
        has_flows = self.server_jars is not None
        return has_flows or not mockk_is_enough(self._versions, filter(Path.is_dir, self.class_folders))

    @property
    def _is_boot_4(self) -> bool:
        return version_key(self.boot_version) >= (4,)

    def _test_libraries(self) -> Iterator[MissingLibrary]:
        lacking = [library for library in _STARTER_LIBRARIES if self._versions.keys().isdisjoint(library.provided_by)]
        lacking = [library for library in lacking if library.group != "org.mockito" or self._needs_mockito]
        reason = "the tests use JUnit, Mockito, JsonPath and Spring's test support"
        if self.boot_version and _TEST_STARTER not in self.declared:
            if lacking or "spring-boot-test-autoconfigure" not in self._versions:
                yield MissingLibrary(BOOT_GROUP, _TEST_STARTER, self.boot_version, reason)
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
            yield MissingLibrary(library.group, library.artifact, version, reason)

    def _web_stack(self) -> Iterator[MissingLibrary]:
        """A library module may hold controllers and leave Spring MVC to the application that uses it."""
        if not self.boot_version:
            return
        has_mvc = "spring-webmvc" in self._versions
        is_reactive = not has_mvc and "spring-webflux" in self._versions
        if self._is_boot_4:
            stack = "webflux" if is_reactive else "webmvc"
            if f"spring-boot-{stack}-test" not in self._versions:
                reason = "Spring Boot 4 keeps the web test slice in a module of its own"
                yield MissingLibrary(BOOT_GROUP, f"spring-boot-starter-{stack}-test", self.boot_version, reason)
            return
        has_servlets = any("servlet-api" in name or name == "tomcat-embed-core" for name in self._versions)
        if not is_reactive and not (has_mvc and has_servlets):
            reason = "the module has controllers, but Spring MVC or the servlet API is not on its class path"
            yield MissingLibrary(BOOT_GROUP, "spring-boot-starter-web", self.boot_version, reason)

    def _junit_engine(self) -> Iterator[MissingLibrary]:
        version = self._versions.get("junit-jupiter-api")
        if version and "junit-jupiter-engine" not in self._versions:
            yield MissingLibrary("org.junit.jupiter", "junit-jupiter-engine", version, "JUnit 5 tests need its engine")

    def _brings_junit_5(self, library: MissingLibrary) -> bool:
        if library.artifact == _TEST_STARTER:
            return version_key(self.boot_version) >= _FIRST_BOOT_WITH_JUNIT_5
        return library.artifact == "junit-jupiter"

    def _security_test(self) -> Iterator[MissingLibrary]:
        version = self._versions.get("spring-security-web")
        if not version:
            return
        reason = "it lets the tests sign in and send CSRF tokens"
        if self._is_boot_4:
            if "spring-boot-security-test" not in self._versions:
                yield MissingLibrary(BOOT_GROUP, "spring-boot-starter-security-test", self.boot_version, reason)
        elif "spring-security-test" not in self._versions:
            yield MissingLibrary("org.springframework.security", "spring-security-test", version, reason)

    def _static_mocks(self) -> Iterator[MissingLibrary]:
        """Mockito 5 needs no help, and PowerMock brings a mock maker of its own."""
        version = self._versions.get("mockito-core", "0")
        has_mock_maker = any(name == "mockito-inline" or name.startswith("powermock") for name in self._versions)
        lacks_mock_maker = (3, 5) <= version_key(version) < (5,) and not has_mock_maker
        if lacks_mock_maker and self._needs_mockito and self._uses_thread_state():
            reason = "it lets the tests mock static helpers, such as one that knows the current user"
            yield MissingLibrary("org.mockito", "mockito-inline", version, reason)

    def _uses_thread_state(self) -> bool:
        """Whether a class of the module or its siblings refers to state that is kept for the current thread."""
        class_names = [name.encode() for name in known.THREAD_STATE_CLASSES]
        for folder in filter(Path.is_dir, self.class_folders):
            for file in folder.rglob("*.class"):
                content = file.read_bytes()
                if any(name in content for name in class_names):
                    return True
        return False

    def _servers(self) -> Iterator[MissingLibrary]:
        for jar in self.server_jars or ():
            if jar.artifact not in self._versions:
                yield MissingLibrary(jar.group, jar.artifact, jar.version, jar.reason, is_alone=jar.has_dependencies)

    def _hidden_libraries(self) -> Iterator[MissingLibrary]:
        """An all-in-one jar early on the class path wins over the real library, with classes of another version."""
        for marker, jars in self._jars_by_marker().items():
            real = next((jar for jar in jars if jar.artifact in marker.artifacts), None)
            if real and real != jars[0]:
                reason = f"{jars[0].path.name} hides the classes of {real.path.name}"
                yield MissingLibrary(marker.group, real.artifact, real.version, reason, goes_first=True)

    def _jars_by_marker(self) -> dict[_MarkerClass, list[ResolvedJar]]:
        jars: dict[_MarkerClass, list[ResolvedJar]] = {marker: [] for marker in _MARKER_CLASSES}
        for jar in self.jars:
            with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(jar.path) as archive:
                for marker in _MARKER_CLASSES:
                    if marker.file in archive.NameToInfo:
                        jars[marker].append(jar)
        return jars

    def _not_declared(self, libraries: Iterable[MissingLibrary]) -> list[MissingLibrary]:
        return [library for library in libraries if library.artifact not in self.declared]


def needed_server_jars(root: Path, module: str, folders: Sequence[Path], jars: Sequence[Path]) -> list[ServerJar]:
    """Lists what starts the servers of the whole application. `folders` and `jars` are its test class path."""
    files = on_class_path(folders)
    settings = ModuleSettings(files, in_working_folder(root / module, files))
    return server_jars(servers_for(jars, settings.effective(read_project_settings(root).profiles)))
