"""Chooses the language of a controller's tests, and the folder that goes with it."""

import dataclasses
from collections.abc import Callable, Iterable

from autotest.jvm import kotlin
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ClassInfo
from autotest.model.module_build import ModuleBuild
from autotest.model.test_naming import JAVA_SUFFIX, KOTLIN_SUFFIX, TestNaming, kotlin_support_package
from autotest.render.junit.flow_class import FlowClassWriter
from autotest.render.junit.test_class import JUnitClassWriter
from autotest.render.kotlin.flow_class import KotlinFlowWriter
from autotest.render.kotlin.test_class import KotlinClassWriter


def writer_for(
    java: JUnitClassWriter, build: ModuleBuild, controller: str, read_file: Callable[[str], str | None]
) -> JUnitClassWriter:
    """The writer of the controller's mocked tests."""
    if not _gets_kotlin(build, java.catalog.find(controller), TestNaming(controller).possible_classes(), read_file):
        return java
    return kotlin_writer(java)


def kotlin_writer(java: JUnitClassWriter) -> KotlinClassWriter:
    settings = {each.name: getattr(java, each.name) for each in dataclasses.fields(java)}
    support_package = java.support_package and kotlin_support_package(java.support_package)
    return dataclasses.replace(KotlinClassWriter(**settings), support_package=support_package)


def flow_writer_for(
    java: FlowClassWriter, build: ModuleBuild, catalog: Catalog, controller: str, read_file: Callable[[str], str | None]
) -> FlowClassWriter:
    if not _gets_kotlin(build, catalog.find(controller), [TestNaming(controller).flow_class], read_file):
        return java
    return KotlinFlowWriter(java.dialect, java.plan, java.encoding, java.support_package, catalog)


def _gets_kotlin(
    build: ModuleBuild, controller: ClassInfo | None, classes: Iterable[str], read_file: Callable[[str], str | None]
) -> bool:
    """A Kotlin controller gets Kotlin tests, unless it has one of these classes in Java, which stays as it is."""
    if build.kotlin is None or controller is None or not kotlin.is_kotlin(controller):
        return False
    return not any(read_file(test_file(build, name, JAVA_SUFFIX)) for name in classes)


def test_file(build: ModuleBuild, class_name: str, suffix: str) -> str:
    """Where the build looks for the source of this test class."""
    folder = build.kotlin.test_source_folder if suffix == KOTLIN_SUFFIX and build.kotlin else build.test_source_folder
    return TestNaming.file_for(folder, class_name, suffix)
