"""Which test libraries a module is sure to have, judged from its poms when Maven cannot be asked."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import Path

from autotest.build.maven.model import Model, version_key
from autotest.build.maven.pom import read_pom
from autotest.build.maven.reactor import parents_of
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout, Module

_TEST_STARTER = re.compile(r"spring-boot-starter(-[a-z-]+)?-test")
_SERVLET_STARTERS = frozenset({"spring-boot-starter-web", "spring-boot-starter-webmvc"})
_STYLE_CHECK = re.compile(r"format|spotless|checkstyle|fmt|prettier")
_FIRST_BOOT_WITH_JUPITER = (2, 2)


@dataclass(frozen=True, slots=True)
class Toolkit:
    is_junit4: bool
    is_reactive: bool
    obstacle: str | None  # why a template in the module's tests might break its build


def toolkit_of(layout: Layout, module: Module) -> Toolkit:
    lineage = _lineage(layout.root / module.name / "pom.xml")
    declared = {each.artifact: each.exclusions for pom in lineage for each in pom.dependencies}
    siblings = [pom for name in module.dependencies for pom in _lineage(layout.root / name / "pom.xml")]
    main = {each.artifact for pom in lineage + siblings for each in pom.main_dependencies}
    boot = version_key(module.boot_version or "")
    is_junit4 = () < boot < _FIRST_BOOT_WITH_JUPITER and not any(each.startswith("junit-jupiter") for each in declared)

    needed = {"*", "spring-test", "mockito-core", "junit" if is_junit4 else "junit-jupiter"}
    obstacle = None
    if not any(_TEST_STARTER.fullmatch(artifact) and not needed & left_out for artifact, left_out in declared.items()):
        obstacle = "its pom does not declare spring-boot-starter-test"
    elif not boot:
        obstacle = "its Spring Boot version is not known"
    elif check := next((plugin for pom in lineage for plugin in pom.plugins if _STYLE_CHECK.search(plugin)), None):
        obstacle = f"{check} checks its sources"
    return Toolkit(is_junit4, "spring-boot-starter-webflux" in main and not main & _SERVLET_STARTERS, obstacle)


def _lineage(path: Path) -> list[Model]:
    """The pom and those of its parents that can be read."""
    lineage: list[Model] = []
    with contextlib.suppress(AutotestError):
        lineage.append(read_pom(path))
        for parent in parents_of(lineage[0], {path.resolve()}):
            lineage.append(parent)
    return lineage
