"""What the agents came up with. It reaches the user's tree only through `apply`."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autotest.agents.verdict import RoundVerdict
from autotest.agents.work_folder import differing_files
from autotest.audit.delivery import writing_lock
from autotest.java.text import decode
from autotest.llm.model import Usage
from autotest.model.errors import AutotestError
from autotest.system.safe_files import confined, write_files


@dataclass(frozen=True, slots=True)
class Proposal:
    """The files that the agents changed, with the verdict on them and what the run cost."""

    root: Path
    verdict: RoundVerdict
    rounds: int
    usage: Usage
    files: Mapping[str, bytes]  # as they would be saved
    originals: Mapping[str, bytes]  # the user's version of those files that exist
    trace_file: Path
    encoding: str = "utf-8"  # of the module's sources

    @property
    def passed(self) -> bool:
        return self.verdict.passed

    @property
    def summary(self) -> str:
        return self.verdict.summary

    @property
    def changes(self) -> dict[str, str]:
        """The changed files as texts."""
        return {name: decode(content, self.encoding)[0] for name, content in self.files.items()}

    @property
    def diff(self) -> str:
        return decode(self.patch, self.encoding)[0]

    @property
    def patch(self) -> bytes:
        """A unified diff in the files' own bytes, which `git apply` takes."""
        lines: list[bytes] = []
        for name, content in sorted(self.files.items()):
            old_name = f"a/{name}" if name in self.originals else "/dev/null"
            old = self.originals.get(name, b"").splitlines(keepends=True)
            new = content.splitlines(keepends=True)
            lines += difflib.diff_bytes(difflib.unified_diff, old, new, old_name.encode(), f"b/{name}".encode())
        return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)

    @property
    def patch_file(self) -> Path:
        return self.trace_file.with_suffix(".diff")

    def apply(self) -> None:
        """Writes the files into the project, unless the user has changed one of them meanwhile."""
        with writing_lock(self.root):
            paths = {name: confined(self.root, name) for name in self.files}
            on_disk = {name: path.read_bytes() for name, path in paths.items() if path.exists()}
            if edited := differing_files(on_disk, self.originals):
                cause = f"{', '.join(edited)} changed while the agents worked, so nothing was written."
                raise AutotestError("edited-meanwhile", cause, f"Run again, or merge {self.patch_file} by hand.")
            write_files(self.root, self.files)
