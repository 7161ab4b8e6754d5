"""Finds out what a module's script lacks for our tests to compile and run."""

import contextlib
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autotest.build.errors import CompileError
from autotest.build.gradle.description import ClassPath
from autotest.build.gradle.script_changes import ScriptChange
from autotest.build.missing_libraries import BOOT_GROUP, MissingLibrary, ResolvedJar, ResolvedLibraries
from autotest.build.versions import version_key
from autotest.database.server_jars import ServerJar

_LAUNCHER = "junit-platform-launcher"
_FIRST_GRADLE_WITHOUT_LAUNCHER = (9,)
_FIRST_PLATFORM_THAT_NEEDS_ITS_OWN_LAUNCHER = (1, 12)
_IN_BOOTS_PLATFORM = (BOOT_GROUP, "org.springframework", "org.springframework.security", "org.junit.platform")
_UNSEEN_PACKAGE = re.compile(
    r"package ([\w.]+) does not exist|class file for ([\w.]+)\.[\w$]+ not found|location: package ([\w.]+)"
    r"|Cannot access (?:class )?'([a-z][\w.]*?)\.[A-Z]|; import ([a-z][\w.]*?)\.[A-Z]"  # Kotlin
)


@dataclass(frozen=True, slots=True)
class ResolvedModule:
    """A module with its resolved class path."""

    script: str
    class_path: ClassPath

    def needed_changes(
        self,
        boot_version: str,
        class_folders: Sequence[Path],
        servers: Sequence[ServerJar] | None,
        wants_optional: bool,
    ) -> list[ScriptChange]:
        """Lists the changes. Added libraries alter the class path, so ask again once these are applied."""
        path = self.class_path
        libraries = ResolvedLibraries(
            jars=[ResolvedJar(Path(each.file), each.name, each.version) for each in path.artifacts if each.name],
            declared=path.declared,
            boot_version=boot_version,
            class_folders=class_folders,
            server_jars=servers,
        )
        required = libraries.for_any_test()
        if path.runs_junit_4:
            required = [library for library in required if library.artifact != "junit-jupiter-engine"]
        changes = list(map(self._add, [*required, *libraries.hidden_and_servers()]))
        changes += self._junit_platform()
        if wants_optional or changes:
            changes += map(self._add, libraries.optional())
        return changes

    def changes_for_errors(self, errors: Iterable[CompileError], folders: Mapping[str, Path]) -> list[ScriptChange]:
        """Declares what tests name although it is only on the run-time class path. `folders` replace projects' jars."""
        found = (match for error in errors for match in _UNSEEN_PACKAGE.findall(error.message))
        packages = {"".join(match).replace(".", "/") for match in found}
        reason = "the tests name classes that are only on the run-time class path"
        changes = []
        for each in self.class_path.artifacts:
            is_hidden = packages and each.is_runtime_only and (each.name or each.file in folders)
            if is_hidden and not packages.isdisjoint(_packages_in(folders.get(each.file) or Path(each.file))):
                change = self._add(MissingLibrary(each.group, each.name or each.project, each.version, reason))
                changes.append(replace(change, is_for_given_tests=True))
        return changes

    def _junit_platform(self) -> list[ScriptChange]:
        path = self.class_path
        version = path.versions.get("junit-platform-engine")
        if not version or path.runs_junit_4 or path.test.framework == "TestNG":
            return []
        changes = []
        if _LAUNCHER not in path.versions and (
            version_key(path.gradle_version) >= _FIRST_GRADLE_WITHOUT_LAUNCHER
            or version_key(version) >= _FIRST_PLATFORM_THAT_NEEDS_ITS_OWN_LAUNCHER
        ):
            launcher = MissingLibrary("org.junit.platform", _LAUNCHER, version, "Gradle brings no launcher that fits")
            changes.append(replace(self._add(launcher), configuration="testRuntimeOnly"))
        if path.test.framework == "JUnit":
            reason = "without useJUnitPlatform(), Gradle finds no JUnit 5 test"
            changes.append(ScriptChange(module=path.name, script=self.script, kind="platform", reason=reason))
        return changes

    def _add(self, library: MissingLibrary) -> ScriptChange:
        path = self.class_path
        is_managed = f"{library.group}:{library.artifact}" in path.managed
        is_in_platform = path.has_boot_platform and library.group in _IN_BOOTS_PLATFORM
        return ScriptChange(
            module=path.name,
            script=self.script,
            kind="add-first" if library.goes_first else "add",
            group=library.group,
            artifact=library.artifact,
            version="" if is_managed or is_in_platform else library.version,
            reason=library.reason,
            is_alone=library.is_alone,
        )


def _packages_in(entry: Path) -> set[str]:
    names = [file.relative_to(entry).as_posix() for file in entry.rglob("*.class")]
    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(entry) as archive:
        names = archive.namelist()
    return {name.rpartition("/")[0] for name in names if name.endswith(".class")}
