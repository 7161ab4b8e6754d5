"""One verification: `mvn test` in the private copy, again without whatever stood in its way."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autotest.build.errors import CompileError
from autotest.build.junit_xml import TestCase, read_cases
from autotest.build.maven import surefire
from autotest.build.maven.bound_plugins import GATES, REWRITING_GOALS, poms_without_git, skip_options
from autotest.build.maven.compilation import Compilation
from autotest.build.maven.failures import compile_errors, explain_failure, failed_plugin, first_errors
from autotest.build.maven.launcher import lean_jvm_options
from autotest.build.maven.model import SUREFIRE
from autotest.build.maven.workspace import MavenWorkspace
from autotest.build.verification import Rejection, Verification
from autotest.build.xml_files import BadXml
from autotest.system.safe_files import explaining_write_errors

# javac stops at the first stage with errors, so each attempt may find more. After these, no test of theirs stays.
_ATTEMPTS_WITH_THEIR_TESTS = 3
_TEST_NAME = re.compile(r"(Tests?|TestCase)\.java$")
_HAS_TESTS = re.compile(rb"^(?!\s*(\*|//)).*@(\w+\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory)\b", re.MULTILINE)


@dataclass(slots=True)
class Obstacles:
    """Faults of the project itself. They are remembered, so that each costs one Maven run and not one a round."""

    gates: dict[str, str] = field(default_factory=dict)  # plugin: its complaint
    broken_tests: list[CompileError] = field(default_factory=list)
    hidden: set[str] = field(default_factory=set)


@dataclass(slots=True)
class Verifier:
    shop: MavenWorkspace
    compilation: Compilation
    obstacles: Obstacles
    folder: Path  # for what the run leaves
    modules: Sequence[str]
    files: Mapping[str, bytes | None]  # None hides a file
    runs_everything: bool
    agent_option: str
    _errors: list[CompileError] = field(default_factory=list)
    _rejections: list[Rejection] = field(default_factory=list)
    _logs: list[str] = field(default_factory=list)

    def run(self) -> Verification:
        involved = self.compilation.with_siblings(self.modules)
        class_folders = {m: self.compilation.test_class_folder(m) for m in involved}
        before = {file for folder in class_folders.values() for file in folder.rglob("*.class")}
        try:
            while (self.runs_everything or self._test_classes()) and not self._attempt(involved):
                pass
            with explaining_write_errors(self.folder):
                for module in self.modules:
                    if class_folders[module].is_dir():
                        shutil.copytree(class_folders[module], kept_test_classes(self.folder, module))
                return self._results(involved)
        finally:
            # The worker shares these folders, and what it finds must not depend on what was verified before.
            for file in {file for folder in class_folders.values() for file in folder.rglob("*.class")} - before:
                file.unlink()

    def _attempt(self, involved: Sequence[str]) -> bool:
        """True once Maven got to the tests. False if it must run again, without an obstacle that is now known."""
        shop, compilation = self.shop, self.compilation
        for module in involved:
            shutil.rmtree(self._reports_folder(module), ignore_errors=True)
        files: dict[str, bytes | None] = {**dict.fromkeys(self.obstacles.hidden), **self.files}
        files |= dict.fromkeys(error.file for error in self._errors)
        poms = compilation.changed_poms()
        for module in self.modules if self.runs_everything else involved:
            pom = shop.poms[module]
            poms[pom] = surefire.unblocked_pom(poms.get(pom) or shop.mirror.read(pom) or b"", compilation.model(module))
        goals = [
            "test",
            "-Dmaven.main.skip=true",  # compiled already, and a worker may be reading the result
            "-Dmaven.resources.skip=true",
            *surefire.OPTIONS,
            *([] if self.runs_everything else [f"-Dtest={','.join(self._test_classes())}"]),
            *shop.select(self.modules),
            *skip_options(shop.reactor, self._idle_gates(involved)),
        ]
        if unratcheted := poms_without_git(shop, poms):  # it would now judge the old files too
            poms |= unratcheted
            goals.append(f"-DspotlessFiles={','.join(f'.*{Path(file).name}' for file in self.files)}")
        options = f"{lean_jvm_options()} {os.environ.get('JAVA_TOOL_OPTIONS', '')} {self.agent_option}"
        with compilation.running("test"):
            run = shop.run(compilation.jdk, goals, files | poms, {"JAVA_TOOL_OPTIONS": options})
        self._logs.append(run.log)
        plugin = failed_plugin(run.log)
        if run.succeeded or (plugin == SUREFIRE and re.search("There are test failures|fork", run.log)):
            return True
        if plugin in GATES and plugin not in self._idle_gates(involved):
            self._note_gate(plugin, run.log)
        elif plugin in GATES or not self._note_compile_errors(run.log, involved):
            raise explain_failure(run.log, shop.mirror.root)
        return False

    def _idle_gates(self, involved: Sequence[str]) -> list[str]:
        def rewrites(gate: str) -> bool:
            return any(REWRITING_GOALS.intersection(self.compilation.model(m).plugin(gate).goals) for m in involved)

        failed = {*self.obstacles.gates, *(rejection.plugin for rejection in self._rejections)}
        return [gate for gate in GATES if gate in failed or rewrites(gate) or not any(self.files.values())]

    def _note_gate(self, plugin: str, log: str) -> None:
        said = (
            log[max(log.rfind("[INFO] --- "), 0) :]
            .replace("\\", "/")
            .replace(f"{self.shop.mirror.root.as_posix()}/", "")
        )
        rejections = []
        for file in (file for file, content in self.files.items() if content is not None):
            tail = "/".join(file.split("/")[-3:])
            if lines := [re.sub(r"^\[\w+]\s*", "", line) for line in said.splitlines() if tail in line]:
                is_bare = all(line.endswith(".java") for line in lines)
                complaint = "it is not formatted as the plugin wants" if is_bare else "\n".join(lines[:5])
                rejections.append(Rejection(file, plugin, complaint))
        self._rejections += rejections
        if not rejections:
            self.obstacles.gates[plugin] = first_errors(said)

    def _note_compile_errors(self, log: str, involved: Sequence[str]) -> bool:
        known = self.obstacles.hidden | {error.file for error in self._errors}
        errors = [error for error in compile_errors(log, self.shop.mirror.root) if error.file not in known]
        folders = tuple(f"{self.compilation.test_source_folder(module)}/" for module in involved)
        theirs = [error for error in errors if error.file not in self.files and error.file.startswith(folders)]
        self.obstacles.broken_tests += theirs
        self.obstacles.hidden |= {error.file for error in theirs}
        if theirs and len(self._logs) >= _ATTEMPTS_WITH_THEIR_TESTS:
            names = self.shop.mirror.digests
            self.obstacles.hidden |= {name for name in names if name.startswith(folders) and name.endswith(".java")}
        ours = [error for error in errors if error.file in self.files]
        self._errors += ours
        return bool(ours or theirs)

    def _test_classes(self) -> list[str]:
        failed = {error.file for error in self._errors}
        folders = [f"{self.compilation.test_source_folder(module)}/" for module in self.modules]
        return sorted(
            {
                file.removeprefix(folder).removesuffix(".java").replace("/", ".")
                for file, content in self.files.items()
                for folder in folders
                if file.startswith(folder) and file not in failed and _HAS_TESTS.search(content or b"")
            }
        )

    def _reports_folder(self, module: str) -> Path:
        folder = surefire.reports_folder(self.compilation.model(module), self.shop.mirror.path(module))
        return self.shop.mirror.path(os.fspath(folder))

    def _results(self, involved: Sequence[str]) -> Verification:
        cases: list[TestCase] = []
        kept: list[Path] = []
        crash = surefire.crash_in(self._logs[-1]) if self._logs else None
        for module in involved if self._logs else ():
            for report in sorted(self._reports_folder(module).glob("TEST-*.xml")):
                prefix = "" if module == "." else f"{module.replace('/', '.')}-"
                kept.append(report.replace(self.folder / f"TEST-{prefix}{report.name.removeprefix('TEST-')}"))
                try:
                    cases += read_cases(kept[-1], module)
                except BadXml as error:
                    crash = crash or f"Surefire's report {report.name} cannot be read: {error}."
        reported = {case.class_name.partition("$")[0] for case in cases}
        not_run = [name for name in self._test_classes() if name not in reported]
        return Verification(
            cases=tuple(cases),
            compile_errors=tuple(self._errors),
            broken_tests=tuple(self.obstacles.broken_tests),
            rejections=tuple(self._rejections),
            not_run=tuple(not_run),
            crash=crash,
            warnings=tuple(self._warnings(crash, not_run)),
            log="\n".join(self._logs),
        )

    def _warnings(self, crash: str | None, not_run: Sequence[str]) -> list[str]:
        warnings = [crash] if crash else []
        warnings += [f"Surefire ran no test of {name}." for name in not_run]
        warnings += [f"The project's {r.plugin} rejects {r.file}: {r.message}" for r in self._rejections]
        for plugin, complaint in self.obstacles.gates.items():
            warnings.append(f"The project's {plugin} fails, though not on our tests, and was skipped: {complaint}")
        if broken := self.obstacles.broken_tests:
            warnings.append(
                f"{len({error.file for error in broken})} of the project's test files do not compile and were left "
                f"out; 'mvn test' fails until they are corrected. The first error: {broken[0]}"
            )
        obstacles = (surefire.plain_run_obstacle(module, self.compilation.model(module)) for module in self.modules)
        warnings += [str(obstacle) for obstacle in obstacles if obstacle]
        return warnings


def kept_test_classes(run_folder: Path, module: str) -> Path:
    return run_folder / "test-classes" / re.sub(r"\W", lambda sign: f"-{ord(sign[0]):x}", module)


def existing_test_files(shop: MavenWorkspace, compilation: Compilation, modules: Sequence[str]) -> list[str]:
    """The project's source files that may hold a test, in any module."""
    folders = tuple(f"{compilation.test_source_folder(module)}/" for module in compilation.with_siblings(modules))
    sources = (name for name in shop.mirror.digests if name.startswith(folders) or "/src/test/" in f"/{name}")
    return [
        name
        for name in sources
        if name.endswith((".kt", ".groovy", ".scala"))
        or (name.endswith(".java") and (_TEST_NAME.search(name) or _HAS_TESTS.search(shop.mirror.read(name) or b"")))
    ]
