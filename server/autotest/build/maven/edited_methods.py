"""Compiles files in which only the bodies of methods have changed, with javac, which starts faster than Maven."""

import glob
import os
import shutil
import threading
from collections.abc import Collection
from pathlib import Path

from autotest.build.jdks import QUICK_START
from autotest.build.maven.compiled_modules import COMPILED_FILE_LISTS
from autotest.build.maven.pom_model import COMPILER, PomModel
from autotest.model.module_build import ModuleBuild
from autotest.system.processes import run_process
from autotest.system.safe_files import explaining_write_errors

_COMPILE_SECONDS = 120
_CREATED_FILE_LIST = "createdFiles.lst"  # the compiler plugin writes it when it has compiled
# The compiler plugin's settings that we pass on, and those that do not change a class. Any other leaves it to Maven.
_UNDERSTOOD_SETTINGS = {
    *("source", "target", "release", "encoding", "parameters", "proc", "compilerArgs", "annotationProcessorPaths"),
    *("compilerVersion", "showWarnings", "showDeprecation", "verbose", "fork", "useIncrementalCompilation"),
}


def can_compile_without_maven(model: PomModel, files: Collection[Path]) -> bool:
    """Whether Maven gave these very files to a plain javac, and no plugin has changed a class since."""
    compiler = model.plugin(COMPILER)
    configurations = (compiler.configuration, *(execution.configuration for execution in compiler.executions))
    settings = {path.partition("/")[0] for each in configurations for path in each}
    settings |= {name.rpartition(".")[2] for name in model.properties if name.startswith("maven.compiler.")}
    listings = _listings(model)
    compiled = {Path(line) for listing in listings for line in os.fsdecode(listing.read_bytes()).splitlines()}
    created = [each for listing in listings if (each := listing.with_name(_CREATED_FILE_LIST)).is_file()]
    if not (created and settings <= _UNDERSTOOD_SETTINGS and compiled.issuperset(files)):
        return False
    compiled_at = max(file.stat().st_mtime_ns for file in created)
    classes = list(Path(model.folders["outputDirectory"]).rglob("*.class"))
    return bool(classes) and all(file.stat().st_mtime_ns <= compiled_at for file in classes)


def replace_classes(
    module: ModuleBuild, model: PomModel, files: Collection[Path], scratch: Path, stop: threading.Event | None
) -> bool:
    """Says whether it did. After an error, or if a processor generates sources from the files, nothing is replaced."""
    classes, generated = scratch / "classes", scratch / "generated"
    with explaining_write_errors(scratch):
        classes.mkdir()
        generated.mkdir()
    folders: list[str | Path] = ["-d", classes, "-s", generated, "-sourcepath", generated]
    class_path = os.pathsep.join(map(str, (*module.class_folders, *module.libraries)))
    try:
        javac = run_process(
            [module.jdk.tool("javac"), f"-J{QUICK_START}", *folders, *_options(module, model), *files],
            cwd=module.directory,
            env={"CLASSPATH": class_path},
            timeout_seconds=_COMPILE_SECONDS,
            stop=stop,
        )
    except OSError:  # such as a command that is too long for the system
        return False
    if javac.status != 0 or any(file.is_file() for file in generated.rglob("*")):
        return False

    new = {module.own_class_folder / file.relative_to(classes): file for file in classes.rglob("*.class")}
    with explaining_write_errors(module.own_class_folder):
        for target in new:  # an edit may have removed a local or anonymous class
            for nested in list(target.parent.glob(f"{glob.escape(target.stem)}$[0-9]*.class")):
                nested.unlink()
        for target, file in new.items():
            shutil.copyfile(file, target)
        for listing in _listings(model):  # so that Maven deletes a new class too, when it next compiles
            with listing.with_name(_CREATED_FILE_LIST).open("ab") as created:
                created.writelines(os.fsencode(file.relative_to(classes)) + b"\n" for file in new.values())
    return True


def _listings(model: PomModel) -> list[Path]:
    return list(Path(model.folders["directory"]).glob(COMPILED_FILE_LISTS))


def _options(module: ModuleBuild, model: PomModel) -> list[str]:
    compiler = model.plugin(COMPILER)
    level = str(module.language_level)
    options = ["-g", "-source", level, "-target", level]
    if encoding := model.parameter(COMPILER, "encoding", "project.build.sourceEncoding"):
        options += ["-encoding", encoding]
    if model.parameter(COMPILER, "parameters", "maven.compiler.parameters") == "true":
        options.append("-parameters")
    if processing := model.parameter(COMPILER, "proc", "maven.compiler.proc"):
        options.append(f"-proc:{processing}")
    if compiler.processors:
        options += ["-processorpath", os.pathsep.join(map(str, (*module.processor_path, *module.libraries)))]
    return [*options, *compiler.values("compilerArgs/arg"), *compiler.values("compilerArgs/compilerArg")]
