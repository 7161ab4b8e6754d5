"""Running the project's own formatter on our files, and on nothing else."""

from collections.abc import Mapping, Sequence

from autotest.build.maven.bound_plugins import poms_without_git
from autotest.build.maven.compilation import Compilation
from autotest.build.maven.failures import first_errors
from autotest.build.maven.workspace import MavenWorkspace
from autotest.model.events import Noted, Progressed
from autotest.system.cache_folder import scratch_folder
from autotest.system.safe_files import write_file

_FORMATTING_GOALS = {
    "impsort-maven-plugin": "sort",
    "formatter-maven-plugin": "format",
    "fmt-maven-plugin": "format",
    "spring-javaformat-maven-plugin": "apply",
    "spotless-maven-plugin": "apply",
}


def format_files(
    shop: MavenWorkspace, compilation: Compilation, modules: Sequence[str], files: Mapping[str, bytes]
) -> dict[str, bytes]:
    """The formatter runs in a scratch project whose only Java files are `files`, so it can touch no other."""
    goals: dict[str, None] = {}
    formatted_modules = []
    for module in modules:
        plugins = compilation.model(module).plugins
        for plugin in (plugins[artifact] for artifact in _FORMATTING_GOALS if artifact in plugins):
            coordinates = filter(None, (plugin.group, plugin.artifact, plugin.version))
            goals[":".join([*coordinates, _FORMATTING_GOALS[plugin.artifact]])] = None
            formatted_modules.append(module)
    if not goals:
        return dict(files)
    shop.listener(Progressed("Formatting", f"{len(files)} files"))
    with scratch_folder(shop.slot / "runs") as folder:
        root = shop.mirror.copy_without_sources(folder)
        for name, content in {**files, **poms_without_git(shop, {})}.items():
            write_file(folder, root / name, content)
        selection = shop.select(formatted_modules)[:1]  # a formatter needs no sibling
        run = shop.maven.run(root, compilation.jdk, [*goals, *selection])
        if not run.succeeded:
            message = f"The project's formatter failed, so the tests are not formatted by it: {first_errors(run.log)}"
            shop.listener(Noted(message, is_warning=True))
            return dict(files)
        return {name: (root / name).read_bytes() for name in files}
