"""What a module's pom lacks for our tests to compile and run, and the edit that supplies it."""

import contextlib
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autotest.build import build_file_changes
from autotest.build.build_file_changes import BuildFileChange
from autotest.build.maven.model import BOOT_GROUP, SUREFIRE, Model
from autotest.build.maven.pom_edit import Markup, PomEditor, markup_lines
from autotest.build.versions import version_key

SUREFIRE_VERSION = "3.2.5"
_FIRST_SUREFIRE_FOR_JUNIT_5 = (2, 22)
_TEST_STARTER = "spring-boot-starter-test"
# What that starter brings, with the group and a version for builds that manage none.
_SINGLE_LIBRARIES = {
    "spring-test": ("org.springframework", ""),
    "junit-jupiter": ("org.junit.jupiter", "5.11.4"),
    "mockito-core": ("org.mockito", "4.11.0"),
    "json-path": ("com.jayway.jsonpath", "2.9.0"),
    "hamcrest": ("org.hamcrest", "2.2"),
}
_AMBIENT_STATE = re.compile(rb"/RequestContextHolder|/StpUtil|shiro/SecurityUtils|java/lang/ThreadLocal")
_STAND_INS = {"junit-jupiter": ["junit-jupiter-api", "junit"], "hamcrest": ["hamcrest", "hamcrest-library"]}
# A class of each test library, and the artifacts that rightly hold it, with their group.
_LIBRARY_CLASSES = {
    "org/mockito/Mockito.class": ("org.mockito", ("mockito-core",)),
    "org/hamcrest/Matcher.class": ("org.hamcrest", ("hamcrest", "hamcrest-core")),
    "org/junit/Test.class": ("junit", ("junit",)),
    "com/jayway/jsonpath/JsonPath.class": ("com.jayway.jsonpath", ("json-path",)),
}


@dataclass(frozen=True, slots=True)
class PomChange:
    """`add-first` declares a library ahead of a jar that hides its classes; `surefire` sets that plugin's version."""

    module: str
    pom: str  # relative to the project's root
    kind: Literal["add", "add-first", "surefire"]
    group: str
    artifact: str
    version: str  # empty where the pom's dependency management gives it
    reason: str
    is_required: bool = True

    @property
    def lines(self) -> list[str]:
        """What the user would paste into the pom."""
        return markup_lines(self._markup())

    @property
    def place(self) -> str:
        places = {"add": "<dependencies>", "add-first": "the top of <dependencies>", "surefire": "<build><plugins>"}
        return places[self.kind]

    def for_user(self) -> BuildFileChange:
        return BuildFileChange(self.module, self.pom, self.place, tuple(self.lines), self.reason)

    def apply(self, editor: PomEditor) -> None:
        if self.kind == "surefire":
            editor.set_surefire("version", self.version)
        elif editor.declares(self.artifact):
            editor.move_dependency_first(self.artifact)
        else:
            editor.add_dependency(self._markup(), first=self.kind == "add-first")

    def _markup(self) -> Markup:
        content: list[Markup] = [("groupId", self.group), ("artifactId", self.artifact)]
        content += [("version", self.version)] if self.version else []
        return ("plugin", content) if self.kind == "surefire" else ("dependency", [*content, ("scope", "test")])


def edited_pom(content: bytes, changes: Sequence[PomChange]) -> bytes:
    editor = PomEditor(content)
    for change in changes:
        change.apply(editor)
    return editor.content()


def describe_changes(changes: Sequence[PomChange]) -> str:
    return build_file_changes.describe_changes([change.for_user() for change in changes])


def versions_on(class_path: Sequence[Path]) -> dict[str, str]:
    """The version of each artifact, read from its place in the local repository."""
    return {jar.parent.parent.name: jar.parent.name for jar in class_path if jar.suffix == ".jar"}


