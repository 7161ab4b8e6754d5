"""The steps of starting a build tool that are the same for each."""

import os
import re
import shutil
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from autotest.build.errors import BuildTimeout

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def installed_program(name: str, home_variables: Iterable[str]) -> str | None:
    """Looks on PATH, then in the homes that the variables name."""
    if on_path := shutil.which(name):
        return on_path
    for variable in home_variables:
        home = os.environ.get(variable)
        in_home = shutil.which(name, path=Path(home, "bin")) if home else None
        if in_home:
            return in_home
    return None


def absolute_paths_in(arguments: Sequence[str], options_with_a_path: Collection[str], root: Path) -> list[str]:
    """Makes the paths in the user's arguments absolute, since the build tool runs in the copy.

    A relative path counts from the current folder if it exists there, and otherwise from the project's root.
    """

    def absolute(text: str) -> str:
        path = Path(text).expanduser()
        return str(path.resolve() if path.exists() else root / path)

    result = []
    previous = ""
    for argument in arguments:
        option, equals, value = argument.partition("=")
        if previous in options_with_a_path:
            result.append(absolute(argument))
        elif equals and option in options_with_a_path:
            result.append(f"{option}={absolute(value)}")
        else:
            result.append(argument)
        previous = argument
    return result


def plain_log(output: str) -> str:
    return _COLOUR_CODE.sub("", output).replace("\r\n", "\n")


def timeout_error(code: str, tool: str, seconds: float, log: str) -> BuildTimeout:
    last_line = next((line.strip() for line in reversed(log.splitlines()) if line.strip()), "none")
    return BuildTimeout(
        code,
        f"{tool} did not finish within {seconds:g} s and was stopped. Its last line: {last_line[:300]}",
        "Raise --maven-timeout-ms if the build is just slow; a first run downloads its dependencies.",
        log,
    )
