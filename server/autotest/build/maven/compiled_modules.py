"""What is known about the modules that have been compiled in the private copy, and whether it is still true."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from autotest.build.inputs import digest_of
from autotest.build.maven.build_record import BuildRecord, ModuleInputs
from autotest.build.maven.class_path import CLASS_PATH_FILE, read_class_path
from autotest.build.maven.kotlin_plugin import kotlin_test_folder
from autotest.build.maven.pom import read_effective_pom
from autotest.build.maven.pom_model import PomModel
from autotest.build.maven.workspace import MavenWorkspace
from autotest.graph.languages import is_kotlin
from autotest.model.build_file_names import POM_FILE
from autotest.model.errors import AutotestError

# Below `target`: the compiler plugin's lists of the files that it compiled. Without them it compiles everything again.
COMPILED_FILE_LISTS = "maven-status/maven-compiler-plugin/compile/*/inputFiles.lst"
_EFFECTIVE_POM_FOLDER = "effective"  # in the slot


class CompiledModules:
    """Answers questions about compiled modules from their effective poms and class paths, without Maven.

    It keeps the modules' entries in the `BuildRecord` up to date, but leaves saving that to its caller.
    """

    def __init__(self, workspace: MavenWorkspace, record: BuildRecord) -> None:
        self._workspace = workspace
        self._copy = workspace.copy
        self._record = record
        self._inputs = ModuleInputs(workspace.copy.digests, workspace.poms)
        self._input_digests: dict[str, str] = {}  # by module
        self._models_by_file: dict[str, dict[str, PomModel]] = {}
        dependencies = (each for model in workspace.reactor.modules.values() for each in model.dependencies)
        # A module that depends on a test jar needs test classes to compile, so those count as inputs too.
        self.has_test_jars = any(dependency.is_test_jar for dependency in dependencies)

    @property
    def names(self) -> list[str]:
        return list(self._record.effective_poms)

    def model(self, module: str) -> PomModel:
        """Returns the module's effective pom."""
        return self._models_in(self._record.effective_poms[module])[module]

    def test_source_folder(self, module: str) -> str:
        return self._copy.name_of(Path(self.model(module).folders["testSourceDirectory"]))

    def kotlin_test_folder(self, module: str) -> str | None:
        folder = kotlin_test_folder(self.model(module), self._copy.path(module))
        return self._copy.name_of(folder) if folder else None

    def class_folder(self, module: str) -> Path:
        return Path(self.model(module).folders["outputDirectory"])

    def test_class_folder(self, module: str) -> Path:
        return self._copy.path(self.model(module).folders["testOutputDirectory"])

    def class_path(self, module: str) -> list[Path]:
        return read_class_path(self._copy.path(module))

    def with_siblings(self, modules: Sequence[str]) -> list[str]:
        """Returns `modules`, then the other modules of the project that they depend on."""
        entries = {entry for module in modules for entry in self.class_path(module)}
        siblings = [name for name in self.names if name not in modules and self.class_folder(name) in entries]
        return [*modules, *siblings]

    def is_up_to_date(self, module: str) -> bool:
        """Whether the module was compiled from the files as last synced, and its classes and jars are still there."""
        try:
            return (
                self._record.fingerprints[module] == self._fingerprint(module)
                and all(map(self._has_classes, self.with_siblings([module])))
                and all(entry.exists() for entry in self.class_path(module) if entry.suffix == ".jar")
            )
        except (OSError, AutotestError, KeyError):  # never compiled, or a damaged cache
            return False

    def were_compiled_from(self, other_digests: Mapping[str, str]) -> bool:
        """Whether all modules would be up to date if some files had these digests."""
        before = CompiledModules(self._workspace, self._record)
        before._inputs = ModuleInputs({**self._copy.digests, **other_digests}, self._workspace.poms)
        return bool(self.names) and all(map(before.is_up_to_date, self.names))

    def add(self, effective_pom: Path) -> None:
        """Records the modules that a successful run compiled, and moves that run's effective pom into the slot."""
        folder = self._workspace.slot / _EFFECTIVE_POM_FOLDER
        name = f"{folder.name}/{digest_of(effective_pom.read_text('latin-1'))}.xml"
        folder.mkdir(exist_ok=True)
        effective_pom.replace(self._workspace.slot / name)
        modules = self._models_in(name)
        self._record.effective_poms |= dict.fromkeys(modules, name)
        self.note_compiled(modules)
        for file in folder.iterdir():
            if f"{folder.name}/{file.name}" not in self._record.effective_poms.values():
                file.unlink()

    def note_compiled(self, modules: Iterable[str]) -> None:
        for module in modules:
            self._record.fingerprints[module] = self._fingerprint(module)
            self._record.input_names[module] = list(self._inputs_of(module))

    def are_described(self, modules: Sequence[str]) -> bool:
        """Whether their effective poms and class paths still hold. A snapshot's own dependencies may have changed."""
        try:
            entries = [entry for module in self.with_siblings(modules) for entry in self.class_path(module)]
            known = {self.class_folder(name) for name in self.names}
        except (OSError, AutotestError, KeyError):  # never compiled, or a damaged cache
            return False
        is_there = all(entry in known or (entry.is_file() and "SNAPSHOT" not in entry.name) for entry in entries)
        return is_there and set(modules) <= set(self.names)

    def discard_stale_output(self) -> None:
        """Removes the output that Maven would wrongly keep.

        Maven keeps what came of a deleted file or Kotlin class, and overlooks a sibling that was compiled anew.
        """
        existing = self._copy.digests.keys()
        for module, inputs in list(self._record.input_names.items()):
            has_lost_an_input = not existing >= set(inputs)
            has_lost_an_input |= any(map(is_kotlin, inputs)) and not self.is_up_to_date(module)
            if has_lost_an_input or not (self._workspace.slot / self._record.effective_poms[module]).is_file():
                self.delete_output([module])
        for module in self.names:
            if not self.is_up_to_date(module):
                self._record.fingerprints.pop(module, None)
                for listing in list(self._copy.path(f"{module}/target").glob(COMPILED_FILE_LISTS)):
                    listing.unlink()

    def delete_output(self, modules: Iterable[str]) -> None:
        for module in modules:
            self._record.forget(module)
            shutil.rmtree(self._copy.path(f"{module}/target"), ignore_errors=True)

    def delete_test_classes(self) -> None:
        for module in self.names:
            for file in list(self.test_class_folder(module).rglob("*.class")):
                file.unlink()

    def _has_classes(self, module: str) -> bool:
        """A module without sources needs none."""
        return self.class_folder(module).is_dir() or not Path(self.model(module).folders["sourceDirectory"]).is_dir()

    def _inputs_of(self, module: str) -> dict[str, str]:
        tests = filter(None, (self.test_source_folder(module), self.kotlin_test_folder(module)))
        return self._inputs.of(module, without_folders=() if self.has_test_jars else tuple(tests))

    def _fingerprint(self, module: str) -> str:
        involved = self.with_siblings([module])
        for name in involved:
            if name not in self._input_digests:
                self._input_digests[name] = digest_of(self._inputs_of(name))
        return digest_of({name: self._input_digests[name] for name in involved})

    def _models_in(self, file: str) -> Mapping[str, PomModel]:
        """Returns the modules in an effective pom file for which Maven wrote a class path, by name."""
        if file not in self._models_by_file:
            models = {}
            for model in read_effective_pom(self._workspace.slot / file):
                name = self._copy.name_of(_module_folder(model))
                if self._copy.path(f"{name}/{CLASS_PATH_FILE}").is_file():
                    models[name] = model
            self._models_by_file[file] = models
        return self._models_by_file[file]


def _module_folder(model: PomModel) -> Path:
    """An effective pom does not name its folder, so we go up from the path in it that projects least often move."""
    inside = Path(model.folders.get("scriptSourceDirectory") or model.folders["directory"])
    return next((folder for folder in inside.parents if (folder / POM_FILE).is_file()), inside.parent)
