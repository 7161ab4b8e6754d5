"""Makes a `ModuleBuild` from a compiled module's effective pom and class path."""

import contextlib
import os
import re
from pathlib import Path

from autotest.build.jar_fetcher import JarFetcher
from autotest.build.maven import surefire
from autotest.build.maven.compilation import Compilation
from autotest.build.maven.compiled_modules import COMPILED_FILE_LISTS
from autotest.build.maven.jdk_requirements import language_level
from autotest.build.maven.kotlin_plugin import describe_kotlin
from autotest.build.maven.pom_model import COMPILER, SUREFIRE, PomModel
from autotest.build.maven.workspace import MavenWorkspace
from autotest.build.runner_settings import required_tags
from autotest.java.charsets import codec_named
from autotest.model.module_build import ModuleBuild

_PACKAGE = re.compile(rb"^\s*package\s+([^\s;]+)\s*;", re.MULTILINE)
_DEFAULT_LANGUAGE_LEVEL = 8


def describe_module(name: str, workspace: MavenWorkspace, compilation: Compilation, fetcher: JarFetcher) -> ModuleBuild:
    """May run Maven once, to fetch the module's annotation processors."""
    compiled = compilation.compiled
    model = compiled.model(name)
    class_path = compiled.class_path(name)
    libraries = tuple(entry for entry in class_path if entry.suffix in (".jar", ".zip"))
    sibling_class_folders = [entry for entry in class_path if entry.is_dir()]
    processor_jars = fetcher.with_dependencies(_processor_coordinates(model))
    return ModuleBuild(
        name=name,
        root=workspace.copy.root,
        directory=workspace.copy.path(name),
        test_source_folder=compiled.test_source_folder(name),
        source_folders=_source_folders(model, workspace.copy.path(name)),
        class_folders=(compiled.class_folder(name), *sibling_class_folders),
        test_class_folder=compiled.test_class_folder(name),
        libraries=libraries,
        processor_path=tuple(jar for jar in processor_jars if jar not in libraries),
        jdk=compilation.jdk,
        language_level=language_level(model, workspace.reactor) or _DEFAULT_LANGUAGE_LEVEL,
        encoding=source_encoding(model),
        test_jvm_arguments=surefire.jvm_arguments(model),
        test_tags=required_tags(model.parameter(SUREFIRE, "groups", "groups")),
        compiler_arguments=_compiler_arguments(model),
        kotlin=describe_kotlin(model, compiled.kotlin_test_folder(name), fetcher),
    )


def source_encoding(model: PomModel) -> str:
    """Returns the Python codec of the module's sources."""
    return codec_named(model.parameter(COMPILER, "encoding", "project.build.sourceEncoding"))


def _processor_coordinates(model: PomModel) -> list[str]:
    coordinates = []
    for processor in model.plugin(COMPILER).processors:
        version = processor.version or model.managed_version(processor.group, processor.artifact)
        coordinates.append(f"{processor.group}:{processor.artifact}:{version}")
    return coordinates


def _compiler_arguments(model: PomModel) -> tuple[str, ...]:
    compiler = model.plugin(COMPILER)
    options = [*compiler.values("compilerArgs/arg"), *compiler.values("compilerArgs/compilerArg")]
    return tuple(option for option in options if option.startswith(("-A", "--enable-preview")))


def _source_folders(model: PomModel, directory: Path) -> tuple[Path, ...]:
    """Plugins add folders while the build runs, so they are worked out from the files that the compiler was given."""
    target = Path(model.folders["directory"])
    folders = [Path(model.folders["sourceDirectory"]), target / "generated-sources" / "annotations"]
    folders += [directory / each for each in model.kotlin_folders("compile")]
    for listing in sorted(target.glob(COMPILED_FILE_LISTS)):
        for file in sorted(os.fsdecode(listing.read_bytes()).splitlines()):
            if not file.startswith(tuple(f"{folder}{os.sep}" for folder in folders)):
                with contextlib.suppress(OSError, IndexError):
                    folders.append(_source_folder_of(Path(file)))
    return tuple(folder for folder in dict.fromkeys(folders) if folder.is_dir())


def _source_folder_of(file: Path) -> Path:
    package = _PACKAGE.search(file.read_bytes())
    package_depth = package[1].count(b".") + 1 if package else 0
    return file.parents[package_depth]
