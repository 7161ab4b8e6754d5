"""Chooses the language of a controller's mocked tests, and the folder that goes with it."""

import dataclasses
from collections.abc import Callable

from autotest.jvm import kotlin
from autotest.model.module_build import ModuleBuild
from autotest.model.test_naming import JAVA_SUFFIX, KOTLIN_SUFFIX, TestNaming, kotlin_support_package
from autotest.render.junit.test_class import JUnitClassWriter
from autotest.render.kotlin.test_class import KotlinClassWriter


def writer_for(
    java: JUnitClassWriter, build: ModuleBuild, controller: str, read_file: Callable[[str], str | None]
) -> JUnitClassWriter:
    """A Kotlin controller gets Kotlin tests, unless it has generated ones in Java, which stay as they are."""
    info = java.catalog.find(controller)
    if build.kotlin is None or info is None or not kotlin.is_kotlin(info):
        return java
    if any(read_file(test_file(build, name, JAVA_SUFFIX)) for name in TestNaming(controller).possible_classes()):
        return java
    settings = {each.name: getattr(java, each.name) for each in dataclasses.fields(java)}
    support_package = java.support_package and kotlin_support_package(java.support_package)
    return dataclasses.replace(KotlinClassWriter(**settings), support_package=support_package)


def test_file(build: ModuleBuild, class_name: str, suffix: str) -> str:
    """Where the build looks for the source of this test class."""
    folder = build.kotlin.test_source_folder if suffix == KOTLIN_SUFFIX and build.kotlin else build.test_source_folder
    return TestNaming.file_for(folder, class_name, suffix)
