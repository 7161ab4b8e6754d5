"""Keeps JAVA_TOOL_OPTIONS short enough for JDK 8, which silently ignores all of a longer one."""

import os
import re
from collections.abc import Mapping

from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk

_MAX_BYTES = 1023
_OPTION = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")  # as the JVM splits them


def within_limit(environment: Mapping[str, str], jdk: Jdk) -> dict[str, str]:
    """Moves agents to _JAVA_OPTIONS, which has as much room again. Other options would override the build's there.

    It does so on any JDK, because a toolchain may run the tests on another. Raises `jvm-options-too-long`.
    """
    result = dict(environment)
    if _fits(result.get("JAVA_TOOL_OPTIONS", "")):
        return result
    kept: list[str] = _OPTION.findall(result["JAVA_TOOL_OPTIONS"])
    second = result.get("_JAVA_OPTIONS", os.environ.get("_JAVA_OPTIONS", ""))
    moved: list[str] = []
    for agent in [option for option in reversed(kept) if option.lstrip("\"'").startswith("-javaagent:")]:
        if not _fits(" ".join(kept)) and _fits(" ".join([second, agent, *moved])):
            kept.remove(agent)
            moved.insert(0, agent)
    result["JAVA_TOOL_OPTIONS"] = " ".join(kept)
    if moved:
        result["_JAVA_OPTIONS"] = " ".join([second, *moved]).strip()
    if jdk.version <= 8 and not _fits(result["JAVA_TOOL_OPTIONS"]):
        raise AutotestError(
            "jvm-options-too-long",
            f"The test JVM's options need more than the {_MAX_BYTES} bytes that JDK 8 reads of a variable.",
            "Shorten JAVA_TOOL_OPTIONS and _JAVA_OPTIONS, or set AUTOTEST_CACHE_DIR to a shorter path.",
        )
    return result


def _fits(options: str) -> bool:
    return len(os.fsencode(options)) <= _MAX_BYTES
