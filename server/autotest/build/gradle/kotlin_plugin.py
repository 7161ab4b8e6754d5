"""Makes a `KotlinBuild` from what the init script says about Kotlin's tasks."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autotest.build.kotlin_sources import usual_kotlin_folder
from autotest.build.private_copy import PrivateCopy
from autotest.model.module_build import KotlinBuild, KotlinOptions

_COMPILER_JAR = re.compile(r"kotlin-compiler-embeddable-(\d.*)\.jar")
_NOT_FOR_CLASSES = ("kotlin-script", "kotlin-stdlib")  # every build has the plugin for scripts, which is slow to start


def describe_kotlin(said: Mapping[str, Any], copy: PrivateCopy) -> KotlinBuild:
    compiler = tuple(map(Path, said["compiler"]))
    return KotlinBuild(
        version=next((found[1] for jar in compiler if (found := _COMPILER_JAR.fullmatch(jar.name))), ""),
        test_source_folder=copy.name_of(usual_kotlin_folder(list(map(Path, said["test_folders"])))),
        compiler=compiler,
        main=_options(said["main"]),
        tests=_options(said["tests"]),
        generates_code=said["generates_code"],
    )


def _options(said: Mapping[str, Any]) -> KotlinOptions:
    plugins = tuple(jar for jar in map(Path, said["plugins"]) if not jar.name.startswith(_NOT_FOR_CLASSES))
    return KotlinOptions(module_name=said["module_name"], plugins=plugins, arguments=tuple(said["arguments"]))
