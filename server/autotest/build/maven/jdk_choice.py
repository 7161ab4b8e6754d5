"""Which JDK a project needs, and which of the installed ones to take."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from autotest.build.jdks import EXTRA_JDKS_VARIABLE
from autotest.build.maven.model import COMPILER, Model, java_version, version_key
from autotest.build.maven.reactor import Reactor
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk

_ANY = 999
# The newest JDK that each works on, for versions below the key.
_Ceilings = dict[tuple[int, ...], int]
_LOMBOK: _Ceilings = {(1, 16, 20): 8, (1, 18, 20): 15, (1, 18, 22): 16, (1, 18, 30): 20, (1, 18, 38): 23}
_BOOT: _Ceilings = {(2, 1): 9, (2, 2): 12, (2, 4): 15, (2, 5): 16, (2, 7): 19, (3, 2): 21, (3, 4): 23, (3, 5): 24}


@dataclass(frozen=True, slots=True)
class JdkNeed:
    reason: str  # completes "because ..."
    lowest: int = 8
    highest: int = _ANY
    is_strict: bool = True  # False: other versions compile, but the tests' libraries may not run on them

    def allows(self, jdk: Jdk) -> bool:
        return self.lowest <= jdk.version <= self.highest

    def __str__(self) -> str:
        if self.highest == _ANY:
            return f"JDK {self.lowest} or later, because {self.reason}"
        versions = f"{self.lowest} to {self.highest}" if self.lowest < self.highest else self.highest
        return f"JDK {versions}, because {self.reason}"


def jdk_needs(reactor: Reactor, models: Iterable[Model]) -> list[JdkNeed]:
    return list(dict.fromkeys(need for model in models for need in _needs_of(model, reactor)))


def need_in_log(log: str, jdk: Jdk) -> JdkNeed | None:
    """What a failed build says about the JDK that it ran on."""
    if level := re.search(r"(?:invalid (?:target|source) release:|release version) (\d+)", log):
        wanted = int(level[1])
        if wanted > jdk.version:
            return JdkNeed(f"it compiles for Java {wanted}", lowest=wanted)
    if found := re.search(r"class file (?:has wrong )?version (\d+)\.\d+", log):
        wanted = int(found[1]) - 44
        if wanted > jdk.version:
            return JdkNeed(f"a library or plugin is built for Java {wanted}", lowest=wanted)
    if "invalid flag: --release" in log:
        return JdkNeed("it uses the compiler's --release option", lowest=9)
    too_new = {
        r"(Source|Target) option [\d.]+ is no longer supported": "its language level is too old for later ones",
        r"lombok\.javac|com\.sun\.tools\.javac\.(code\.TypeTag|tree\.JCTree)": "its Lombok fails on later ones",
        r"Unsupported class file major version": "a plugin cannot read the classes of later ones",
    }
    for sign, reason in too_new.items():
        if jdk.version > 8 and re.search(sign, log):
            return JdkNeed(reason, highest=jdk.version - 1)
    if jdk.version > 10 and re.search(r"package javax\.(xml\.(bind|ws)|activation)\S* does not exist", log):
        return JdkNeed("it uses Java EE packages that later ones lack", highest=10)
    return None


def choose_jdk(jdks: Sequence[Jdk], needs: Sequence[JdkNeed]) -> Jdk:
    """The user's own choice if it fits, else the oldest that does: old libraries suffer from new JDKs."""
    if not jdks:
        raise AutotestError(
            "no-jdk",
            "No JDK was found in JAVA_HOME, on PATH or in the usual folders (a JRE is not enough).",
            "Install a JDK and set JAVA_HOME to it.",
        )
    strict = [need for need in needs if need.is_strict]
    usable = [jdk for jdk in jdks if jdk.version >= 8 and all(need.allows(jdk) for need in strict)]
    if not usable:
        unmet = [need for need in strict if not all(map(need.allows, jdks))] or [JdkNeed("Spring Boot 2 does")]
        raise AutotestError(
            "jdk-mismatch",
            f"The project needs {'; and '.join(map(str, unmet))}. "
            f"Installed: {', '.join(f'{jdk.version} ({jdk.home})' for jdk in jdks)}.",
            f"Install such a JDK, and name it in JAVA_HOME or {EXTRA_JDKS_VARIABLE}.",
        )
    return min(usable, key=lambda jdk: (sum(not need.allows(jdk) for need in needs), jdk != jdks[0], jdk.version))


def closest_jdk(jdks: Sequence[Jdk], needs: Sequence[JdkNeed]) -> Jdk:
    """Where none seems to fit, the best is still worth a try: builds have their ways round such limits."""
    try:
        return choose_jdk(jdks, needs)
    except AutotestError:
        return choose_jdk(jdks, [replace(need, is_strict=False) for need in needs])


def language_level(model: Model, reactor: Reactor) -> int | None:
    stated = [model.setting(COMPILER, name, f"maven.compiler.{name}") for name in ("release", "source", "target")]
    if model.parent and model.parent.artifact.startswith("spring-"):  # Boot's and Cloud's parents read this one
        stated.append(model.properties.get("java.version", ""))
    return next(filter(None, (java_version(reactor.expand(text, model)) for text in stated)), None)


def _needs_of(model: Model, reactor: Reactor) -> Iterator[JdkNeed]:
    if level := language_level(model, reactor):
        yield JdkNeed(f"it compiles for Java {level}", lowest=level)
        if level < 8:
            yield JdkNeed(f"later ones cannot compile for Java {level}", highest={7: 19, 6: 11}.get(level, 8))
    for text in model.plugin("maven-enforcer-plugin").values("rules/requireJavaVersion/version"):
        lowest, _, highest = reactor.expand(text, model).strip("[(").partition(",")
        top = java_version(highest) or _ANY
        if top != _ANY and not highest.endswith("]"):  # the range leaves its end out
            top -= 1
        yield JdkNeed("its enforcer rule says so", java_version(lowest) or 8, top, is_strict=False)
    if version := version_key(reactor.expand(model.boot_version, model)):
        name = f"Spring Boot {'.'.join(map(str, version[:2]))}"
        if version >= (3,):
            yield JdkNeed(f"it uses {name}", lowest=17)
        if newest := _newest_jdk(_BOOT, version):
            yield JdkNeed(f"{name} supports no later one", highest=newest, is_strict=False)
    processors = model.plugin(COMPILER).processors
    if lombok := next((d for d in (*processors, *model.dependencies) if d.artifact == "lombok"), None):
        stated = reactor.expand(lombok.version or "${lombok.version}", model)
        if newest := _newest_jdk(_LOMBOK, version_key(stated)):
            yield JdkNeed(f"Lombok {stated} fails on later ones", highest=newest)
        if not processors and not model.setting(COMPILER, "proc", "maven.compiler.proc"):
            yield JdkNeed("later ones do not run Lombok from the class path", highest=22, is_strict=False)


def _newest_jdk(table: _Ceilings, version: tuple[int, ...]) -> int | None:
    return next((newest for below, newest in table.items() if version < below), None) if version else None
