"""What a project needs of its JDK, whichever tool builds it."""

import re
from collections.abc import Iterator, Mapping

from autotest.build.jdk_choice import OLDEST_JDK, JdkRequirement
from autotest.build.versions import version_key
from autotest.model.module_build import Jdk

# The newest JDK that a library works on, for its versions below each key.
NewestJdks = Mapping[tuple[int, ...], int]
_NEWEST_JDK_FOR_BOOT: NewestJdks = {
    (2, 1): 9,
    (2, 2): 12,
    (2, 4): 15,
    (2, 5): 16,
    (2, 7): 19,
    (3, 2): 21,
    (3, 4): 23,
    (3, 5): 24,
}
_CLASS_FILE_VERSION_OFFSET = 44  # Java 8 writes class files of version 52
# Patterns in a log that show that the JDK is too new, each with the reason to give the user.
_SIGNS_OF_TOO_NEW_A_JDK = {
    r"(Source|Target) option [\d.]+ is no longer supported": "its language level is too old for later ones",
    r"lombok\.javac|com\.sun\.tools\.javac\.(code\.TypeTag|tree\.JCTree)": "its Lombok fails on later ones",
    r"Unsupported class file major version": "a plugin cannot read the classes of later ones",
}


def requirements_of_boot(boot_version: str) -> Iterator[JdkRequirement]:
    version = version_key(boot_version)
    if not version:
        return
    name = f"Spring Boot {'.'.join(map(str, version[:2]))}"
    if version >= (3,):
        yield JdkRequirement(f"it uses {name}", lowest=17)
    if newest := newest_jdk(_NEWEST_JDK_FOR_BOOT, version):
        yield JdkRequirement(f"{name} supports no later one", highest=newest, is_strict=False)


def requirement_in_compiler_log(log: str, jdk: Jdk) -> JdkRequirement | None:
    """Returns what the messages of the compiler and of plugins show about the JDK, if that made them fail."""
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


def newest_jdk(table: NewestJdks, version: tuple[int, ...]) -> int | None:
    if not version:
        return None
    return next((newest for below, newest in table.items() if version < below), None)
