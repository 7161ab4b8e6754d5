"""From a module's effective pom and class path to a `ModuleBuild`."""

import contextlib
import os
import re
import shlex
from pathlib import Path

from autotest.build.maven.compilation import COMPILED_FILES, Compilation
from autotest.build.maven.jdk_choice import language_level
from autotest.build.maven.model import COMPILER, SUREFIRE, Model
from autotest.build.maven.tools import Tools
from autotest.build.maven.workspace import MavenWorkspace
from autotest.build.source_encoding import encode_source as encode_source  # noqa: PLC0414
from autotest.java.text import codec_named
from autotest.model.module_build import ModuleBuild

_PACKAGE = re.compile(rb"^\s*package\s+([^\s;]+)\s*;", re.MULTILINE)
_MODULE_OPTIONS = ("--add-opens", "--add-exports", "--add-modules")


def describe_module(name: str, shop: MavenWorkspace, compilation: Compilation, tools: Tools) -> ModuleBuild:
    model, class_path = compilation.model(name), compilation.class_path(name)
    libraries = tuple(entry for entry in class_path if entry.suffix in (".jar", ".zip"))
    siblings = [entry for entry in class_path if entry.is_dir()]
    compiler = model.plugin(COMPILER)
    coordinates = [
        f"{p.group}:{p.artifact}:{p.version or model.managed_version(p.group, p.artifact)}" for p in compiler.processors
    ]
    options = [*compiler.values("compilerArgs/arg"), *compiler.values("compilerArgs/compilerArg")]
    return ModuleBuild(
        name=name,
        root=shop.mirror.root,
        directory=shop.mirror.path(name),
        test_source_folder=compilation.test_source_folder(name),
        source_folders=_source_folders(model),
        class_folders=(Path(model.folders["outputDirectory"]), *siblings),
        test_class_folder=compilation.test_class_folder(name),
        libraries=libraries,
        processor_path=tuple(jar for jar in tools.with_dependencies(coordinates) if jar not in libraries),
        jdk=compilation.jdk,
        language_level=language_level(model, shop.reactor) or 8,
        encoding=source_encoding(model),
        test_jvm_arguments=_test_jvm_arguments(model),
        test_tags=required_tags(model.setting(SUREFIRE, "groups", "groups")),
        compiler_arguments=tuple(option for option in options if option.startswith(("-A", "--enable-preview"))),
    )


def source_encoding(model: Model) -> str:
    return codec_named(model.setting(COMPILER, "encoding", "project.build.sourceEncoding"))


def required_tags(expression: str) -> tuple[str, ...]:
    """Tags that satisfy Surefire's `groups`: the first choice of each term that is joined by "and"."""
    text = re.sub(r"!\s*(\([^)]*\)|[^\s&|,)]+)|\b(any|none)\(\)|\$\{[^}]*}", "", expression)
    text = re.sub(r"\(([^()|,]*)[^()]*\)", r"\1", text)
    return tuple(tag for term in re.split(r"[|,]", text)[0].split("&") if (tag := term.strip("() \t\n")))


def _source_folders(model: Model) -> tuple[Path, ...]:
    """Plugins add folders while the build runs, so they are read off the files that the compiler was given."""
    target = Path(model.folders["directory"])
    folders = [Path(model.folders["sourceDirectory"]), target / "generated-sources" / "annotations"]
    for listing in sorted(target.glob(COMPILED_FILES)):
        for line in sorted(os.fsdecode(listing.read_bytes()).splitlines()):
            if not line.startswith(tuple(f"{folder}{os.sep}" for folder in folders)):
                with contextlib.suppress(OSError, IndexError):
                    package = _PACKAGE.search(Path(line).read_bytes())
                    folders.append(Path(line).parents[package[1].count(b".") + 1 if package else 0])
    return tuple(folder for folder in dict.fromkeys(folders) if folder.is_dir())


def _test_jvm_arguments(model: Model) -> tuple[str, ...]:
    line = model.setting(SUREFIRE, "argLine", "argLine")
    line = re.sub(r"@\{([^}]+)}", lambda late: model.properties.get(late[1], ""), line)
    try:
        words = shlex.split(line.replace("\\", "\\\\"))
    except ValueError:
        words = line.split()
    joined = [f"{a}={b}" if a in _MODULE_OPTIONS else a for a, b in zip(words, [*words[1:], ""], strict=False)]
    arguments = [word for word in joined if word.startswith(("-D", "--enable-preview", *_MODULE_OPTIONS))]
    for path, values in model.plugin(SUREFIRE).settings.items():
        if path.startswith("systemPropertyVariables/"):
            arguments.append(f"-D{path.partition('/')[2]}={values[0]}")
    return tuple(argument for argument in arguments if "${" not in argument and "jacoco" not in argument)
