"""Compiling modules in the private copy, and knowing when that is not needed."""

import contextlib
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from autotest.build.jdk_choice import JdkRequirement, choose_jdk, closest_jdk
from autotest.build.jdks import installed_jdks
from autotest.build.maven.bound_plugins import GATES, skip_options
from autotest.build.maven.build_record import BuildRecord, Inputs, digest_of, load_record
from autotest.build.maven.failures import explain_failure
from autotest.build.maven.jdk_choice import jdk_needs, need_in_log
from autotest.build.maven.model import SUREFIRE, Model
from autotest.build.maven.pom import read_effective_pom
from autotest.build.maven.pom_changes import ModuleNeeds, PomChange, edited_pom, versions_on
from autotest.build.maven.tools import CLASS_PATH_FILE, LIST_CLASS_PATH, read_class_path
from autotest.build.maven.workspace import MavenWorkspace
from autotest.model.errors import AutotestError
from autotest.model.events import Noted, Progressed
from autotest.model.module_build import Jdk

_EFFECTIVE_POM = "target/autotest-effective-pom.xml"
_WRITE_EFFECTIVE_POM = "org.apache.maven.plugins:maven-help-plugin:3.5.1:effective-pom"
COMPILED_FILES = "maven-status/maven-compiler-plugin/compile/*/inputFiles.lst"
_MOST_ROUNDS = 4  # of changing the poms and looking at the new class path


