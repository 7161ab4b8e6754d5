"""What is known of one module's base. It is kept in the cache folder, so that the next diff need not start the base."""

import contextlib
import hashlib
import os
import pickle
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from autotest.audit.cache.fingerprints import ENVIRONMENT
from autotest.audit.cache.result_cache import digest, program_digest
from autotest.diff.comparison import Schema
from autotest.diff.model import DiffOptions
from autotest.diff.outcomes import Outcome
from autotest.diff.routes import Route
from autotest.diff.scripts import Script
from autotest.model.errors import AutotestError
from autotest.model.results import Reason
from autotest.system.cache_folder import RESULTS, cache_folder
from autotest.system.safe_files import check_disk_space, write_file


@dataclass(slots=True)
class Recording:
    """The base's scripts and outcomes, either in the whole application or with mocks."""

    scripts: dict[Route, list[Script]] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # by script, also for those of earlier working trees
    contexts: dict[Route, str] = field(default_factory=dict)  # how much of the application each endpoint ran in
    schema: Schema = field(default_factory=dict)
    settings: dict[str, str] | None = None  # a digest of each; None until the base has started
    world: bytes = b""  # the set-ups, which a search of the working tree starts from


@dataclass(slots=True)
class Recordings:
    """All that is kept of one module's base."""

    application: Recording = field(default_factory=Recording)
    mocked: Recording = field(default_factory=Recording)
    refusal: Reason | None = None  # why its application does not start
    compiles_alike: bool | None = None  # whether a `QuickBuild` gives its build's classes; None until that is tried

    @property
    def is_empty(self) -> bool:
        return self.application.settings is None and self.mocked.settings is None


class RecordingFile:
    """A project has one for each module and base. It holds for a day, since requests count their dates from today."""

    def __init__(self, root: Path, module: str, base_key: str, options: DiffOptions) -> None:
        self._folder = cache_folder(RESULTS)
        self._name = f"{digest(str(root), 'diff', module, base_key)}.entry"
        self._is_read = options.use_cache
        variables = [os.environ.get(name) for name in (*ENVIRONMENT, "JAVA_HOME")]
        choices = (options.seed, options.maven_arguments, options.build_tool)
        self._key = digest(program_digest(), date.today(), choices, variables).encode()

    def load(self) -> Recordings:
        """A damaged file, or one of another day or program, counts as empty."""
        with contextlib.suppress(OSError, ValueError):
            key, checksum, data = (self._folder / self._name).read_bytes().split(b"\n", 2)
            if self._is_read and key == self._key and checksum == _checksum(data):
                recordings: Recordings = pickle.loads(data)
                return recordings
        return Recordings()

    def store(self, recordings: Recordings) -> None:
        """A failure to store is ignored."""
        data = pickle.dumps(recordings)
        with contextlib.suppress(AutotestError):
            check_disk_space(self._folder)
            write_file(self._folder, self._name, b"\n".join((self._key, _checksum(data), data)))


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
