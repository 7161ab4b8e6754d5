"""Makes a `KotlinBuild` from the Kotlin plugin's part of an effective pom."""

import os
from pathlib import Path

from autotest.build.jar_fetcher import JarFetcher
from autotest.build.kotlin_sources import usual_kotlin_folder
from autotest.build.maven.pom_model import KOTLIN, Configuration, PomModel
from autotest.build.versions import version_key
from autotest.model.module_build import KotlinBuild, KotlinOptions

_FLAGS = {
    "jvmTarget": "-jvm-target",
    "languageVersion": "-language-version",
    "apiVersion": "-api-version",
}
# A pom's names for the compiler's plugins, and the compiler's own.
_PLUGIN_IDS = {
    "all-open": "allopen",
    "no-arg": "noarg",
    "sam-with-receiver": "samWithReceiver",
    "power-assert": "powerassert",
}
_PRESETS = {"spring": "all-open:preset=spring", "jpa": "no-arg:preset=jpa"}
_FIRST_WITH_OPEN_ENTITIES = (2, 3, 20)


def kotlin_test_folder(model: PomModel, directory: Path) -> Path | None:
    """None where the build compiles no Kotlin tests."""
    plugin = model.plugins.get(KOTLIN)
    if plugin is None or not (plugin.has_extensions or "test-compile" in plugin.goals):
        return None
    folders = _listed(_configuration(model, "test-compile"), "sourceDirs")
    main_folders = {directory / each for each in model.kotlin_folders("compile")}
    stated = [Path(os.path.normpath(directory / each)) for each in folders if directory / each not in main_folders]
    return usual_kotlin_folder(stated or [Path(model.folders["testSourceDirectory"])])


def describe_kotlin(model: PomModel, test_folder: str | None, fetcher: JarFetcher) -> KotlinBuild | None:
    """May run Maven once, to list the jars of the compiler that the build has downloaded."""
    if test_folder is None:
        return None
    plugin = model.plugin(KOTLIN)
    extensions = [f"{each.group}:{each.artifact}:{each.version or plugin.version}" for each in plugin.dependencies]
    jars = fetcher.with_dependencies([f"org.jetbrains.kotlin:kotlin-compiler:{plugin.version}", *extensions])
    prefixes = tuple(f"{each.artifact}-" for each in plugin.dependencies)
    plugins = tuple(jar for jar in jars if jar.name.startswith(prefixes) or "-compiler-plugin-" in jar.name)
    return KotlinBuild(
        version=plugin.version,
        test_source_folder=test_folder,
        compiler=tuple(jar for jar in jars if jar not in plugins),
        main=_options(model, "compile", plugins),
        tests=_options(model, "test-compile", plugins),
        generates_code="kapt" in plugin.goals or any("ksp" in name for name in (*prefixes, *model.plugins)),
    )


def _options(model: PomModel, goal: str, plugins: tuple[Path, ...]) -> KotlinOptions:
    configuration = _configuration(model, goal)

    def stated(name: str) -> str:
        return next(iter(configuration.get(name, ())), "") or model.properties.get(f"kotlin.compiler.{name}", "")

    arguments = [part for name, flag in _FLAGS.items() if stated(name) for part in (flag, stated(name))]
    if stated("javaParameters") == "true":
        arguments.append("-java-parameters")
    arguments += _listed(configuration, "args")
    for option in _plugin_options(configuration, model.plugin(KOTLIN).version):
        name, _, setting = option.partition(":")
        arguments += ["-P", f"plugin:org.jetbrains.kotlin.{_PLUGIN_IDS.get(name, name)}:{setting}"]
    if goal == "compile":
        module_name = stated("moduleName") or model.artifact
    else:
        module_name = stated("testModuleName") or f"{model.artifact}-test"
    return KotlinOptions(module_name=module_name, plugins=plugins, arguments=tuple(arguments))


def _plugin_options(configuration: Configuration, version: str) -> list[str]:
    """Each is `plugin:name=value`."""
    enabled = _listed(configuration, "compilerPlugins")
    options = [_PRESETS[name] for name in enabled if name in _PRESETS]
    if "jpa" in enabled and version_key(version) >= _FIRST_WITH_OPEN_ENTITIES:
        options.append("all-open:preset=jpa")
    return options + _listed(configuration, "pluginOptions")


def _configuration(model: PomModel, goal: str) -> Configuration:
    plugin = model.plugin(KOTLIN)
    configuration = dict(plugin.configuration)
    for execution in plugin.executions:
        if goal in execution.goals:
            configuration.update(execution.configuration)
    return configuration


def _listed(configuration: Configuration, name: str) -> list[str]:
    """Maven does not care what the entries of a list are called."""
    return [value for path, values in configuration.items() if path.startswith(f"{name}/") for value in values if value]
