"""Finds the modules of a Gradle project, or of one without any build file, by Gradle's conventions."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autotest.build.layout import MAX_BUILD_FILE_BYTES, complete_modules, conventional_module
from autotest.model.build_file_names import GRADLE_FILES, GRADLE_SCRIPTS
from autotest.model.layout import Layout, Module

_PROJECT_DEPENDENCY = re.compile(r"""project\s*\(\s*(?:path\s*[:=]\s*)?["']:?([\w:.-]+)["']""")
_BOOT_PLUGIN = re.compile(r"""org\.springframework\.boot["']\)?\s+version\s+["']([\w.-]+)""")
_OPENAPI_PLUGIN = "org.openapi.generator"


def read_conventional_layout(root: Path, folders: Mapping[str, set[str]]) -> Layout:
    """Makes a module of each of `folders`, which come from `find_module_folders`."""
    is_gradle = any(not names.isdisjoint(GRADLE_FILES) for names in folders.values())
    module_names = list(folders)
    modules = [_read_module(root, name, module_names) for name in module_names or ["."]]
    return Layout(root, "gradle" if is_gradle else "none", complete_modules(root, modules))


def _read_module(root: Path, name: str, module_names: Sequence[str]) -> Module:
    script = _read_script(root / name)
    needed_paths = tuple("/" + project.replace(":", "/") for project in _PROJECT_DEPENDENCY.findall(script))
    boot_plugin = _BOOT_PLUGIN.search(script + _read_script(root))
    return replace(
        conventional_module(name, "build/generated"),
        dependencies=tuple(other for other in module_names if f"/{other}".endswith(needed_paths)),
        boot_version=boot_plugin[1] if boot_plugin else None,
        generators=(_OPENAPI_PLUGIN,) if _OPENAPI_PLUGIN in script else (),
    )


def _read_script(folder: Path) -> str:
    for name in GRADLE_SCRIPTS:
        path = folder / name
        if os.access(path, os.R_OK) and path.is_file() and path.stat().st_size <= MAX_BUILD_FILE_BYTES:
            return path.read_text("utf-8", "replace")
    return ""
