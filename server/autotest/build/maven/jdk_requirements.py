"""Works out which JDK versions a project needs, from its poms and from the log of a failed build."""

import re
from collections.abc import Iterable, Iterator, Mapping

from autotest.build.jdk_choice import NO_UPPER_LIMIT, OLDEST_JDK, JdkRequirement
from autotest.build.maven.launcher import java_needed_by_maven
from autotest.build.maven.pom_model import COMPILER, PomModel
from autotest.build.maven.reactor import Reactor
from autotest.build.versions import java_version, version_key
from autotest.model.module_build import Jdk

# The newest JDK that a library works on, for its versions below each key.
_NewestJdks = Mapping[tuple[int, ...], int]
_NEWEST_JDK_FOR_LOMBOK: _NewestJdks = {
    (1, 16, 20): 8,
    (1, 18, 20): 15,
    (1, 18, 22): 16,
    (1, 18, 30): 20,
    (1, 18, 38): 23,
}
_NEWEST_JDK_FOR_BOOT: _NewestJdks = {
    (2, 1): 9,
    (2, 2): 12,
    (2, 4): 15,
    (2, 5): 16,
    (2, 7): 19,
    (3, 2): 21,
    (3, 4): 23,
    (3, 5): 24,
}
_NEWEST_JDK_FOR_LANGUAGE_LEVEL = {7: 19, 6: 11}
_CLASS_FILE_VERSION_OFFSET = 44  # Java 8 writes class files of version 52
# Patterns in a log that show that the JDK is too new, each with the reason to give the user.
_SIGNS_OF_TOO_NEW_A_JDK = {
    r"(Source|Target) option [\d.]+ is no longer supported": "its language level is too old for later ones",
    r"lombok\.javac|com\.sun\.tools\.javac\.(code\.TypeTag|tree\.JCTree)": "its Lombok fails on later ones",
    r"Unsupported class file major version": "a plugin cannot read the classes of later ones",
}


def requirements_in_poms(reactor: Reactor, models: Iterable[PomModel]) -> list[JdkRequirement]:
    """Lists what `models`, which are the reactor's poms as written or its effective poms, need of a JDK."""
    requirements: list[JdkRequirement] = []
    for model in models:
        requirements += _for_language_level(model, reactor)
        requirements += _for_enforcer(model, reactor)
        requirements += _for_boot(model, reactor)
        requirements += _for_lombok(model, reactor)
    return list(dict.fromkeys(requirements))


def requirement_in_log(log: str, jdk: Jdk) -> JdkRequirement | None:
    """Returns what a failed build shows about the JDK that it ran on, if that was the cause."""
    if (wanted := java_needed_by_maven(log)) > jdk.version:
        return JdkRequirement("its Maven runs on no earlier one", lowest=wanted)
    if found := re.search(r"(?:invalid (?:target|source) release:|release version) (\d+)", log):
        wanted = int(found[1])
        if wanted > jdk.version:
            return JdkRequirement(f"it compiles for Java {wanted}", lowest=wanted)
    if found := re.search(r"class file (?:has wrong )?version (\d+)\.\d+", log):
        wanted = int(found[1]) - _CLASS_FILE_VERSION_OFFSET
        if wanted > jdk.version:
            return JdkRequirement(f"a library or plugin is built for Java {wanted}", lowest=wanted)
    if "invalid flag: --release" in log:
        return JdkRequirement("it uses the compiler's --release option", lowest=9)
    for pattern, reason in _SIGNS_OF_TOO_NEW_A_JDK.items():
        if jdk.version > OLDEST_JDK and re.search(pattern, log):
            return JdkRequirement(reason, highest=jdk.version - 1)
    if jdk.version > 10 and re.search(r"package javax\.(xml\.(bind|ws)|activation)\S* does not exist", log):
        return JdkRequirement("it uses Java EE packages that later ones lack", highest=10)
    return None


def language_level(model: PomModel, reactor: Reactor) -> int | None:
    """Returns the version of Java that the pom compiles for, if it says."""
    stated = [model.parameter(COMPILER, name, f"maven.compiler.{name}") for name in ("release", "source", "target")]
    if model.parent and model.parent.artifact.startswith("spring-"):  # Boot's and Cloud's parents read this property
        stated.append(model.properties.get("java.version", ""))
    for text in stated:
        if level := java_version(reactor.expand(text, model)):
            return level
    return None


def _for_language_level(model: PomModel, reactor: Reactor) -> Iterator[JdkRequirement]:
    level = language_level(model, reactor)
    if not level:
        return
    yield JdkRequirement(f"it compiles for Java {level}", lowest=level)
    if level < OLDEST_JDK:
        newest = _NEWEST_JDK_FOR_LANGUAGE_LEVEL.get(level, OLDEST_JDK)
        yield JdkRequirement(f"later ones cannot compile for Java {level}", highest=newest)


def _for_enforcer(model: PomModel, reactor: Reactor) -> Iterator[JdkRequirement]:
    for version_range in model.plugin("maven-enforcer-plugin").values("rules/requireJavaVersion/version"):
        start, _, end = reactor.expand(version_range, model).strip("[(").partition(",")
        lowest = java_version(start) or OLDEST_JDK
        highest = java_version(end) or NO_UPPER_LIMIT
        if highest != NO_UPPER_LIMIT and not end.endswith("]"):  # the range leaves its end out
            highest -= 1
        yield JdkRequirement("its enforcer rule says so", lowest, highest, is_strict=False)


def _for_boot(model: PomModel, reactor: Reactor) -> Iterator[JdkRequirement]:
    version = version_key(reactor.expand(model.boot_version, model))
    if not version:
        return
    name = f"Spring Boot {'.'.join(map(str, version[:2]))}"
    if version >= (3,):
        yield JdkRequirement(f"it uses {name}", lowest=17)
    if newest := _newest_jdk(_NEWEST_JDK_FOR_BOOT, version):
        yield JdkRequirement(f"{name} supports no later one", highest=newest, is_strict=False)


def _for_lombok(model: PomModel, reactor: Reactor) -> Iterator[JdkRequirement]:
    processors = model.plugin(COMPILER).processors
    lombok = next((each for each in (*processors, *model.dependencies) if each.artifact == "lombok"), None)
    if lombok is None:
        return
    version = reactor.expand(lombok.version or "${lombok.version}", model)
    if newest := _newest_jdk(_NEWEST_JDK_FOR_LOMBOK, version_key(version)):
        yield JdkRequirement(f"Lombok {version} fails on later ones", highest=newest)
    if not processors and not model.parameter(COMPILER, "proc", "maven.compiler.proc"):
        yield JdkRequirement("later ones do not run Lombok from the class path", highest=22, is_strict=False)


def _newest_jdk(table: _NewestJdks, version: tuple[int, ...]) -> int | None:
    if not version:
        return None
    return next((newest for below, newest in table.items() if version < below), None)
