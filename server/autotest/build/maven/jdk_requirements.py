"""Works out which JDK versions a project needs, from its poms and from the log of a failed build."""

from collections.abc import Iterable, Iterator

from autotest.build.jdk_choice import NO_UPPER_LIMIT, OLDEST_JDK, JdkRequirement
from autotest.build.jdk_requirements import NewestJdks, newest_jdk, requirement_in_compiler_log, requirements_of_boot
from autotest.build.maven.launcher import java_needed_by_maven
from autotest.build.maven.pom_model import COMPILER, PomModel
from autotest.build.maven.reactor import Reactor
from autotest.build.versions import java_version, version_key
from autotest.model.module_build import Jdk

_NEWEST_JDK_FOR_LOMBOK: NewestJdks = {
    (1, 16, 20): 8,
    (1, 18, 20): 15,
    (1, 18, 22): 16,
    (1, 18, 30): 20,
    (1, 18, 38): 23,
}
_NEWEST_JDK_FOR_LANGUAGE_LEVEL = {7: 19, 6: 11}


def requirements_in_poms(reactor: Reactor, models: Iterable[PomModel]) -> list[JdkRequirement]:
    """Lists what `models`, which are the reactor's poms as written or its effective poms, need of a JDK."""
    requirements: list[JdkRequirement] = []
    for model in models:
        requirements += _for_language_level(model, reactor)
        requirements += _for_enforcer(model, reactor)
        requirements += requirements_of_boot(reactor.expand(model.boot_version, model))
        requirements += _for_lombok(model, reactor)
    return list(dict.fromkeys(requirements))


def requirement_in_log(log: str, jdk: Jdk) -> JdkRequirement | None:
    """Returns what a failed build shows about the JDK that it ran on, if that was the cause."""
    if (wanted := java_needed_by_maven(log)) > jdk.version:
        return JdkRequirement("its Maven runs on no earlier one", lowest=wanted)
    return requirement_in_compiler_log(log, jdk)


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


def _for_lombok(model: PomModel, reactor: Reactor) -> Iterator[JdkRequirement]:
    processors = model.plugin(COMPILER).processors
    lombok = next((each for each in (*processors, *model.dependencies) if each.artifact == "lombok"), None)
    if lombok is None:
        return
    version = reactor.expand(lombok.version or "${lombok.version}", model)
    if newest := newest_jdk(_NEWEST_JDK_FOR_LOMBOK, version_key(version)):
        yield JdkRequirement(f"Lombok {version} fails on later ones", highest=newest)
    if not processors and not model.parameter(COMPILER, "proc", "maven.compiler.proc"):
        yield JdkRequirement("later ones do not run Lombok from the class path", highest=22, is_strict=False)
