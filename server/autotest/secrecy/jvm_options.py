"""The options of a JVM that runs the project's code, without secrets."""

from autotest.model.module_build import ModuleBuild
from autotest.secrecy.made_up import Purpose
from autotest.secrecy.module_settings import ModuleSettings
from autotest.secrecy.stand_ins import without_secrets


def options_without_secrets(build: ModuleBuild) -> list[str]:
    """The build's own options for its tests, and system properties that override the working folder's secrets."""
    settings = ModuleSettings.of(build)
    decoys = settings.decoys(settings.working_files)
    options = [f"-D{key}={decoy}" for key, decoy in decoys.items() if "[" not in key]  # a list cannot be set in part
    for option in build.test_jvm_arguments:
        name, equals, value = option.partition("=")
        if name.startswith("-D"):
            value = without_secrets(name.removeprefix("-D"), value, Purpose.SEARCH)
        options.append(name + equals + value)
    return options
