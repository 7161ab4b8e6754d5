"""What the init script says about a project. Paths are absolute."""

import fnmatch
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from autotest.model.layout import Problem
from autotest.model.test_naming import GENERATED_PACKAGE, GENERATED_SUFFIX

_EXAMPLE_CLASS = f"AController{GENERATED_SUFFIX}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Project:
    """What is known of every project with the Java plugin, built or not."""

    name: str  # its folder, as in `Endpoint.module`
    path: str  # such as `:app`
    script: str  # may not exist
    source_folders: Sequence[str]
    test_folders: Sequence[str]
    outputs: Sequence[str]  # the main classes of each language, and the resources
    jar: str
    test_outputs: Sequence[str]
    test_resources: str
    encoding: str
    language_level: str
    compiler_arguments: Sequence[str]
    jdk_home: str  # of the tests
    jdk_version: str
    tasks: Sequence[str]  # its checks and formatters


@dataclass(frozen=True, slots=True, kw_only=True)
class Artifact:
    """A file of the tests' class path: a library, or the output of a project."""

    file: str
    is_runtime_only: bool  # the tests are not compiled against it
    group: str = ""
    name: str = ""
    version: str = ""
    project: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class TestTask:
    """How the task `test` is set up."""

    __test__ = False  # keeps pytest from collecting this class

    framework: str  # JUnit, JUnitPlatform or TestNG
    is_enabled: bool = True
    tags: Sequence[str] = ()
    includes: Sequence[str] = ()
    excludes: Sequence[str] = ()
    filter_includes: Sequence[str] = ()
    filter_excludes: Sequence[str] = ()
    jvm_arguments: Sequence[str] = ()

    def plain_run_obstacle(self, module: str) -> Problem | None:
        """Says why a plain `gradle test` would leave our tests out, if it would."""

        def problem(cause: str, remedy: str) -> Problem:
            tests = "the generated tests" if module == "." else f"the generated tests of {module}"
            return Problem("tests-skipped", f"A plain 'gradle test' will not run {tests}: {cause}.", remedy)

        if not self.is_enabled:
            return problem("the task is disabled, or its onlyIf is false", "Enable it in the build script.")
        if self.framework == "TestNG":
            return problem("the task runs TestNG", "Call useJUnitPlatform(), with TestNG's engine for your own tests.")
        # A pattern's package may well be the project's, so only its end is looked at.
        included = [
            *([_matches(f"{_EXAMPLE_CLASS}.class", self.includes, "/")] if self.includes else []),
            *([_matches(_EXAMPLE_CLASS, self.filter_includes, ".")] if self.filter_includes else []),
        ]
        if not all(included):
            return problem("the task's includes do not match them", f"Include *{GENERATED_SUFFIX} too.")
        examples = (f"app/{GENERATED_PACKAGE}/{_EXAMPLE_CLASS}.class", f"app.{GENERATED_PACKAGE}.{_EXAMPLE_CLASS}")
        for example, patterns in zip(examples, (self.excludes, self.filter_excludes), strict=True):
            if excluding := [pattern for pattern in patterns if fnmatch.fnmatchcase(example, pattern)]:
                return problem(f"the task excludes {excluding[0]}", "Narrow that pattern.")
        return None


@dataclass(frozen=True, slots=True, kw_only=True)
class ClassPath:
    """What is known of a project that has been compiled for its tests."""

    name: str
    gradle_version: str
    entries: Sequence[str]  # of the test task, in order
    artifacts: Sequence[Artifact]
    test: TestTask
    declared: Sequence[str] = ()  # the artifacts that its scripts name
    managed: Sequence[str] = ()  # each `group:artifact` that Spring's dependency management gives a version
    has_boot_platform: bool = False
    compile_class_path: Sequence[str] = ()  # of the main sources
    processor_path: Sequence[str] = ()
    kotlin: Mapping[str, Any] | None = None  # as `describe_kotlin` reads it

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        artifacts = [Artifact(**each) for each in fields["artifacts"]]
        return cls(**{**fields, "artifacts": artifacts, "test": TestTask(**fields["test"])})

    @property
    def versions(self) -> dict[str, str]:
        return {artifact.name: artifact.version for artifact in self.artifacts if artifact.name}

    @property
    def runs_junit_4(self) -> bool:
        """Such a task stays as it is: on the JUnit Platform, the project's own tests might silently stop running."""
        return self.test.framework == "JUnit" and "junit" in self.versions

    def can_use(self, library: str) -> bool:
        """Where the task runs JUnit 4, the tests are written as if JUnit 5 were not there."""
        return not (library.startswith(("junit-jupiter", "junit-platform", "junit-vintage")) and self.runs_junit_4)


def _matches(name: str, patterns: Sequence[str], separator: str) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern.rpartition(separator)[2] or "*") for pattern in patterns)
