"""Turns JaCoCo's execution data into the coverage of a project's source files."""

import functools
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.build import jacoco
from autotest.build.coverage import FileCoverage, MeasuredCoverage
from autotest.build.private_copy import PrivateCopy
from autotest.build.source_locations import locate_source
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild


@dataclass(frozen=True, slots=True)
class Measurement:
    """Coverage, and the XML reports that it was read from."""

    coverage: MeasuredCoverage
    reports: tuple[Path, ...]


def measure_coverage(
    copy: PrivateCopy,
    modules: Sequence[ModuleBuild],
    exec_files: Sequence[Path],
    *,
    jacoco_cli: Path,
    report_folder: Path,
    stop: threading.Event | None,
) -> Measurement:
    """Counts every module's classes against all execution data, since a test also runs its siblings' classes."""
    if not all(file.is_file() and file.stat().st_size for file in exec_files):
        message = "JaCoCo recorded nothing: its agent did not reach the test JVM."
        raise AutotestError("coverage-failed", message, "Check that the build leaves JAVA_TOOL_OPTIONS alone.")
    module_by_folder = {module.own_class_folder: module for module in modules}
    groups = jacoco.without_clashes(list(module_by_folder))
    files: dict[str, FileCoverage] = {}
    reports = []
    for number, class_folders in enumerate(groups, 1):
        report = report_folder / ("jacoco.xml" if number == 1 else f"jacoco-{number}.xml")
        changed_classes = jacoco.write_report(modules[0].jdk, jacoco_cli, exec_files, class_folders, report, stop)
        if changed_classes and len(groups) == 1:  # a name that two modules share always differs from one of them
            raise AutotestError(
                "coverage-failed",
                f"{min(changed_classes)} changed between the test run and JaCoCo's report.",
                "Run again. If a plugin rewrites classes while testing, pass its skip option after '--'.",
            )
        group_modules = [module_by_folder[folder] for folder in class_folders]
        files |= jacoco.read_report(report, functools.partial(locate_source, copy, group_modules))
        reports.append(report)
    return Measurement(MeasuredCoverage(files), tuple(reports))
