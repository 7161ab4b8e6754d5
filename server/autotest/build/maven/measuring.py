"""Coverage of all compiled modules, by the names that their source files have in the project."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.build import jacoco
from autotest.build.coverage import Coverage, FileCoverage
from autotest.build.maven.workspace import MavenWorkspace
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild


@dataclass(frozen=True, slots=True)
class Measured:
    coverage: Coverage
    reports: tuple[Path, ...]


def measure(
    shop: MavenWorkspace, modules: Sequence[ModuleBuild], cli: Path, exec_files: Sequence[Path], folder: Path
) -> Measured:
    """Every module's classes against all execution data: a test of one module runs the classes of its siblings."""
    if not all(file.is_file() and file.stat().st_size for file in exec_files):
        message = "JaCoCo recorded nothing: its agent did not reach the test JVM."
        raise AutotestError("coverage-failed", message, "Check that the build leaves JAVA_TOOL_OPTIONS alone.")
    by_classes = {module.class_folders[0]: module for module in modules}
    groups = jacoco.without_clashes(list(by_classes))
    files: dict[str, FileCoverage] = {}
    reports = [folder / ("jacoco.xml" if n == 1 else f"jacoco-{n}.xml") for n in range(1, len(groups) + 1)]
    for group, xml in zip(groups, reports, strict=True):
        changed = jacoco.write_report(modules[0].jdk, cli, exec_files, group, xml, shop.maven.stop)
        if changed and len(groups) == 1:  # a name that two modules share always differs from one of them
            raise AutotestError(
                "coverage-failed",
                f"{min(changed)} changed between the test run and JaCoCo's report.",
                "Run again. If a plugin rewrites classes while testing, pass its skip option after '--'.",
            )
        files |= jacoco.read_report(xml, functools.partial(locate_source, shop, [by_classes[f] for f in group]))
    return Measured(Coverage(files), tuple(reports))


def locate_source(shop: MavenWorkspace, modules: Sequence[ModuleBuild], source: str) -> tuple[str, str]:
    """The module and the project's name of a source file given as "com/shop/Order.java"."""
    for module in modules:
        for folder in module.source_folders:
            if (folder / source).is_file():
                return module.name, shop.mirror.name_of(folder / source)
    # Written in another language, or kept in a folder that is not its package's.
    owner = next((m for m in modules if (m.class_folders[0] / source).with_suffix(".class").is_file()), modules[0])
    inside = "" if owner.name == "." else f"{owner.name}/"
    namesakes = [n for n in shop.mirror.digests if n.startswith(inside) and n.endswith(f"/{Path(source).name}")]
    return owner.name, namesakes[0] if len(namesakes) == 1 else shop.mirror.name_of(owner.class_folders[0] / source)
