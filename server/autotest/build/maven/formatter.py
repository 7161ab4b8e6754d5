"""Runs the project's own formatter on our files, and on nothing else."""

from collections.abc import Mapping, Sequence

from autotest.build.maven.bound_plugins import poms_without_ratchet
from autotest.build.maven.compilation import Compilation
from autotest.build.maven.failures import failure_summary
from autotest.build.maven.pom_model import PomModel
from autotest.build.maven.workspace import MavenWorkspace
from autotest.model.events import Noted, Progressed
from autotest.system.cache_folder import scratch_folder
from autotest.system.safe_files import write_file

# The formatters, in the order in which they run, each with the goal that rewrites files.
_FORMATTING_GOALS = {
    "impsort-maven-plugin": "sort",
    "formatter-maven-plugin": "format",
    "fmt-maven-plugin": "format",
    "spring-javaformat-maven-plugin": "apply",
    "ktlint-maven-plugin": "format",
    "spotless-maven-plugin": "apply",
}


def format_files(
    workspace: MavenWorkspace, compilation: Compilation, modules: Sequence[str], files: Mapping[str, bytes]
) -> dict[str, bytes]:
    """Returns the files formatted, or as they are if there is no formatter or it fails.

    The formatter runs in a scratch project whose only source files are `files`, so it can touch no other.
    """
    goals = []
    modules_with_formatter = []
    for module in modules:
        for goal in _formatting_goals(compilation.compiled.model(module)):
            goals.append(goal)
            modules_with_formatter.append(module)
    if not goals:
        return dict(files)
    workspace.listener(Progressed("Formatting", f"{len(files)} files"))
    with scratch_folder(workspace.slot / "runs") as folder:
        root = workspace.copy.copy_without_sources(folder)
        for name, content in {**files, **poms_without_ratchet(workspace, {})}.items():
            write_file(folder, root / name, content)
        options = workspace.module_options(modules_with_formatter, with_dependencies=False)
        run = workspace.maven.run(root, compilation.jdk, [*dict.fromkeys(goals), *options])
        if not run.succeeded:
            cause = failure_summary(run.log)
            message = f"The project's formatter failed, so the tests are not formatted by it: {cause}"
            workspace.listener(Noted(message, is_warning=True))
            return dict(files)
        return {name: (root / name).read_bytes() for name in files}


def _formatting_goals(model: PomModel) -> list[str]:
    goals = []
    for artifact, goal in _FORMATTING_GOALS.items():
        if plugin := model.plugins.get(artifact):
            goals.append(":".join(filter(None, (plugin.group, plugin.artifact, plugin.version, goal))))
    return goals
