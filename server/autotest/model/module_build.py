"""Describes a compiled module, in types that hold for any build tool."""

import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Jdk:
    """An installed Java Development Kit."""

    home: Path
    version: int  # 8, 11, 17...

    def tool(self, name: str) -> Path:
        """Returns the path of one of its programs, such as `java`."""
        return self.home / "bin" / (f"{name}.exe" if sys.platform == "win32" else name)


@dataclass(frozen=True, slots=True, kw_only=True)
class KotlinOptions:
    """How the build compiles one set of Kotlin sources: the main ones, or the tests."""

    module_name: str = "main"  # the compiled names of `internal` members hold it
    plugins: tuple[Path, ...] = ()
    arguments: tuple[str, ...] = ()  # as on the compiler's command line: the JVM target, the plugins' options and so on


@dataclass(frozen=True, slots=True, kw_only=True)
class KotlinBuild:
    """All that is needed to compile a module's Kotlin as its build does."""

    version: str
    test_source_folder: str  # where the Kotlin compiler finds tests; relative to the root, with forward slashes
    compiler: tuple[Path, ...] = ()  # its class path
    main: KotlinOptions = KotlinOptions()
    tests: KotlinOptions = KotlinOptions()
    generates_code: bool = False  # with kapt or KSP, so only the build can compile an edit


@dataclass(frozen=True, slots=True)
class ModuleBuild:
    """All that is needed to run a compiled module and to compile tests for it.

    Every `Path` is absolute and lies in the private copy or among the build tool's downloads, never in the user's tree.
    """

    name: str  # as in `Endpoint.module`
    root: Path  # the project's root
    directory: Path
    test_source_folder: str  # relative to `root`, with forward slashes
    source_folders: tuple[Path, ...]  # main sources, generated ones included
    class_folders: tuple[Path, ...]  # this module's main classes, then those of the sibling modules it depends on
    test_class_folder: Path  # holds the test resources too; may not exist
    libraries: tuple[Path, ...]  # the jars of the test class path, in order
    processor_path: tuple[Path, ...]  # annotation processors that are not among `libraries`
    jdk: Jdk
    language_level: int
    encoding: str  # of the sources, as a Python codec name
    test_jvm_arguments: tuple[str, ...] = ()  # the `--add-opens` and `-D` options that the build gives its tests
    test_tags: tuple[str, ...] = ()  # the build runs only tests with these JUnit 5 tags (or JUnit 4 categories)
    compiler_arguments: tuple[str, ...] = ()  # the `-A` options of its annotation processors, and `--enable-preview`
    compile_only: tuple[Path, ...] = ()  # what the main sources are compiled against, beyond `libraries`
    output_folder: str = "target"  # the one beside its build file that git ignores
    kotlin: KotlinBuild | None = None  # None where the build compiles no Kotlin tests
    lent_libraries: tuple[Path, ...] = ()  # those of `libraries` that only the worker has; tests must do without them

    @property
    def own_class_folder(self) -> Path:
        return self.class_folders[0]
