"""Compiles a module's sources without its build tool, but with the options that its build uses."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from autotest.graph.languages import is_kotlin
from autotest.jvm.kotlin_compiler import compile_kotlin
from autotest.jvm.workbench import CompileError, Workbench
from autotest.model.module_build import ModuleBuild

_FIRST_JDK_WITHOUT_IMPLICIT_PROCESSORS = 23


def compile_main(
    worker: Workbench, build: ModuleBuild, sources: Mapping[str, str], output: Path, class_folders: Sequence[Path]
) -> list[CompileError]:
    """Runs the annotation processors too. `class_folders` hold the classes that are not compiled again."""
    if not sources:
        return []
    worker.configure_lombok(_lombok_settings(build))
    options = [*language_options(build), *build.compiler_arguments]
    if build.jdk.version >= _FIRST_JDK_WITHOUT_IMPLICIT_PROCESSORS:
        options.append("-proc:full")
    processor_path = [*build.processor_path, *build.libraries]
    return worker.compile(sources, output, [*class_folders, *build.compile_only], options, processor_path)


def compile_tests(
    worker: Workbench,
    build: ModuleBuild,
    sources: Mapping[str, str],
    output: Path,
    class_folders: Sequence[Path],
    *,
    is_support: bool = False,
) -> list[CompileError]:
    """Takes Java and Kotlin. Later tests see the top-level functions only of those that are given as support."""
    if any(map(is_kotlin, sources)):
        folders = [output, *class_folders]
        if errors := compile_kotlin(build, sources, output, folders, are_tests=True, lists_functions=is_support):
            return errors
    java = {name: text for name, text in sources.items() if not is_kotlin(name)}
    return worker.compile(java, output, class_folders, ["-proc:none", *language_options(build)]) if java else []


def language_options(build: ModuleBuild) -> list[str]:
    level = str(build.language_level)
    preview = [argument for argument in build.compiler_arguments if argument == "--enable-preview"]
    return ["-source", level, "-target", level, *preview]


def _lombok_settings(build: ModuleBuild) -> bytes:
    """Joins the files above the module's sources, the nearest last so that it counts."""
    sources = build.source_folders[0] if build.source_folders else build.directory
    folders = [folder for folder in (*reversed(sources.parents), sources) if folder.is_relative_to(build.root)]
    files = [folder / "lombok.config" for folder in folders]
    return b"\n".join(file.read_bytes() for file in files if file.is_file())
