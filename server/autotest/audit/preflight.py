"""The checks that an audit makes before it writes anything. Each failure names its cause and its remedy."""

import os
from pathlib import Path

from autotest.audit.options import AuditOptions
from autotest.graph.project import ProjectGraph
from autotest.model.depths import APPLICATION
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout

_MAX_PROBLEMS_SHOWN = 3


def check_endpoints(graph: ProjectGraph) -> None:
    """Raises `no-controller` if the project has no endpoint."""
    if graph.endpoints:
        return
    causes = "".join(f"\n  {problem}" for problem in list(graph.problems)[:_MAX_PROBLEMS_SHOWN])
    raise AutotestError(
        "no-controller",
        f"No Spring controller or router function with an endpoint was found in {graph.root}.{causes}",
        "Check that this is the web application's folder and that its controllers are written in Java or Kotlin.",
    )


def check_options(options: AuditOptions) -> None:
    """Raises `bad-option` for choices that contradict each other."""
    if options.depth == APPLICATION and options.skip_runtime:
        raise AutotestError(
            "bad-option",
            "--skip-runtime does not go with the depth 'application': flow tests share their database and their steps.",
            "Leave out --skip-runtime, or pass --depth=services.",
        )


def check_report_folder_is_writable(folder: Path) -> None:
    """An audit must not run for minutes and then find no place for its report."""
    existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        problem = "is not writable" if existing.is_dir() else "is not a folder"
        message = f"The report cannot be written to {folder}: {existing} {problem}."
        raise AutotestError("cannot-write", message, "Name a writable folder with --report-dir.")


def check_report_folder_is_not_compiled(folder: Path, layout: Layout) -> None:
    """A report holds Java files that fail on purpose, so the build must not pick it up."""
    for module in layout.modules:
        for sources in (*module.source_folders, *module.test_folders):
            if folder.resolve().is_relative_to((layout.root / sources).resolve()):
                message = f"The report cannot be written to {folder}: the build compiles all that is in {sources}."
                raise AutotestError("cannot-write", message, "Name another folder with --report-dir.")
