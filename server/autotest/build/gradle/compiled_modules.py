"""What is known about the modules that have been compiled in the private copy.

Gradle keeps a module's classes of each language and its resources apart, and hands them to other modules as a jar. The
worker, JaCoCo and PIT get one folder with all of them, which Gradle's later runs do not touch.
"""

import contextlib
import filecmp
import json
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from autotest.build.gradle.description import ClassPath, Project
from autotest.build.gradle.kotlin_plugin import describe_kotlin
from autotest.build.gradle.script_changes import ScriptChange
from autotest.build.private_copy import PrivateCopy
from autotest.build.runner_settings import options_for_worker, required_tags
from autotest.build.versions import java_version
from autotest.java.charsets import codec_named
from autotest.model.module_build import Jdk, ModuleBuild
from autotest.system.safe_files import explaining_write_errors, write_file

_RECORD_FILE = "gradle-compiled.json"
_DEFAULT_LANGUAGE_LEVEL = 8


@dataclass(slots=True)
class BuildRecord:
    """What has been compiled in one private copy. It holds only while `settings_digest` stays the same."""

    settings_digest: str  # of the build files, the arguments, the user's JDK and our init script
    jdk_home: str = ""  # of the JDK that Gradle ran on
    changes: list[ScriptChange] = field(default_factory=list)
    has_optional_changes: bool = False  # some are there only because the caller meant to add test dependencies
    has_server_changes: bool = False  # some are there only because the caller meant to start a database
    checked_modules: list[str] = field(default_factory=list)  # those that need no further `changes`
    fingerprint: str = ""  # of the files that the modules in `class_paths` were compiled from
    projects: dict[str, Project] = field(default_factory=dict)
    class_paths: dict[str, ClassPath] = field(default_factory=dict)

    def save(self, slot: Path) -> None:
        write_file(slot, _RECORD_FILE, json.dumps(asdict(self)))


def load_record(slot: Path, settings_digest: str) -> BuildRecord:
    """Returns the slot's record, or an empty one if that is damaged or was made under other settings."""
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        fields = json.loads((slot / _RECORD_FILE).read_bytes())
        fields["changes"] = [ScriptChange(**change) for change in fields["changes"]]
        fields["projects"] = {name: Project(**each) for name, each in fields["projects"].items()}
        fields["class_paths"] = {name: ClassPath.of(each) for name, each in fields["class_paths"].items()}
        if fields["settings_digest"] == settings_digest:
            return BuildRecord(**fields)
    return BuildRecord(settings_digest)