class Compilation:
    def __init__(self, shop: MavenWorkspace, wants_optional: bool) -> None:
        self._shop = shop
        self._wants_optional = wants_optional
        self._jdks = installed_jdks()
        self._stated_needs = jdk_needs(shop.reactor, shop.reactor.models)  # a guess, until there is an effective pom
        self._proven_needs: list[JdkRequirement] = []
        self._record = self._load()
        self._inputs = Inputs(shop.mirror.digests, shop.poms)
        self._input_digests: dict[str, str] = {}
        self._shares_tests = any(d.is_test_jar for model in shop.reactor.modules.values() for d in model.dependencies)
        self._models: dict[str, dict[str, Model]] = {}  # by effective pom file

    @property
    def jdk(self) -> Jdk:
        proven = (jdk for jdk in self._jdks if str(jdk.home) == self._record.jdk_home)
        return next(proven, None) or closest_jdk(self._jdks, self._needs)

    @property
    def _needs(self) -> list[JdkRequirement]:
        return [*self._stated_needs, *self._proven_needs]

    @property
    def changes(self) -> list[PomChange]:
        return self._record.changes

    def model(self, module: str) -> Model:
        return self._models_in(self._record.effective_poms[module])[module]

    def test_source_folder(self, module: str) -> str:
        return self._shop.mirror.name_of(Path(self.model(module).folders["testSourceDirectory"]))

    def test_class_folder(self, module: str) -> Path:
        return self._shop.mirror.path(self.model(module).folders["testOutputDirectory"])

    def class_path(self, module: str) -> list[Path]:
        return read_class_path(self._shop.mirror.path(module))

    def with_siblings(self, modules: Sequence[str]) -> list[str]:
        """`modules`, then the modules that they depend on."""
        entries = {entry for module in modules for entry in self.class_path(module)}
        known = self._record.effective_poms
        return [*modules, *(m for m in known if m not in modules and self._output(m) in entries)]

    def changed_poms(self, only: Collection[str] | None = None) -> dict[str, bytes]:
        """The poms that lack something, with that supplied."""
        poms = dict.fromkeys(change.pom for change in self.changes if only is None or change.pom in only)
        read = self._shop.mirror.read
        return {pom: edited_pom(read(pom) or b"", [c for c in self.changes if c.pom == pom]) for pom in poms}

    def ensure(self, modules: Sequence[str]) -> None:
        if unknown := [module for module in modules if module not in self._shop.poms]:
            raise AutotestError(
                "unknown-module",
                f"{unknown[0]} is not a module of the Maven build in {self._shop.reactor.root}.",
                "List it under <modules> in the pom, or run on its own folder.",
            )
        self._recover()
        if stale := [module for module in modules if not self._is_fresh(module)]:
            self._shop.listener(Progressed("Compiling", ", ".join(stale) if stale != ["."] else ""))
            self._compile(stale)
        for _ in range(_MOST_ROUNDS):
            unjudged = [module for module in modules if module not in self._record.judged]
            changes = [change for module in unjudged for change in self._changes_of(module)]
            self._record.judged += [m for m in unjudged if all(change.module != m for change in changes)]
            self._record.changes += changes
            self._record.has_optional_changes |= self._wants_optional and bool(changes)
            # Only dependencies alter the class path, but the Surefire version is read from the effective pom too.
            if altered := list(dict.fromkeys(change.module for change in changes)):
                self._shop.listener(Progressed("Compiling", "with the missing test dependencies"))
                self._compile(altered, only_resolves=True)
            elif not unjudged:
                break
            self._save()

    def accept_changes(self, poms: Collection[str]) -> None:
        """These poms now hold their changes. They were built like that, so classes and class paths stand."""
        record = self._record
        record.settings = self._settings()
        record.changes = [change for change in record.changes if change.pom not in poms]
        record.has_optional_changes &= bool(record.changes)
        self._save()

    @contextlib.contextmanager
    def running(self, kind: str) -> Iterator[None]:
        """A Maven that is killed leaves half its output, which the next one may take for the whole."""
        self._record.running = kind
        self._save()
        yield
        self._record.running = ""
        self._save()

    def _recover(self) -> None:
        record = self._record
        if record.running == "test" and not self._shares_tests:  # such a run leaves the main classes alone
            with contextlib.suppress(AutotestError):  # a damaged effective pom makes its module stale anyway
                for module in record.effective_poms:
                    for file in list(self.test_class_folder(module).rglob("*.class")):
                        file.unlink()
        elif record.running or not record.effective_poms:
            self._wipe(list(self._shop.poms))
        record.running = ""

    def _compile(self, modules: list[str], only_resolves: bool = False) -> None:
        if not only_resolves:
            self._discard_stale_output()
        for module in modules:
            self._record.fingerprints.pop(module, None)
        tried = [jdk := self.jdk]
        while (log := self._run(modules, jdk, only_resolves)) is not None:
            self._learn_from_failure(log, jdk)
            if (jdk := self.jdk) in tried:
                raise explain_failure(log, self._shop.mirror.root)
            tried.append(jdk)
            self._wipe(list(self._shop.poms))
        if self._record.jdk_home != str(jdk.home):
            self._record.jdk_home = str(jdk.home)
            self._learn_from_effective_pom()
            self._explain_jdk(jdk)
        written = self._shop.mirror.path(_EFFECTIVE_POM)
        name = f"effective/{digest_of(written.read_text('latin-1'))}.xml"
        (self._shop.slot / "effective").mkdir(exist_ok=True)
        written.replace(self._shop.slot / name)
        built = self._models_in(name)
        self._record.effective_poms |= dict.fromkeys(built, name)
        for module in built:
            self._record.fingerprints[module] = self._fingerprint(module)
            self._record.input_names[module] = list(self._inputs_of(module))
        for old in (self._shop.slot / "effective").iterdir():
            if f"effective/{old.name}" not in self._record.effective_poms.values():
                old.unlink()
        self._save()

    def _run(self, modules: list[str], jdk: Jdk, only_resolves: bool) -> str | None:
        """The log, if Maven failed."""
        shop = self._shop
        goals = [
            _WRITE_EFFECTIVE_POM,
            f"-Doutput={shop.mirror.path(_EFFECTIVE_POM)}",
            "test-compile" if self._shares_tests else "process-test-resources",
            *LIST_CLASS_PATH,
            f"-Dmaven.main.skip={str(only_resolves).lower()}",
            "-Dmaven.test.skip=false",
            *shop.select(modules),
            *skip_options(shop.reactor, GATES),
        ]
        shop.mirror.path(_EFFECTIVE_POM).unlink(missing_ok=True)
        with self.running("compile"):
            run = shop.run(jdk, goals, self.changed_poms())
        return None if run.succeeded else run.log

    def _learn_from_failure(self, log: str, jdk: Jdk) -> None:
        """Raises `jdk-mismatch` if the JDK was the cause and no installed one would do."""
        self._learn_from_effective_pom()
        if need := need_in_log(log, jdk):
            choose_jdk(self._jdks, self._needs)  # the poms' reason, where they have one, is the more exact
            self._proven_needs.append(need)
            choose_jdk(self._jdks, self._needs)

    def _learn_from_effective_pom(self) -> None:
        with contextlib.suppress(AutotestError):  # Maven may have failed before it wrote one
            self._stated_needs = jdk_needs(
                self._shop.reactor, read_effective_pom(self._shop.mirror.path(_EFFECTIVE_POM))
            )

    def _explain_jdk(self, jdk: Jdk) -> None:
        usual = self._jdks[0]
        if need := next((need for need in self._needs if not need.allows(jdk)), None):
            self._shop.listener(Noted(f"Using JDK {jdk.version}, but the project wants {need}.", is_warning=True))
        if need := next((need for need in self._needs if need.allows(jdk) and not need.allows(usual)), None):
            message = f"Using JDK {jdk.version} ({jdk.home}), not {usual.version}: the project needs {need}."
            self._shop.listener(Noted(message))

    def _changes_of(self, module: str) -> list[PomChange]:
        class_path = self.class_path(module)
        everything = (versions_on(self.class_path(other)) for other in (module, *self._record.effective_poms))
        boot = next(filter(None, (versions.get("spring-boot") for versions in everything)), "")
        model = self.model(module)
        is_pinned = SUREFIRE in model.managed_plugins or self._declares_surefire(module)
        classes = self._shop.mirror.path(model.folders["outputDirectory"])
        needs = ModuleNeeds(module, self._shop.poms[module], model, class_path, boot, is_pinned, classes)
        made = {(change.module, change.artifact) for change in self.changes}
        wants_optional = self._wants_optional or any(change.module == module for change in self.changes)
        return [change for change in needs.changes(wants_optional) if (module, change.artifact) not in made]

    def _declares_surefire(self, module: str) -> bool:
        reactor = self._shop.reactor
        above = [m for pom, m in reactor.modules.items() if (reactor.root / module).is_relative_to(pom.parent)]
        return any(model.plugin(SUREFIRE).version for model in (*above, *reactor.parents.values()))

    def _is_fresh(self, module: str) -> bool:
        try:
            return (
                self._record.fingerprints[module] == self._fingerprint(module)
                and all(map(self._has_output, self.with_siblings([module])))
                and all(entry.exists() for entry in self.class_path(module) if entry.suffix == ".jar")
            )
        except (OSError, AutotestError, KeyError):  # never compiled, or a damaged cache
            return False

    def _has_output(self, module: str) -> bool:
        return self._output(module).is_dir() or not Path(self.model(module).folders["sourceDirectory"]).is_dir()

    def _inputs_of(self, module: str) -> dict[str, str]:
        return self._inputs.of(module, None if self._shares_tests else self.test_source_folder(module))

    def _fingerprint(self, module: str) -> str:
        involved = self.with_siblings([module])
        for name in involved:
            if name not in self._input_digests:
                self._input_digests[name] = digest_of(self._inputs_of(name))
        return digest_of({name: self._input_digests[name] for name in involved})

    def _discard_stale_output(self) -> None:
        """Maven keeps what came of a deleted file, and overlooks a sibling that an earlier run compiled anew."""
        names = self._shop.mirror.digests.keys()
        for module, inputs in list(self._record.input_names.items()):
            if not names >= set(inputs) or not (self._shop.slot / self._record.effective_poms[module]).is_file():
                self._wipe([module])
        for module in self._record.effective_poms:
            if not self._is_fresh(module):
                self._record.fingerprints.pop(module, None)
                for listing in list(self._shop.mirror.path(f"{module}/target").glob(COMPILED_FILES)):
                    listing.unlink()

    def _wipe(self, modules: list[str]) -> None:
        for module in modules:
            self._record.forget(module)
            shutil.rmtree(self._shop.mirror.path(f"{module}/target"), ignore_errors=True)

    def _output(self, module: str) -> Path:
        return Path(self.model(module).folders["outputDirectory"])

    def _models_in(self, file: str) -> Mapping[str, Model]:
        if file not in self._models:
            named = {
                self._shop.mirror.name_of(_module_folder(m)): m for m in read_effective_pom(self._shop.slot / file)
            }
            self._models[file] = {
                name: model
                for name, model in named.items()
                if self._shop.mirror.path(f"{name}/{CLASS_PATH_FILE}").is_file()
            }
        return self._models[file]

    def _settings(self) -> str:
        shop = self._shop
        poms = shop.poms.values()
        files = sorted(
            (name, digest)
            for name, digest in shop.mirror.digests.items()
            if name in poms or name.startswith(".mvn/") or (name.startswith("../") and "/src/" not in name)
        )
        jdks = [(str(jdk.home), jdk.version) for jdk in self._jdks[:1]]
        return digest_of([files, jdks, list(shop.maven.command), list(shop.maven.arguments)])

    def _load(self) -> BuildRecord:
        record = load_record(self._shop.slot, self._settings())
        has_jdk = not record.jdk_home or any(str(jdk.home) == record.jdk_home for jdk in self._jdks)
        if not has_jdk or (record.has_optional_changes and not self._wants_optional):
            return BuildRecord(record.settings)
        if self._wants_optional:
            record.judged = []
        return record

    def _save(self) -> None:
        self._record.save(self._shop.slot)


def _module_folder(model: Model) -> Path:
    """An effective pom does not name its folder, but has paths below it. Nobody moves this one."""
    inside = Path(model.folders.get("scriptSourceDirectory") or model.folders["directory"])
    return next((folder for folder in inside.parents if (folder / "pom.xml").is_file()), inside.parent)
