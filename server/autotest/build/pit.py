"""Mutation testing through PIT's command line, which needs no change to a build file."""

import os
import re
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.build.guard import TestRunGuard
from autotest.build.jacoco import class_files
from autotest.build.jar_fetcher import JarFetcher
from autotest.build.jdks import QUICK_START
from autotest.build.source_locations import SourceLocator
from autotest.build.xml_files import BadXml, Element, children, stream, text_at
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild
from autotest.secrecy.made_up import Purpose
from autotest.secrecy.settings_files import write_scrubbed
from autotest.secrecy.working_folder import folder_without_secrets
from autotest.system.processes import run_process
from autotest.system.safe_files import write_file

# PIT runs the tests once for each mutant, so it gets this many times the limit of one run of the build tool.
TIME_LIMIT_FACTOR = 12
_PIT_VERSION = "1.30.2"
_PIT_VERSION_BEFORE_JAVA_11 = "1.17.4"
_JUNIT_5_PLUGIN_VERSION = "1.2.3"
_JUNIT_LAUNCHER = "junit-platform-launcher"
_MAIN_CLASS = "org.pitest.mutationtest.commandline.MutationCoverageReport"
_CLASS_PATH_FILE = "classpath.txt"
# Starting a Spring context must not pass for an endless loop.
_MUTANT_TIMEOUT_MILLISECONDS = 90_000
# A context that one mutant broke must be tried again for the next.
_CONTEXT_RETRIES = "-Dspring.test.context.failure.threshold=1000000"
_MAX_THREADS = 4
_MAX_LINES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class PitMutant:
    """One change that PIT made to a class, and what the tests did about it."""

    file: str
    line: int
    class_name: str
    method: str
    description: str
    status: str  # PIT's: KILLED, SURVIVED, NO_COVERAGE, TIMED_OUT, RUN_ERROR...
    key: str  # the same for the same mutant in every run


