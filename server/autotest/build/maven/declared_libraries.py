"""Judges which test libraries a module is sure to have from its poms, for when Maven cannot be run."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from autotest.build.declared_libraries import DeclaredLibraries
from autotest.build.maven.pom import read_pom
from autotest.build.maven.pom_model import PomModel
from autotest.build.maven.reactor import parents_of
from autotest.build.versions import version_key
from autotest.model.build_file_names import POM_FILE
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout, Module

_TEST_STARTER = re.compile(r"spring-boot-starter(-[a-z-]+)?-test")
_SERVLET_STARTERS = frozenset({"spring-boot-starter-web", "spring-boot-starter-webmvc"})
_STYLE_CHECK = re.compile(r"format|spotless|checkstyle|fmt|prettier")
_FIRST_BOOT_WITH_JUPITER = (2, 2)


def libraries_in_poms(layout: Layout, module: Module) -> DeclaredLibraries:
    """Reads the module's pom, its parents, and the poms of the modules that it depends on."""
    poms = _pom_and_parents(layout.root / module.name / POM_FILE)
    exclusions = {dependency.artifact: dependency.exclusions for pom in poms for dependency in pom.dependencies}
    boot = version_key(module.boot_version or "")
    declares_jupiter = any(artifact.startswith("junit-jupiter") for artifact in exclusions)
    is_junit4 = bool(boot) and boot < _FIRST_BOOT_WITH_JUPITER and not declares_jupiter

    obstacle: str | None
    if not _has_usable_test_starter(exclusions, is_junit4):
        obstacle = "its pom does not declare spring-boot-starter-test"
    elif not boot:
        obstacle = "its Spring Boot version is not known"
    else:
        obstacle = _style_check_obstacle(poms)
    return DeclaredLibraries(is_junit4=is_junit4, is_reactive=_is_reactive(layout, module, poms), obstacle=obstacle)


def _has_usable_test_starter(exclusions: Mapping[str, frozenset[str]], is_junit4: bool) -> bool:
    """`exclusions` maps each declared artifact to those that it leaves out."""
    must_not_exclude = {"*", "spring-test", "mockito-core", "junit" if is_junit4 else "junit-jupiter"}
    starters = filter(_TEST_STARTER.fullmatch, exclusions)
    return any(must_not_exclude.isdisjoint(exclusions[starter]) for starter in starters)


def _style_check_obstacle(poms: Sequence[PomModel]) -> str | None:
    for pom in poms:
        for plugin in pom.plugins:
            if _STYLE_CHECK.search(plugin):
                return f"{plugin} checks its sources"
    return None


def _is_reactive(layout: Layout, module: Module, own_poms: Sequence[PomModel]) -> bool:
    poms = list(own_poms)
    for name in module.dependencies:
        poms += _pom_and_parents(layout.root / name / POM_FILE)
    artifacts = {dependency.artifact for pom in poms for dependency in pom.main_dependencies}
    return "spring-boot-starter-webflux" in artifacts and artifacts.isdisjoint(_SERVLET_STARTERS)


def _pom_and_parents(path: Path) -> list[PomModel]:
    """Returns as many of them as can be read."""
    poms: list[PomModel] = []
    with contextlib.suppress(AutotestError):
        poms.append(read_pom(path))
        for parent in parents_of(poms[0], {path.resolve()}):
            poms.append(parent)
    return poms
