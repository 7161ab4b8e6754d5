"""Works out which JDK Gradle should run on. A toolchain may compile and test on another."""

import re
from collections.abc import Iterable

from autotest.build.gradle.build_scripts import BuildScripts
from autotest.build.gradle.description import Project
from autotest.build.gradle.plugins import FORMAT_TASKS
from autotest.build.jdk_choice import JdkRequirement
from autotest.build.jdk_requirements import NewestJdks, newest_jdk, requirement_in_compiler_log, requirements_of_boot
from autotest.build.versions import java_version, version_key
from autotest.model.module_build import Jdk

_NEWEST_JDK_FOR_GRADLE: NewestJdks = {
    (7, 3): 16,
    (7, 5): 17,
    (7, 6): 18,
    (8, 3): 19,
    (8, 5): 20,
    (8, 8): 21,
    (8, 10): 22,
    (8, 14): 23,
    (9, 1): 24,
    (9, 4): 25,
}
_LEVEL = re.compile(r"""\b(?:sourceCompatibility|options\.release)[\s=]+(?:JavaVersion\.VERSION_|["'])?(\d[\d._]*)""")
_TOOLCHAIN = re.compile(r"JavaLanguageVersion|jvmToolchain")
_NEEDS_LATER = re.compile(
    r"(?:requires JVM|requires at least JVM runtime version|only compatible with JVM runtime version"
    r"|a component[^\n]{0,80}? compatible with Java(?= \d+ and the consumer)) (\d+)"
)


def requirements_in_scripts(scripts: BuildScripts, gradle_version: str) -> list[JdkRequirement]:
    requirements = []
    version = version_key(gradle_version)
    if version >= (9,):
        requirements.append(JdkRequirement(f"Gradle {gradle_version} runs on no earlier one", lowest=17))
    if newest := newest_jdk(_NEWEST_JDK_FOR_GRADLE, version):
        requirements.append(JdkRequirement(f"Gradle {gradle_version} runs on no later one", highest=newest))
    text = "\n".join(map(scripts.text_of, scripts.settings.folders.values()))
    of_boot = requirements_of_boot(scripts.boot_version(text))
    if _TOOLCHAIN.search(text):  # Boot's plugin still runs in Gradle's JVM
        return [*requirements, *(each for each in of_boot if each.is_strict)]
    for written in dict.fromkeys(_LEVEL.findall(text)):
        if level := java_version(written.replace("_", ".")):
            requirements.append(JdkRequirement(f"it compiles for Java {level}", lowest=level))
    return [*requirements, *of_boot]


def requirements_of_formatters(projects: Iterable[Project]) -> list[JdkRequirement]:
    """A formatter parses with the JDK that Gradle runs on, not with the toolchain."""
    levels = {java_version(each.language_level) for each in projects if not set(each.tasks).isdisjoint(FORMAT_TASKS)}
    return [JdkRequirement(f"its formatter reads Java {each}", each, is_strict=False) for each in filter(None, levels)]


def requirement_in_log(log: str, jdk: Jdk) -> JdkRequirement | None:
    """Returns what a failed build shows about the JDK that it ran on, if that was the cause."""
    if (found := _NEEDS_LATER.search(log)) and int(found[1]) > jdk.version:
        return JdkRequirement("Gradle, a plugin or a library runs on no earlier one", lowest=int(found[1]))
    return requirement_in_compiler_log(log, jdk)