class CompiledModules:
    """Answers questions about compiled modules from the record, without Gradle."""

    def __init__(self, copy: PrivateCopy, record: BuildRecord) -> None:
        self._copy = copy
        self._record = record

    def project(self, module: str) -> Project:
        return self._record.projects[module]

    def class_path(self, module: str) -> ClassPath:
        return self._record.class_paths[module]

    def class_folder(self, module: str) -> Path:
        return self._copy.path(f"{module}/.autotest/classes")

    def test_class_folder(self, module: str) -> Path:
        return self._copy.path(f"{module}/.autotest/test-classes")

    def test_source_folder(self, module: str) -> str:
        folders = [self._copy.name_of(Path(folder)) for folder in self.project(module).test_folders]
        usual = self._copy.name_of(self._copy.path(f"{module}/src/test/java"))
        return usual if usual in folders or not folders else folders[0]

    def script(self, module: str) -> str:
        """A module that has none gets one in the language of the root's."""
        script = Path(self.project(module).script)
        if not script.is_file() and any(self._copy.root.glob("*.gradle.kts")):
            script = script.with_name("build.gradle.kts")
        return self._copy.name_of(script)

    @property
    def owners(self) -> dict[str, str]:
        """The module of each jar and folder with main classes or resources."""
        return {file: name for name, each in self._record.projects.items() for file in (*each.outputs, each.jar)}

    def with_siblings(self, modules: Sequence[str]) -> list[str]:
        owners = self.owners
        compiled = [self.class_path(module) for module in modules if module in self._record.class_paths]
        siblings = [owners[entry] for each in compiled for entry in each.entries if entry in owners]
        return list(dict.fromkeys([*modules, *siblings]))

    def foreign_folders(self, module: str) -> list[Path]:
        """The folders on the class path that hold no main output, such as the test classes of another module."""
        known = {*self.owners, *self.project(module).test_outputs}
        return [Path(each) for each in self.class_path(module).entries if each not in known and Path(each).is_dir()]

    def is_whole(self, module: str) -> bool:
        """Whether the module was compiled, and its classes, its jars and its JDK are still there."""
        if module not in self._record.class_paths:
            return False
        jars = [Path(each.file) for each in self.class_path(module).artifacts if each.name]
        jars += map(Path, (self.class_path(module).kotlin or {}).get("compiler", ()))
        folders = map(self.class_folder, self.with_siblings([module]))
        return all(path.exists() for path in (*jars, *folders, Path(self.project(module).jdk_home)))

    def gather_output(self, modules: Sequence[str]) -> None:
        for module in self.with_siblings(modules):
            mirror(map(Path, self.project(module).outputs), self.class_folder(module))
        for module in modules:
            resources = Path(self.project(module).test_resources)
            mirror([resources, *self.foreign_folders(module)], self.test_class_folder(module))

    def describe(self, module: str) -> ModuleBuild:
        """A module that was compiled only as a sibling has no libraries."""
        project = self.project(module)
        path = self._record.class_paths.get(module)
        libraries = self._libraries(path) if path else ()
        jdk_home = Path(project.jdk_home)
        jvm_arguments = options_for_worker(path.test.jvm_arguments) if path else []
        return ModuleBuild(
            name=module,
            root=self._copy.root,
            directory=self._copy.path(module),
            test_source_folder=self.test_source_folder(module),
            source_folders=tuple(filter(Path.is_dir, map(Path, dict.fromkeys(project.source_folders)))),
            class_folders=tuple(map(self.class_folder, self.with_siblings([module]))),
            test_class_folder=self.test_class_folder(module),
            output_folder="build",
            libraries=libraries,
            processor_path=self._others(path.processor_path, libraries) if path else (),
            compile_only=self._others(path.compile_class_path, libraries) if path else (),
            jdk=Jdk(jdk_home.parent if jdk_home.name == "jre" else jdk_home, int(project.jdk_version)),
            language_level=java_version(project.language_level) or _DEFAULT_LANGUAGE_LEVEL,
            encoding=codec_named(project.encoding),
            test_jvm_arguments=tuple(argument for argument in jvm_arguments if "jacoco" not in argument),
            test_tags=required_tags(",".join(path.test.tags)) if path else (),
            compiler_arguments=tuple(
                option for option in project.compiler_arguments if option.startswith(("-A", "--enable-preview"))
            ),
            kotlin=describe_kotlin(path.kotlin, self._copy) if path and path.kotlin else None,
        )

    def _libraries(self, path: ClassPath) -> tuple[Path, ...]:
        owners = self.owners
        jars = [Path(entry) for entry in path.entries if entry not in owners]
        return tuple(jar for jar in jars if jar.is_file() and path.can_use(jar.name))

    def _others(self, entries: Sequence[str], libraries: Sequence[Path]) -> tuple[Path, ...]:
        return tuple(path for path in map(Path, entries) if path not in libraries and path.exists())


def mirror(sources: Iterable[Path], target: Path) -> None:
    """Makes `target` hold the files of all the folders. The first hides the others, and an equal file is left alone."""
    files: dict[Path, Path] = {}
    for folder in sources:
        for file in filter(Path.is_file, folder.rglob("*")):
            files.setdefault(target / file.relative_to(folder), file)
    with explaining_write_errors(target):
        for old in sorted(target.rglob("*"), reverse=True):
            if old.is_file() and old not in files:
                old.unlink()
            elif old.is_dir() and not any(old.iterdir()):
                old.rmdir()
        target.mkdir(parents=True, exist_ok=True)
        for copied, file in files.items():
            if not (copied.is_file() and filecmp.cmp(file, copied)):
                copied.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(file, copied)