@dataclass(frozen=True, slots=True, kw_only=True)
class PitRun:
    """One run of PIT with the tests of one module."""

    module: ModuleBuild
    library_versions: Mapping[str, str]  # of the module's libraries, by artifact
    test_class_folder: Path
    test_classes: Collection[str]
    target_classes: Collection[str]
    output_folder: Path
    guard: TestRunGuard  # a mutant may do what the code never does

    def run(self, fetcher: JarFetcher, timeout_seconds: float, stop: threading.Event | None) -> Path | None:
        """Returns PIT's report, or None if the module sees none of the target classes."""
        targets = self._visible_targets()
        if not targets:
            return None
        pit_jars = fetcher.with_dependencies(self._pit_coordinates())
        self._write_class_path(pit_jars)
        java = os.fspath(self.module.jdk.tool("java"))
        command = [java, QUICK_START, "-cp", os.pathsep.join(map(str, pit_jars)), _MAIN_CLASS, *self._options(targets)]
        report = self.output_folder / "mutations.xml"
        report.unlink(missing_ok=True)
        with folder_without_secrets(self.module, Purpose.VERIFYING) as folder:
            finished = run_process(
                command,
                cwd=folder,
                env={"JAVA_TOOL_OPTIONS": " ".join(self.guard.prepare(self.test_classes))},
                timeout_seconds=timeout_seconds,
                stop=stop,
                runs_project_code=True,
            )
        if finished.timed_out:
            raise _mutation_failed(f"PIT did not finish within {timeout_seconds:g} s.")
        if finished.status:
            raise _mutation_failed("\n".join(["PIT failed:", *_error_lines(finished.output)]))
        return report if report.is_file() else None

    def _visible_targets(self) -> list[str]:
        files = {file for folder in self.module.class_folders for file in class_files(folder)}
        names = {file.removesuffix(".class").replace("/", ".") for file in files}
        return sorted(filter(self._is_target, names))

    def _is_target(self, name: str) -> bool:
        """A class that is nested in a target is one too."""
        if name in self.target_classes:
            return True
        return "$" in name and self._is_target(name.rpartition("$")[0])

    def _pit_coordinates(self) -> list[str]:
        version = _PIT_VERSION_BEFORE_JAVA_11 if self.module.jdk.version < 11 else _PIT_VERSION
        coordinates = [f"org.pitest:pitest-command-line:{version}"]
        if platform_version := self.library_versions.get("junit-platform-engine"):
            coordinates.append(f"org.pitest:pitest-junit5-plugin:{_JUNIT_5_PLUGIN_VERSION}")
            coordinates.append(f"org.junit.platform:{_JUNIT_LAUNCHER}:{platform_version}")
        return coordinates

    def _write_class_path(self, pit_jars: Sequence[Path]) -> None:
        folders = [self.test_class_folder, *self.module.class_folders]
        write_scrubbed(folders, self.test_class_folder, Purpose.VERIFYING)  # that folder is the run's own copy
        class_path = [*folders, *self.module.libraries]
        if _JUNIT_LAUNCHER not in self.library_versions:  # the module leaves it to the build tool to bring one
            class_path += [jar for jar in pit_jars if jar.name.startswith(f"{_JUNIT_LAUNCHER}-")]
        write_file(self.output_folder, _CLASS_PATH_FILE, "\n".join(map(os.fspath, class_path)))

    def _options(self, targets: Sequence[str]) -> list[str]:
        # PIT would split an argument at a comma or a space.
        test_arguments = [each for each in self.module.test_jvm_arguments if not re.search(r"[,\s]", each)]
        half_the_cores = (os.cpu_count() or 1) // 2
        options = {
            "reportDir": self.output_folder,
            "classPathFile": self.output_folder / _CLASS_PATH_FILE,
            "includeLaunchClasspath": "false",
            "mutableCodePaths": ",".join(map(os.fspath, self.module.class_folders)),
            "sourceDirs": self.module.directory,
            "targetClasses": ",".join(targets),
            "targetTests": ",".join(f"{name},{name}$*" for name in sorted(self.test_classes)),
            "outputFormats": "XML",
            "failWhenNoMutations": "false",
            "skipFailingTests": "true",
            "timeoutConst": _MUTANT_TIMEOUT_MILLISECONDS,
            "threads": max(1, min(_MAX_THREADS, half_the_cores)),
            "jvmArgs": ",".join([QUICK_START, _CONTEXT_RETRIES, *test_arguments]),
        }
        return [f"--{name}={value}" for name, value in options.items()]


def read_mutants(report: Path, locate: SourceLocator) -> Iterator[PitMutant]:
    """Yields the mutants in PIT's XML report."""
    try:
        for element in stream(report, "mutation"):
            yield _read_mutant(element, locate)
    except (BadXml, OSError, ValueError) as error:
        raise _mutation_failed(f"Cannot read PIT's report {report}: {error}.") from error


def _read_mutant(element: Element, locate: SourceLocator) -> PitMutant:
    class_name = text_at(element, "mutatedClass")
    method = text_at(element, "mutatedMethod")
    source = "/".join([*class_name.split(".")[:-1], text_at(element, "sourceFile")])
    key_parts = [class_name, method, text_at(element, "methodDescription"), text_at(element, "mutator")]
    key_parts += [index.text or "" for index in children(element, "indexes/index") + children(element, "index")]
    return PitMutant(
        file=locate(source).file,
        line=int(text_at(element, "lineNumber")),
        class_name=class_name,
        method=method,
        description=text_at(element, "description"),
        status=element.get("status", ""),
        key=" ".join(key_parts),
    )


def _error_lines(output: str) -> list[str]:
    """Returns the first lines that name an error, or else the last lines."""
    lines = output.splitlines()
    errors = [line.strip()[:300] for line in lines if re.search("SEVERE|Exception|Error", line)]
    return errors[:_MAX_LINES_SHOWN] or lines[-_MAX_LINES_SHOWN:]


def _mutation_failed(message: str) -> AutotestError:
    return AutotestError("mutation-failed", message, "Narrow the run with --api or --module, or leave out --mutation.")
