"""Keeps the project's secrets and the user's environment from the JVM in which Surefire runs the generated tests."""

import re
from collections.abc import Iterable

from autotest.build.maven.compiled_modules import CompiledModules
from autotest.build.maven.pom_editor import PomEditor
from autotest.build.maven.pom_model import SUREFIRE, PomModel
from autotest.build.maven.workspace import MavenWorkspace
from autotest.build.scrubbing import without_secrets
from autotest.build.versions import version_key
from autotest.system.environment import private_variable_names, secrets_in_variable

_OUR_WAYS_IN = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS")  # the agents come through these
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w.]*", re.ASCII)  # fits in a list on a command line, and in an XML tag
_FIRST_TO_EXCLUDE_VARIABLES = (3,)
_WITHHELD = "withheld"


def scrubbed_settings(
    workspace: MavenWorkspace, compiled: CompiledModules, modules: Iterable[str]
) -> dict[str, bytes | None]:
    """Returns files that replace the settings beside a pom, and that hide the main ones from the test class folders."""
    copy = workspace.copy
    poms = b"".join(copy.read(pom) or b"" for pom in workspace.poms.values())
    files: dict[str, bytes | None] = {}
    for module in modules:
        tests = compiled.test_class_folder(module)
        siblings = [entry for entry in compiled.class_path(module) if entry.is_dir()]
        folders = [compiled.class_folder(module), *siblings]
        directory = copy.path(workspace.poms[module]).parent
        # Maven copies the tests' own resources anew in each run.
        for path, content in without_secrets(directory, tests, folders, build_files=poms, hiding_folder=tests).items():
            files[copy.name_of(path)] = content
    return files


def excluding_variables() -> str:
    """The option with which Surefire 3 keeps variables from its JVM. Maven itself may need them for a repository."""
    names = [name for name in private_variable_names() if _PLAIN_NAME.fullmatch(name) and name not in _OUR_WAYS_IN]
    return f"-Dsurefire.excludedEnvironmentVariables={','.join(names)}"


def overriding_secret_variables(pom: bytes, model: PomModel) -> bytes:
    """An older Surefire cannot take a variable away, but its configuration can give it another value."""
    plugin = model.plugin(SUREFIRE)
    if version_key(plugin.version) >= _FIRST_TO_EXCLUDE_VARIABLES:
        return pom
    for name in private_variable_names():
        path = f"environmentVariables/{name}"
        is_ours_to_set = _PLAIN_NAME.fullmatch(name) and name not in _OUR_WAYS_IN and path not in plugin.configuration
        if is_ours_to_set and secrets_in_variable(name):
            editor = PomEditor(pom)
            editor.set_surefire(f"configuration/{path}", _WITHHELD)
            pom = editor.content()
    return pom
