"""The failures of a build that callers tell apart. Every other failure is a plain `AutotestError`."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from autotest.model.errors import AutotestError

_MAX_ERRORS_SHOWN = 5


def compiled_file(printed: str, root: Path) -> str:
    """Makes a compiler's name for a file, which may be a URL, relative to `root`."""
    if printed.startswith("file://"):
        printed = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(printed.removeprefix("file://")))
    return Path(os.path.relpath(root / printed, root)).as_posix()


@dataclass(frozen=True, slots=True)
class CompileError:
    """One error that the compiler reported."""

    file: str  # relative to the project's root
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class CompileFailed(AutotestError):
    """The project's sources do not compile."""

    def __init__(self, errors: Sequence[CompileError], remedy: str) -> None:
        lines = ["The project does not compile:"]
        lines += [str(error) for error in errors[:_MAX_ERRORS_SHOWN]]
        if len(errors) > _MAX_ERRORS_SHOWN:
            lines.append(f"and {len(errors) - _MAX_ERRORS_SHOWN} more")
        super().__init__("compile-failed", "\n  ".join(lines), remedy)
        self.errors = tuple(errors)


class BuildTimeout(AutotestError):
    """The build tool was stopped at the time limit. `log` holds its output until then, not redacted."""

    def __init__(self, code: str, message: str, remedy: str, log: str) -> None:
        super().__init__(code, message, remedy)
        self.log = log
