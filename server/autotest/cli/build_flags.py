"""The flags about the build tool that several commands share."""

from collections.abc import Callable

from autotest.cli.values import positive
from autotest.model.build_file_names import BUILD_TOOLS

PROJECT_HELP = "the folder of the top pom.xml or settings.gradle"


def add_tool_flag(add: Callable[..., object]) -> None:
    add("--build", choices=BUILD_TOOLS, help="where the project has both (default: as in autotest.toml, else maven)")


def add_timeout_flag(add: Callable[..., object]) -> None:
    names = ("--maven-timeout-ms", "--build-timeout-ms")
    add(*names, type=positive, default=600_000, metavar="MS", help="for one run of the build (default: 600000)")
