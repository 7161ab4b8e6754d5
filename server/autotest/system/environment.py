"""Which of our environment variables the project's code may see, and which of them hold secrets."""

import os
import re

from autotest.system.secret_rules import is_secret, passwords_in_urls

# What a JVM needs to start, and to read file names and the clock as the user's own JVMs do.
_HARMLESS = re.compile(
    r"PATH|JAVA_HOME|HOME|LANG|LANGUAGE|LC_\w+|TZ|TMPDIR|TEMP|TMP|(?:DY)?LD_\w+|FAKETIME\w*|MALLOC_ARENA_MAX"
    r"|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERPROFILE",
    re.IGNORECASE,
)
_WORKING_FOLDERS = ("PWD", "OLDPWD")  # no passwords, whatever their names say


def harmless_variables() -> dict[str, str]:
    """The whole environment of a JVM that runs the project's code."""
    return {name: value for name, value in os.environ.items() if _HARMLESS.fullmatch(name)}


def private_variable_names() -> list[str]:
    """The names of all the other variables."""
    return sorted(name for name in os.environ if not _HARMLESS.fullmatch(name))


def secrets_in_variable(name: str) -> list[str]:
    """The variable's value if that is a secret, or else the passwords of the URLs in it."""
    value = os.environ.get(name, "")
    if name not in _WORKING_FOLDERS and is_secret(name, value) and not os.path.exists(value):  # noqa: PTH110
        return [value]
    return passwords_in_urls(value)
