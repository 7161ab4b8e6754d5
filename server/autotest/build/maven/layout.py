"""Finds a project's modules and their folders: from the poms, or by Gradle's conventions."""

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autotest.build.layout import complete_modules, conventional_module, join_path
from autotest.build.maven.model import COMPILER, Model
from autotest.build.maven.pom import interpolate, read_pom
from autotest.java.text import codec_named
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout, Module, Problem

_API_GENERATOR = re.compile(r"openapi-generator|swagger-codegen|raml")


def read_maven_layout(root: Path, folders_with_pom: list[str]) -> Layout:
    return _MavenLayout(root).read(folders_with_pom)


def read_layout(root: Path) -> Layout:
    import importlib

    layout: Layout = importlib.import_module("autotest.build.opener").read_layout(root)
    return layout


class _MavenLayout:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._poms: dict[str, Model | None] = {}  # by path, relative to the root; a parent may lie above it
        self._members: dict[str, Model | None] = {}  # by module name
        self._by_artifact: dict[str, list[tuple[str, Model]]] = {}
        self._problems: list[Problem] = []

    def read(self, on_disk: list[str]) -> Layout:
        for name in ["."] if "." in on_disk else on_disk:
            self._follow(join_path(name, "pom.xml"))
        in_build = set(self._members)
        for name in on_disk:
            self._follow(join_path(name, "pom.xml"))
        modules = [replace(self._module(name), in_build=name in in_build) for name in self._members]
        return Layout(self._root, "maven", complete_modules(self._root, modules), tuple(dict.fromkeys(self._problems)))

    def _follow(self, first: str) -> None:
        pending = [first]
        for file in pending:
            name = posixpath.dirname(file) or "."
            if name in self._members:
                continue
            pom = self._members[name] = self._pom(file)
            if pom is None:
                continue
            self._by_artifact.setdefault(pom.artifact, []).append((name, pom))
            for written in (*pom.modules, *pom.profile_modules):
                inner = self._inside(name, interpolate(written, pom.properties), file)
                if inner is None:
                    continue
                inner = inner if inner.endswith(".xml") else join_path(inner, "pom.xml")
                if (self._root / inner).is_file():
                    pending.append(inner)
                elif written in pom.modules:
                    message = f"The module {written} has no pom."
                    self._problems.append(Problem("missing-module", message, "Check it out, or remove it.", file))

    def _pom(self, file: str) -> Model | None:
        if file not in self._poms:
            try:
                self._poms[file] = read_pom(self._root / file)
            except AutotestError as error:
                self._poms[file] = None
                message = error.message.replace(str(self._root / file), "this pom")
                remedy = "Repair it; until then its module is read by Maven's conventions."
                self._problems.append(Problem(error.code, message, remedy, file))
        return self._poms[file]

    def _inside(self, module: str, written: str, file: str) -> str | None:
        """The folder relative to the root, or None, with a warning, where it leads out of the project."""
        real = os.path.realpath(self._root.joinpath(module, written.replace("\\", "/")))
        if (real + os.sep).startswith(str(self._root).rstrip(os.sep) + os.sep):
            return real[len(str(self._root)) :].replace(os.sep, "/").strip("/") or "."
        message = f"{written} lies outside the project and is not read."
        self._problems.append(Problem("outside-project", message, "Run on a folder that holds both.", file))
        return None

    def _lineage(self, pom: Model) -> list[Model]:
        """The pom, then those of its parents that are on disk."""
        lineage = [pom]
        while (parent := self._parent(lineage[-1])) and not any(parent is known for known in lineage):
            lineage.append(parent)
        return lineage

    def _parent(self, pom: Model) -> Model | None:
        if pom.parent is None:
            return None
        if file := pom.parent_file:
            parent = self._pom(Path(os.path.relpath(file, self._root)).as_posix())
            if parent and pom.is_child_of(parent):
                return parent
        name = self._nearest(pom, pom.parent.artifact, "")
        return None if name is None else self._members[name]

    def _nearest(self, asking: Model, artifact: str, group: str) -> str | None:
        """The module with these coordinates. A folder of several projects may hold more than one."""
        fitting = [
            (name, pom)
            for name, pom in self._by_artifact.get(artifact, ())
            if group in ("", pom.group) or "${" in group + pom.group
        ]
        shared = {name: len(os.path.commonprefix([asking.file.parts, pom.file.parts])) for name, pom in fitting}
        return max(shared, key=shared.__getitem__, default=None)

    def _module(self, name: str) -> Module:
        pom = self._members[name]
        if pom is None:
            return conventional_module(name, "target/generated-sources")
        lineage = self._lineage(pom)
        declared = {key: value for each in reversed(lineage) for key, value in each.properties.items()}
        declared |= {"project.groupId": pom.group, "project.artifactId": pom.artifact}
        known = declared | dict.fromkeys(("basedir", "project.basedir", "pom.basedir"), ".")
        known["project.build.directory"] = _inherited_folder(lineage, "directory", "target")

        def nearest(values: list[str], default: str) -> str:
            return interpolate(next(filter(None, values), default), known)

        def folders(*written: str) -> tuple[str, ...]:
            inside = (self._inside(name, interpolate(each, known), join_path(name, pom.file.name)) for each in written)
            return tuple(dict.fromkeys(filter(None, inside)))

        sources = folders(
            _inherited_folder(lineage, "sourceDirectory", "src/main/java"), *_added_folders(lineage, "add-source")
        )
        tests = folders(
            _inherited_folder(lineage, "testSourceDirectory", "src/test/java"),
            *_added_folders(lineage, "add-test-source"),
        )
        encodings = [each.plugin(COMPILER).value("encoding") for each in lineage]
        build_folder = join_path(name, interpolate(known["project.build.directory"], known))
        generated = [folder for folder in sources if folder.startswith(build_folder + "/")]
        resources = next(filter(None, (each.resource_folders for each in lineage)), ("src/main/resources",))
        return Module(
            name=name,
            source_folders=tuple(folder for folder in sources if folder not in generated),
            test_folders=tests,
            resource_folders=folders(*resources),
            generated_folders=(*folders("${project.build.directory}/generated-sources"), *generated),
            encoding=codec_named(nearest(encodings, "${project.build.sourceEncoding}")),
            dependencies=self._siblings(lineage, known),
            properties={key: interpolate(value, known) for key, value in declared.items()},
            boot_version=nearest([each.boot_version for each in lineage], self._any_boot_version(known)) or None,
            generators=tuple(filter(_API_GENERATOR.search, pom.plugins)),
        )

    def _any_boot_version(self, known: dict[str, str]) -> str:
        """A reactor often imports Boot through a BOM module of its own, which is nobody's parent."""
        holder = next((pom for pom in self._members.values() if pom and pom.boot_version), None)
        return interpolate(holder.boot_version, {**known, **holder.properties}) if holder else ""

    def _siblings(self, lineage: list[Model], known: dict[str, str]) -> tuple[str, ...]:
        wanted = [(d.group, interpolate(d.artifact, known)) for each in lineage for d in each.main_dependencies]
        names = (
            self._nearest(lineage[0], artifact, group) for group, artifact in wanted if artifact in self._by_artifact
        )
        return tuple(filter(None, names))


def _inherited_folder(lineage: list[Model], name: str, default: str) -> str:
    return next(filter(None, (pom.folders.get(name) for pom in lineage)), default)


def _added_folders(lineage: list[Model], goal: str) -> Iterator[str]:
    """Those that the build helper plugin adds with `goal`."""
    for helper in filter(None, (pom.plugins.get("build-helper-maven-plugin") for pom in lineage)):
        if runs := [execution.settings for execution in helper.executions if goal in execution.goals]:
            for settings in (*runs, helper.settings):
                for path, folders in settings.items():
                    if path.startswith("sources/"):
                        yield from filter(None, folders)
