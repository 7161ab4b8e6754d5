"""Mutation testing through PIT's command line, which needs no change to the pom."""

import os
import re
import threading
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from autotest.build.jacoco import Locate, class_files
from autotest.build.maven.launcher import QUICK_START
from autotest.build.maven.pom_changes import versions_on
from autotest.build.maven.tools import Tools
from autotest.build.xml_files import BadXml, children, stream, text_at
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild
from autotest.system.processes import run_process
from autotest.system.safe_files import write_file

_VERSION, _LAST_FOR_JAVA_8, _JUNIT_5_PLUGIN = "1.30.2", "1.17.4", "1.2.3"
_MAIN = "org.pitest.mutationtest.commandline.MutationCoverageReport"
# Starting a Spring context must not pass for an endless loop, nor one mutant's broken context fail the next.
_TIMEOUT_MILLISECONDS = 90_000
_CONTEXT_RETRIES = "-Dspring.test.context.failure.threshold=1000000"


@dataclass(frozen=True, slots=True)
class Mutant:
    file: str
    line: int
    class_name: str
    method: str
    description: str
    status: str  # PIT's: KILLED, SURVIVED, NO_COVERAGE, TIMED_OUT, RUN_ERROR...
    key: str  # the same for the same mutant in every run


@dataclass(frozen=True, slots=True)
class PitRun:
    module: ModuleBuild
    test_class_folder: Path
    test_classes: Collection[str]
    target_classes: Collection[str]
    folder: Path

    def run(self, tools: Tools, timeout_seconds: float, stop: threading.Event | None) -> Path | None:
        """PIT's report, or None where the module sees none of the target classes."""
        module = self.module
        names = {file.removesuffix(".class").replace("/", ".") for f in module.class_folders for file in class_files(f)}
        targets = sorted(name for name in names if self._is_target(name))
        if not targets:
            return None
        own_jars, launcher = self._jars(tools)
        class_path = [self.test_class_folder, *module.class_folders, *module.libraries, *launcher]
        write_file(self.folder, "classpath.txt", "\n".join(map(os.fspath, class_path)))
        passable = (argument for argument in module.test_jvm_arguments if not re.search(r"[,\s]", argument))
        jvm_arguments = [QUICK_START, _CONTEXT_RETRIES, *passable]  # PIT splits them at commas and spaces
        options = {
            "reportDir": self.folder,
            "classPathFile": self.folder / "classpath.txt",
            "includeLaunchClasspath": "false",
            "mutableCodePaths": ",".join(map(os.fspath, module.class_folders)),
            "sourceDirs": module.directory,
            "targetClasses": ",".join(targets),
            "targetTests": ",".join(f"{name},{name}$*" for name in sorted(self.test_classes)),
            "outputFormats": "XML",
            "failWhenNoMutations": "false",
            "skipFailingTests": "true",
            "timeoutConst": _TIMEOUT_MILLISECONDS,
            "threads": max(1, min(4, (os.cpu_count() or 1) // 2)),
            "jvmArgs": ",".join(jvm_arguments),
        }
        command = [os.fspath(module.jdk.tool("java")), QUICK_START, "-cp", os.pathsep.join(map(str, own_jars)), _MAIN]
        command += [f"--{name}={value}" for name, value in options.items()]
        report = self.folder / "mutations.xml"
        report.unlink(missing_ok=True)
        finished = run_process(command, cwd=module.directory, timeout_seconds=timeout_seconds, stop=stop)
        if finished.timed_out:
            raise _failed(f"PIT did not finish within {timeout_seconds:g} s.")
        if finished.status:
            lines = finished.output.splitlines()
            causes = [line.strip()[:300] for line in lines if re.search("SEVERE|Exception|Error", line)]
            raise _failed("\n".join(["PIT failed:", *(causes[:5] or lines[-5:])]))
        return report if report.is_file() else None

    def _is_target(self, name: str) -> bool:
        return name in self.target_classes or ("$" in name and self._is_target(name.rpartition("$")[0]))

    def _jars(self, tools: Tools) -> tuple[list[Path], list[Path]]:
        """PIT's own class path, and the JUnit launcher if the module leaves it to Surefire to bring one."""
        versions = versions_on(self.module.libraries)
        wanted = [f"org.pitest:pitest-command-line:{_LAST_FOR_JAVA_8 if self.module.jdk.version < 11 else _VERSION}"]
        if platform := versions.get("junit-platform-engine"):
            wanted.append(f"org.pitest:pitest-junit5-plugin:{_JUNIT_5_PLUGIN}")
            wanted.append(f"org.junit.platform:junit-platform-launcher:{platform}")
        jars = tools.with_dependencies(wanted)
        lacking = {"junit-platform-launcher"} - versions.keys()
        return jars, [jar for jar in jars if jar.parent.parent.name in lacking]


def read_mutants(report: Path, locate: Locate) -> Iterator[Mutant]:
    try:
        for mutation in stream(report, "mutation"):
            class_name, method = text_at(mutation, "mutatedClass"), text_at(mutation, "mutatedMethod")
            indexes = [index.text or "" for index in children(mutation, "indexes/index") + children(mutation, "index")]
            signature = [class_name, method, text_at(mutation, "methodDescription"), text_at(mutation, "mutator")]
            yield Mutant(
                file=locate("/".join([*class_name.split(".")[:-1], text_at(mutation, "sourceFile")]))[1],
                line=int(text_at(mutation, "lineNumber")),
                class_name=class_name,
                method=method,
                description=text_at(mutation, "description"),
                status=mutation.get("status", ""),
                key=" ".join([*signature, *indexes]),
            )
    except (BadXml, OSError, ValueError) as error:
        raise _failed(f"Cannot read PIT's report {report}: {error}.") from error


def _failed(message: str) -> AutotestError:
    return AutotestError("mutation-failed", message, "Narrow the run with --api or --module, or leave out --mutation.")
