"""Finds a Maven project's modules and their folders from the poms as written, without Maven."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autotest.build.layout import complete_modules, conventional_module, join_path
from autotest.build.maven.pom import interpolate, read_pom
from autotest.build.maven.pom_model import COMPILER, PomModel
from autotest.java.charsets import codec_named
from autotest.model.build_file_names import POM_FILE
from autotest.model.errors import AutotestError
from autotest.model.exported_repositories import ARTIFACTS
from autotest.model.layout import Layout, Module, Problem

_API_GENERATOR = re.compile(r"openapi-generator|swagger-codegen|raml")
_BASE_FOLDER_PROPERTIES = ("basedir", "project.basedir", "pom.basedir")


def read_maven_layout(root: Path, folders_with_pom: Sequence[str]) -> Layout:
    """Reads every module on disk, also those that the root's pom leaves out. Never raises on a bad pom."""
    return _LayoutReader(root).read(folders_with_pom)


class _LayoutReader:
    """A pom's "lineage" is the pom, followed by those of its parents that are on disk."""

    def __init__(self, root: Path) -> None:
        self._root = root
        # None stands for a pom that cannot be read.
        self._pom_by_file: dict[str, PomModel | None] = {}  # relative to the root; a parent may lie above it
        self._pom_by_module: dict[str, PomModel | None] = {}
        self._modules_by_artifact: dict[str, dict[str, PomModel]] = {}
        self._problems: list[Problem] = []

    def read(self, folders_with_pom: Sequence[str]) -> Layout:
        top_folders = ["."] if "." in folders_with_pom else folders_with_pom
        for folder in top_folders:
            self._add_with_submodules(join_path(folder, POM_FILE))
        in_build = set(self._pom_by_module)
        for folder in folders_with_pom:
            self._add_with_submodules(join_path(folder, POM_FILE))
        modules = [replace(self._module(name), in_build=name in in_build) for name in self._pom_by_module]
        return Layout(self._root, "maven", complete_modules(self._root, modules), tuple(dict.fromkeys(self._problems)))

    def _add_with_submodules(self, first_file: str) -> None:
        pending = [first_file]
        for file in pending:  # grows while it is read
            name = posixpath.dirname(file) or "."
            if name in self._pom_by_module:
                continue
            pom = self._read_pom(file)
            self._pom_by_module[name] = pom
            if pom is not None:
                self._modules_by_artifact.setdefault(pom.artifact, {})[name] = pom
                pending += self._submodule_files(name, pom, file)

    def _submodule_files(self, module: str, pom: PomModel, file: str) -> Iterator[str]:
        for written in (*pom.modules, *pom.profile_modules):
            path = self._path_in_project(module, interpolate(written, pom.properties), file)
            if path is None:
                continue
            submodule_file = path if path.endswith(".xml") else join_path(path, POM_FILE)
            if (self._root / submodule_file).is_file():
                yield submodule_file
            elif written in pom.modules:
                message = f"The module {written} has no pom."
                self._problems.append(Problem("missing-module", message, "Check it out, or remove it.", file))

    def _read_pom(self, file: str) -> PomModel | None:
        if file not in self._pom_by_file:
            try:
                self._pom_by_file[file] = read_pom(self._root / file)
            except AutotestError as error:
                self._pom_by_file[file] = None
                message = error.message.replace(str(self._root / file), "this pom")
                remedy = "Repair it; until then its module is read by Maven's conventions."
                self._problems.append(Problem(error.code, message, remedy, file))
        return self._pom_by_file[file]

    def _path_in_project(self, module: str, written: str, file: str) -> str | None:
        """Makes a path in the pom `file` relative to the root. Warns and returns None if it leads out of the root."""
        real = os.path.realpath(self._root.joinpath(module, written.replace("\\", "/")))
        if (real + os.sep).startswith(str(self._root).rstrip(os.sep) + os.sep):
            return real[len(str(self._root)) :].replace(os.sep, "/").strip("/") or "."
        message = f"{written} lies outside the project and is not read."
        self._problems.append(Problem("outside-project", message, "Run on a folder that holds both.", file))
        return None

    def _lineage(self, pom: PomModel) -> list[PomModel]:
        lineage = [pom]
        while True:
            parent = self._parent(lineage[-1])
            if parent is None or any(parent is known for known in lineage):
                return lineage
            lineage.append(parent)

    def _parent(self, pom: PomModel) -> PomModel | None:
        if pom.parent is None:
            return None
        if file := pom.parent_file:
            parent = self._read_pom(Path(os.path.relpath(file, self._root)).as_posix())
            if parent and pom.is_child_of(parent):
                return parent
        name = self._nearest_module(pom, pom.parent.artifact, group="")
        return None if name is None else self._pom_by_module[name]

    def _nearest_module(self, asking: PomModel, artifact: str, group: str) -> str | None:
        """Returns the module with these coordinates. A folder of several projects may hold more than one."""
        shared_depths = {}
        for name, pom in self._modules_by_artifact.get(artifact, {}).items():
            if not pom.group or group in ("", pom.group) or "${" in group + pom.group:
                shared_depths[name] = len(os.path.commonprefix([asking.file.parts, pom.file.parts]))
        return max(shared_depths, key=shared_depths.__getitem__, default=None)

    def _module(self, name: str) -> Module:
        pom = self._pom_by_module[name]
        if pom is None:
            return conventional_module(name, "target/generated-sources")
        lineage = self._lineage(pom)
        declared = _declared_properties(lineage)
        output_folder = _inherited_folder(lineage, "directory", "target")
        properties = declared | dict.fromkeys(_BASE_FOLDER_PROPERTIES, ".") | {"project.build.directory": output_folder}

        def folders(*written: str) -> tuple[str, ...]:
            file = join_path(name, pom.file.name)
            paths = [self._path_in_project(name, interpolate(each, properties), file) for each in written]
            return tuple(dict.fromkeys(filter(None, paths)))

        main_folder = _inherited_folder(lineage, "sourceDirectory", "src/main/java")
        sources = folders(main_folder, *_added_folders(lineage, "add-source"), *_kotlin_folders(lineage, "compile"))
        test_folder = _inherited_folder(lineage, "testSourceDirectory", "src/test/java")
        tests = folders(
            test_folder, *_added_folders(lineage, "add-test-source"), *_kotlin_folders(lineage, "test-compile")
        )
        resources = next(filter(None, (each.resource_folders for each in lineage)), ("src/main/resources",))
        output_prefix = join_path(name, interpolate(output_folder, properties)) + "/"
        generated = [folder for folder in sources if folder.startswith(output_prefix)]
        encoding = _first_stated(each.plugin(COMPILER).value("encoding") for each in lineage)
        boot_version = _first_stated(each.boot_version for each in lineage) or self._any_boot_version(properties)
        return Module(
            name=name,
            source_folders=tuple(folder for folder in sources if folder not in generated),
            test_folders=tests,
            resource_folders=folders(*resources),
            generated_folders=(*folders("${project.build.directory}/generated-sources"), *generated),
            encoding=codec_named(interpolate(encoding or "${project.build.sourceEncoding}", properties)),
            dependencies=self._sibling_dependencies(lineage, properties),
            properties={key: interpolate(value, properties) for key, value in declared.items()},
            boot_version=interpolate(boot_version, properties) or None,
            generators=tuple(filter(_API_GENERATOR.search, pom.plugins)),
            has_data_rest=any(one.artifact in ARTIFACTS for each in lineage for one in each.main_dependencies),
        )

    def _any_boot_version(self, properties: Mapping[str, str]) -> str:
        """A reactor often imports Boot through a BOM module of its own, which is nobody's parent."""
        for pom in self._pom_by_module.values():
            if pom and pom.boot_version:
                return interpolate(pom.boot_version, {**properties, **pom.properties})
        return ""

    def _sibling_dependencies(self, lineage: list[PomModel], properties: Mapping[str, str]) -> tuple[str, ...]:
        siblings = []
        for pom in lineage:
            for dependency in pom.main_dependencies:
                artifact = interpolate(dependency.artifact, properties)
                if sibling := self._nearest_module(lineage[0], artifact, dependency.group):
                    siblings.append(sibling)
        return tuple(siblings)


def _declared_properties(lineage: list[PomModel]) -> dict[str, str]:
    properties: dict[str, str] = {}
    for pom in reversed(lineage):
        properties.update(pom.properties)
    properties["project.groupId"] = lineage[0].group
    properties["project.artifactId"] = lineage[0].artifact
    return properties


def _first_stated(values: Iterable[str]) -> str:
    return next(filter(None, values), "")


def _inherited_folder(lineage: list[PomModel], name: str, default: str) -> str:
    return _first_stated(pom.folders.get(name, "") for pom in lineage) or default


def _kotlin_folders(lineage: list[PomModel], goal: str) -> list[str]:
    return [folder for pom in lineage for folder in pom.kotlin_folders(goal)]


def _added_folders(lineage: list[PomModel], goal: str) -> Iterator[str]:
    """Yields the folders that the build helper plugin adds with `goal`."""
    for pom in lineage:
        helper = pom.plugins.get("build-helper-maven-plugin")
        if helper is None or goal not in helper.goals:
            continue
        configurations = [execution.configuration for execution in helper.executions if goal in execution.goals]
        for configuration in (*configurations, helper.configuration):
            for path, folders in configuration.items():
                if path.startswith("sources/"):
                    yield from filter(None, folders)
