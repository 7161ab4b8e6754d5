"""Which test libraries a module is sure to have, judged from its poms when Maven cannot be asked."""

import re
from dataclasses import dataclass
from pathlib import Path

from autotest.errors import AutotestError
from autotest.graph.layout import Layout, Module
from autotest.maven.pom import Pom, read_pom
from autotest.maven.xml_files import children, stream, text_at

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
    declared = {artifact: exclusions for pom in lineage for artifact, exclusions in _dependencies(pom).items()}
    siblings = [pom for name in module.dependencies for pom in _lineage(layout.root / name / "pom.xml")]
    main = {artifact for pom in lineage + siblings for _, artifact in pom.dependencies}
    boot = tuple(int(number) for number in re.findall(r"\d+", module.boot_version or "")[:2])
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


def _lineage(path: Path) -> list[Pom]:
    """The pom and those of its parents that can be read."""
    lineage: list[Pom] = []
    while all(path != each.path for each in lineage):
        try:
            pom = read_pom(path)
        except AutotestError:
            break
        if lineage and pom.artifact != lineage[-1].parent_artifact:
            break
        lineage.append(pom)
        parent = (path.parent / pom.parent_path).resolve()
        path = parent / "pom.xml" if parent.is_dir() else parent
    return lineage


def _dependencies(pom: Pom) -> dict[str, set[str]]:
    """Of every scope, each with what it excludes."""
    return {
        text_at(each, "artifactId"): {text_at(left, "artifactId") for left in children(each, "exclusions/exclusion")}
        for project in stream(pom.path, "project")
        for each in children(project, "dependencies/dependency")
    }
