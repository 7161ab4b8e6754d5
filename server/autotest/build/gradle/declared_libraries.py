"""Judges which test libraries a module is sure to have from its scripts, for when Gradle cannot be run."""

import re

from autotest.build.declared_libraries import DeclaredLibraries
from autotest.build.gradle.build_scripts import BuildScripts
from autotest.model.layout import Layout, Module

_TEST_STARTER = re.compile(r"spring-boot-starter(-[a-z-]+)?-test\b")
_SERVLET_STARTER = re.compile(r"spring-boot-starter-web(mvc)?(?![\w-])")
_STYLE_CHECK = re.compile(r"javaformat|spotless|checkstyle")
_EXCLUDES_A_NEEDED_ONE = re.compile(r"\bexclude\b.*(spring-test|mockito|jupiter)")


def libraries_in_scripts(layout: Layout, module: Module) -> DeclaredLibraries:
    scripts = BuildScripts(layout.root)
    text = _with_coordinates(scripts, module.name)
    with_needed = "\n".join([text, *(_with_coordinates(scripts, name) for name in module.dependencies)])
    is_junit4 = "useJUnitPlatform" not in text and "useJUnitJupiter" not in text
    check = _STYLE_CHECK.search(text)

    obstacle = None
    if not _TEST_STARTER.search(text) or _EXCLUDES_A_NEEDED_ONE.search(text):
        obstacle = "its build script does not declare all of spring-boot-starter-test"
    elif not module.boot_version:
        obstacle = "its Spring Boot version is not known"
    elif is_junit4 and not module.boot_version.startswith(("2.0.", "2.1.")):
        obstacle = "its test task does not use the JUnit Platform"
    elif check:
        obstacle = f"{check[0]} checks its sources"
    is_reactive = "spring-boot-starter-webflux" in with_needed and not _SERVLET_STARTER.search(with_needed)
    return DeclaredLibraries(is_junit4=is_junit4, is_reactive=is_reactive, obstacle=obstacle)


def _with_coordinates(scripts: BuildScripts, module: str) -> str:
    libraries = scripts.catalog.libraries
    return re.sub(r"\blibs(\.\w+)+", lambda found: libraries.get(found[0], found[0]), scripts.text_of(module))
