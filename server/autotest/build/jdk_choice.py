"""Chooses one of the installed JDKs for a project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from autotest.build.jdks import EXTRA_JDKS_VARIABLE
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk

OLDEST_JDK = 8
NO_UPPER_LIMIT = 999


@dataclass(frozen=True, slots=True)
class JdkRequirement:
    """A range of JDK versions that a project needs."""

    reason: str  # completes "because ..."
    lowest: int = OLDEST_JDK
    highest: int = NO_UPPER_LIMIT
    is_strict: bool = True  # False: other versions compile, but the tests' libraries may not run on them

    def allows(self, jdk: Jdk) -> bool:
        return self.lowest <= jdk.version <= self.highest

    def __str__(self) -> str:
        if self.highest == NO_UPPER_LIMIT:
            return f"JDK {self.lowest} or later, because {self.reason}"
        versions = f"{self.lowest} to {self.highest}" if self.lowest < self.highest else self.highest
        return f"JDK {versions}, because {self.reason}"


def choose_jdk(jdks: Sequence[Jdk], requirements: Sequence[JdkRequirement] = ()) -> Jdk:
    """Returns the user's own JDK (the first) if it fits, else the oldest that does: new JDKs break old libraries.

    Raises `no-jdk`, or `jdk-mismatch` if none meets the strict requirements.
    """
    if not jdks:
        raise AutotestError(
            "no-jdk",
            "No JDK was found in JAVA_HOME, on PATH or in the usual folders (a JRE is not enough).",
            "Install a JDK and set JAVA_HOME to it.",
        )
    strict = [requirement for requirement in requirements if requirement.is_strict]
    usable = [jdk for jdk in jdks if jdk.version >= OLDEST_JDK and _count_unmet(strict, jdk) == 0]
    if not usable:
        raise _mismatch(jdks, strict)
    return min(usable, key=lambda jdk: (_count_unmet(requirements, jdk), jdk != jdks[0], jdk.version))


def closest_jdk(jdks: Sequence[Jdk], requirements: Sequence[JdkRequirement]) -> Jdk:
    """Like `choose_jdk`, but where none fits it returns the closest: some builds work around such limits."""
    try:
        return choose_jdk(jdks, requirements)
    except AutotestError:
        return choose_jdk(jdks, [replace(requirement, is_strict=False) for requirement in requirements])


def describe_jdks(jdks: Sequence[Jdk]) -> str:
    return ", ".join(f"{jdk.version} ({jdk.home})" for jdk in jdks)


def _count_unmet(requirements: Sequence[JdkRequirement], jdk: Jdk) -> int:
    return sum(not requirement.allows(jdk) for requirement in requirements)


def _mismatch(jdks: Sequence[Jdk], strict: Sequence[JdkRequirement]) -> AutotestError:
    unmet = [requirement for requirement in strict if not all(map(requirement.allows, jdks))]
    if not unmet:  # every JDK is older than the oldest that we support
        unmet = [JdkRequirement("Spring Boot 2 does")]
    return AutotestError(
        "jdk-mismatch",
        f"The project needs {'; and '.join(map(str, unmet))}. Installed: {describe_jdks(jdks)}.",
        f"Install such a JDK, and name it in JAVA_HOME or {EXTRA_JDKS_VARIABLE}.",
    )