@dataclass(frozen=True, slots=True)
class ModuleNeeds:
    """Judges one module by its resolved class path, which shows what starters and parents really bring."""

    module: str
    pom: str
    model: Model  # effective
    class_path: Sequence[Path]
    boot_version: str  # of the module, else of its reactor; empty without Boot
    is_surefire_pinned: bool
    class_folder: Path | None = None

    def changes(self, wants_optional: bool) -> list[PomChange]:
        """Added libraries change the class path, so ask again once these are applied."""
        versions = versions_on(self.class_path)
        changes = [change for change in self._libraries(versions) if not self._declares(change.artifact)]
        brings_junit_5 = any(self._brings_junit_5(change) for change in changes)
        if brings_junit_5 or "junit-jupiter-api" in versions:
            changes += self._surefire(is_edited_anyway=bool(changes))
        changes += self._hidden_libraries()
        if wants_optional or changes:
            optional = (*self._security(versions), *self._static_mocks(versions))
            changes += [change for change in optional if not self._declares(change.artifact)]
        return changes

    def _libraries(self, versions: dict[str, str]) -> Iterator[PomChange]:
        lacking = [name for name in _SINGLE_LIBRARIES if versions.keys().isdisjoint(_STAND_INS.get(name, [name]))]
        reason = "the tests use JUnit, Mockito, JsonPath and Spring's test support"
        if self.boot_version and not self._declares(_TEST_STARTER):
            if lacking or "spring-boot-test-autoconfigure" not in versions:
                yield self._add(BOOT_GROUP, _TEST_STARTER, self.boot_version, reason)
        elif spring := versions.get("spring-core"):  # no Boot, or its starter with exclusions
            newer = {"spring-test": spring} | ({"junit-jupiter": "6.0.1"} if version_key(spring) >= (7,) else {})
            for artifact in lacking:
                group, version = _SINGLE_LIBRARIES[artifact]
                yield self._add(group, artifact, newer.get(artifact, version), reason)
        if self.boot_version:
            yield from self._web_stack(versions)
        jupiter = versions.get("junit-jupiter-api")
        if jupiter and "junit-jupiter-engine" not in versions:
            yield self._add("org.junit.jupiter", "junit-jupiter-engine", jupiter, "JUnit 5 tests need its engine")

    def _web_stack(self, versions: dict[str, str]) -> Iterator[PomChange]:
        """A library module may hold controllers and leave Spring MVC to the application that uses it."""
        has_servlets = any("servlet-api" in name or name == "tomcat-embed-core" for name in versions)
        is_reactive = "spring-webmvc" not in versions and "spring-webflux" in versions
        stack = "webflux" if is_reactive else "webmvc"
        if version_key(self.boot_version) >= (4,):
            if f"spring-boot-{stack}-test" not in versions:
                reason = "Spring Boot 4 keeps the web test slice in a module of its own"
                yield self._add(BOOT_GROUP, f"spring-boot-starter-{stack}-test", self.boot_version, reason)
        elif not is_reactive and not ("spring-webmvc" in versions and has_servlets):
            reason = "the module has controllers, but Spring MVC or the servlet API is not on its class path"
            yield self._add(BOOT_GROUP, "spring-boot-starter-web", self.boot_version, reason)

    def _declares(self, artifact: str) -> bool:
        return any(dependency.artifact == artifact for dependency in self.model.dependencies)

    def _brings_junit_5(self, change: PomChange) -> bool:
        is_starter = change.artifact == _TEST_STARTER
        return change.artifact == "junit-jupiter" or (is_starter and version_key(self.boot_version) >= (2, 2))

    def _surefire(self, is_edited_anyway: bool) -> Iterator[PomChange]:
        version = self.model.plugin(SUREFIRE).version
        if version and version_key(version) < _FIRST_SUREFIRE_FOR_JUNIT_5:
            reason = f"Surefire {version} finds no JUnit 5 test"
        elif is_edited_anyway and not self.is_surefire_pinned:
            reason = "the Surefire that Maven 3.8 and earlier take by default finds no JUnit 5 test"
        else:
            return
        group = "org.apache.maven.plugins"
        yield PomChange(self.module, self.pom, "surefire", group, SUREFIRE, SUREFIRE_VERSION, reason)

    def _security(self, versions: dict[str, str]) -> Iterator[PomChange]:
        if security := versions.get("spring-security-web"):
            reason = "it lets the tests sign in and send CSRF tokens"
            if version_key(self.boot_version) >= (4,):
                if "spring-boot-security-test" not in versions:
                    yield self._add(BOOT_GROUP, "spring-boot-starter-security-test", self.boot_version, reason, False)
            elif "spring-security-test" not in versions:
                yield self._add("org.springframework.security", "spring-security-test", security, reason, False)

    def _static_mocks(self, versions: dict[str, str]) -> Iterator[PomChange]:
        """Mockito 5 needs no help, and PowerMock brings a mock maker of its own."""
        mockito = versions.get("mockito-core", "0")
        has_maker = any(name == "mockito-inline" or name.startswith("powermock") for name in versions)
        if (3, 5) <= version_key(mockito) < (5,) and not has_maker and self._has_ambient_state():
            reason = "it lets the tests mock static helpers, such as one that knows the current user"
            yield self._add("org.mockito", "mockito-inline", mockito, reason, False)

    def _has_ambient_state(self) -> bool:
        folders = (path for path in (self.class_folder, *self.class_path) if path and path.is_dir())
        return any(_AMBIENT_STATE.search(file.read_bytes()) for folder in folders for file in folder.rglob("*.class"))

    def _hidden_libraries(self) -> Iterator[PomChange]:
        """An all-in-one jar early on the class path wins over the real library, with classes of another version."""
        holders: dict[str, list[Path]] = {name: [] for name in _LIBRARY_CLASSES}
        for jar in self.class_path:
            with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(jar) as archive:
                for name in holders.keys() & archive.NameToInfo.keys():
                    holders[name].append(jar)
        for name, (group, artifacts) in _LIBRARY_CLASSES.items():
            real = next((jar for jar in holders[name] if jar.parent.parent.name in artifacts), None)
            if real and (first := holders[name][0]) != real:
                artifact = real.parent.parent.name
                version = "" if self.model.managed_version(group, artifact) else real.parent.name
                reason = f"{first.name} hides the classes of {real.name}"
                yield PomChange(self.module, self.pom, "add-first", group, artifact, version, reason)

    def _add(self, group: str, artifact: str, version: str, reason: str, is_required: bool = True) -> PomChange:
        stated = "" if self.model.managed_version(group, artifact) else version
        return PomChange(self.module, self.pom, "add", group, artifact, stated, reason, is_required)
