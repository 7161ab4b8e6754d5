"""Finds the modules of a Gradle project, or of one without any build file, from its scripts' text and by convention."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autotest.build.gradle.build_scripts import BuildScripts
from autotest.build.gradle.scripts import QUOTED, top_blocks
from autotest.build.gradle.settings import in_project, project_path
from autotest.build.layout import complete_modules, conventional_module, join_path
from autotest.java.charsets import codec_named
from autotest.model.build_file_names import GRADLE_FILES
from autotest.model.exported_repositories import ARTIFACTS
from autotest.model.layout import Layout, Module, is_inside

_PROJECT_DEPENDENCY = re.compile(r"""project\s*\(\s*(?:path\s*[:=]\s*)?["']([\w:.-]+)["']|\bprojects\.([\w.]+)""")
_FOR_TESTS = re.compile(r"""^[ \t]*["']?test[A-Z].*""", re.MULTILINE)
_ENCODING = re.compile(rf"\bencoding\s*=\s*{QUOTED}")
_SOURCE_FOLDERS = re.compile(
    r"(?P<head>[^\n;]*?)\b(?P<set>setS|s)rcDirs?\s*(?P<sign>\+?=)?(?P<rest>\s*\[[^]]*|[^\n;]*)"
)
_IN_OUTPUT = re.compile(r"^\$\{?(?:project\.)?(?:buildDir|layout\.buildDirectory[^}/]*)}?/")
_OPENAPI_PLUGIN = re.compile(r"org\.openapi\.generator|\bopenApiGenerate\b")
_MAX_NESTING = 6


def read_conventional_layout(root: Path, folders: Mapping[str, set[str]]) -> Layout:
    """Makes a module of each of `folders`, which come from `find_module_folders`, and of each listed project."""
    is_gradle = any(not names.isdisjoint(GRADLE_FILES) for names in folders.values())
    scripts = BuildScripts(root)
    settings = scripts.settings
    listed = [
        name for name in settings.folders.values() if _is_in_root(name) and os.access(root / name / "src", os.F_OK)
    ]
    names = [name for name in dict.fromkeys([*folders, *listed]) if not is_inside(f"{name}/", "buildSrc")] or ["."]
    is_one_build = not folders.get(".", set()).isdisjoint(GRADLE_FILES)

    def is_in_build(name: str) -> bool:
        if name in settings.folders.values() or not is_one_build:
            return True
        return not settings.is_complete and not is_inside(f"{name}/", *settings.other_builds)

    modules = [replace(_read_module(scripts, name, names), in_build=is_in_build(name)) for name in names]
    return Layout(root, "gradle" if is_gradle else "none", complete_modules(root, modules))


def _read_module(scripts: BuildScripts, name: str, module_names: Sequence[str]) -> Module:
    text = scripts.text_of(name)
    module = conventional_module(name, "build/generated")
    stated = list(_stated_folders(text))

    def folders(source_set: str, kind: str, usual: Iterable[str]) -> tuple[str, ...]:
        found = list(usual)
        for words, replaces, written in stated:
            if source_set in words and ("resources" in words) == (kind == "resources"):
                paths = [join_path(name, in_project(_IN_OUTPUT.sub("build/", each))) for each in written]
                usable = [path for path in paths if _is_in_root(path)]
                found = usable if replaces and usable == paths and "kotlin" not in words else found + usable
        return tuple(dict.fromkeys(found))

    sources = folders("main", "java", module.source_folders)
    generated = [folder for folder in sources if is_inside(folder, join_path(name, "build"))]
    has_generator = _OPENAPI_PLUGIN.search(text) is not None
    if has_generator:
        generated.append(join_path(name, "build/generate-resources"))
    encoding = _ENCODING.search(text)
    return replace(
        module,
        source_folders=tuple(folder for folder in sources if folder not in generated),
        test_folders=folders("test", "java", module.test_folders),
        resource_folders=folders("main", "resources", module.resource_folders),
        generated_folders=tuple(dict.fromkeys([*module.generated_folders, *generated])),
        encoding=codec_named(encoding[1] if encoding else ""),
        dependencies=tuple(_needed_modules(text, scripts.settings.folders, module_names)),
        boot_version=scripts.boot_version(text) or None,
        generators=("org.openapi.generator",) if has_generator else (),
        has_data_rest=any(each in text.replace(".", "-") for each in ARTIFACTS),  # a catalog's alias has dots
    )


def _stated_folders(text: str, heads: str = "", depth: int = 0) -> Iterator[tuple[set[str], bool, list[str]]]:
    """Yields the words that lead to each `srcDirs`, whether it replaces the usual folders, and the folders."""
    if "rcDir" not in text or depth > _MAX_NESTING:
        return
    for block in reversed(top_blocks(text)):
        yield from _stated_folders(text[block.opening + 1 : block.closing], f"{heads} {block.head}", depth + 1)
        text = f"{text[: block.opening]}\n{text[block.closing + 1 :]}"
    for line in re.findall(r"(?m)^.*rcDir(?:.*\[[^]]*|.*)", text):
        found = _SOURCE_FOLDERS.search(line)
        if found and (written := re.findall(QUOTED, found["rest"])):
            words = set(re.findall(r"\w+", f"{heads} {found['head']}"))
            prefix = "build/" if "buildDirectory.dir" in found["rest"] else ""
            if "sourceSets" in words:
                yield words, found["set"] == "setS" or found["sign"] == "=", [prefix + each for each in written]


def _needed_modules(text: str, folders: Mapping[str, str], module_names: Sequence[str]) -> Iterator[str]:
    def loosely(path: str) -> str:
        """An accessor spells `:order-api` as `orderApi`."""
        return re.sub(r"[-_]", "", re.sub(r"[.:]", "/", path)).lower()

    by_path = {loosely(path): folder for path, folder in folders.items()}
    for written, accessor in _PROJECT_DEPENDENCY.findall(_FOR_TESTS.sub("", text)):
        path = loosely(project_path(written or accessor))
        if by_path.get(path) in module_names:
            yield by_path[path]
        else:
            yield from (name for name in module_names if loosely(f"/{name}").endswith(path))


def _is_in_root(path: str) -> bool:
    return "$" not in path and "\0" not in path and not f"{path}/".startswith(("../", "/"))
