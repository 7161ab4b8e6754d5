"""Which JDK a project needs, and which of the installed ones to take."""

import re
from collections.abc import Iterable, Iterator

from autotest.build.jdk_choice import NO_UPPER_LIMIT, JdkRequirement
from autotest.build.maven.model import COMPILER, Model
from autotest.build.maven.reactor import Reactor
from autotest.build.versions import java_version, version_key
from autotest.model.module_build import Jdk

# The newest JDK that each works on, for versions below the key.
_Ceilings = dict[tuple[int, ...], int]
_LOMBOK: _Ceilings = {(1, 16, 20): 8, (1, 18, 20): 15, (1, 18, 22): 16, (1, 18, 30): 20, (1, 18, 38): 23}
_BOOT: _Ceilings = {(2, 1): 9, (2, 2): 12, (2, 4): 15, (2, 5): 16, (2, 7): 19, (3, 2): 21, (3, 4): 23, (3, 5): 24}


def jdk_needs(reactor: Reactor, models: Iterable[Model]) -> list[JdkRequirement]:
    return list(dict.fromkeys(need for model in models for need in _needs_of(model, reactor)))


def need_in_log(log: str, jdk: Jdk) -> JdkRequirement | None:
    """What a failed build says about the JDK that it ran on."""
    if level := re.search(r"(?:invalid (?:target|source) release:|release version) (\d+)", log):
        wanted = int(level[1])
        if wanted > jdk.version:
            return JdkRequirement(f"it compiles for Java {wanted}", lowest=wanted)
    if found := re.search(r"class file (?:has wrong )?version (\d+)\.\d+", log):
        wanted = int(found[1]) - 44
        if wanted > jdk.version:
            return JdkRequirement(f"a library or plugin is built for Java {wanted}", lowest=wanted)
    if "invalid flag: --release" in log:
        return JdkRequirement("it uses the compiler's --release option", lowest=9)
    too_new = {
        r"(Source|Target) option [\d.]+ is no longer supported": "its language level is too old for later ones",
        r"lombok\.javac|com\.sun\.tools\.javac\.(code\.TypeTag|tree\.JCTree)": "its Lombok fails on later ones",
        r"Unsupported class file major version": "a plugin cannot read the classes of later ones",
    }
    for sign, reason in too_new.items():
        if jdk.version > 8 and re.search(sign, log):
            return JdkRequirement(reason, highest=jdk.version - 1)
    if jdk.version > 10 and re.search(r"package javax\.(xml\.(bind|ws)|activation)\S* does not exist", log):
        return JdkRequirement("it uses Java EE packages that later ones lack", highest=10)
    return None


def language_level(model: Model, reactor: Reactor) -> int | None:
    stated = [model.setting(COMPILER, name, f"maven.compiler.{name}") for name in ("release", "source", "target")]
    if model.parent and model.parent.artifact.startswith("spring-"):  # Boot's and Cloud's parents read this one
        stated.append(model.properties.get("java.version", ""))
    return next(filter(None, (java_version(reactor.expand(text, model)) for text in stated)), None)


def _needs_of(model: Model, reactor: Reactor) -> Iterator[JdkRequirement]:
    if level := language_level(model, reactor):
        yield JdkRequirement(f"it compiles for Java {level}", lowest=level)
        if level < 8:
            yield JdkRequirement(f"later ones cannot compile for Java {level}", highest={7: 19, 6: 11}.get(level, 8))
    for text in model.plugin("maven-enforcer-plugin").values("rules/requireJavaVersion/version"):
        lowest, _, highest = reactor.expand(text, model).strip("[(").partition(",")
        top = java_version(highest) or NO_UPPER_LIMIT
        if top != NO_UPPER_LIMIT and not highest.endswith("]"):  # the range leaves its end out
            top -= 1
        yield JdkRequirement("its enforcer rule says so", java_version(lowest) or 8, top, is_strict=False)
    if version := version_key(reactor.expand(model.boot_version, model)):
        name = f"Spring Boot {'.'.join(map(str, version[:2]))}"
        if version >= (3,):
            yield JdkRequirement(f"it uses {name}", lowest=17)
        if newest := _newest_jdk(_BOOT, version):
            yield JdkRequirement(f"{name} supports no later one", highest=newest, is_strict=False)
    processors = model.plugin(COMPILER).processors
    if lombok := next((d for d in (*processors, *model.dependencies) if d.artifact == "lombok"), None):
        stated = reactor.expand(lombok.version or "${lombok.version}", model)
        if newest := _newest_jdk(_LOMBOK, version_key(stated)):
            yield JdkRequirement(f"Lombok {stated} fails on later ones", highest=newest)
        if not processors and not model.setting(COMPILER, "proc", "maven.compiler.proc"):
            yield JdkRequirement("later ones do not run Lombok from the class path", highest=22, is_strict=False)


def _newest_jdk(table: _Ceilings, version: tuple[int, ...]) -> int | None:
    return next((newest for below, newest in table.items() if version < below), None) if version else None
