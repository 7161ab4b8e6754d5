"""Records what the `target` folders of a private copy hold, so that Maven need not start to find out."""

import contextlib
import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Literal

from autotest.build.inputs import can_affect_classes
from autotest.build.maven.pom_changes import PomChange
from autotest.model.build_file_names import POM_FILE
from autotest.system.safe_files import write_file

_VERSION = 5
_RECORD_FILE = "compiled.json"

RunKind = Literal["compile", "test"]


@dataclass(slots=True)
class BuildRecord:
    """What has been compiled in one private copy. It holds only while `settings_digest` stays the same."""

    settings_digest: str  # of the poms, the arguments and the user's JDK
    version: int = _VERSION
    unfinished_run: RunKind | None = None  # a Maven run that began and did not end
    jdk_home: str = ""  # of the JDK that the project compiled on
    pom_changes: list[PomChange] = field(default_factory=list)
    has_optional_changes: bool = False  # some are there only because the caller meant to add test dependencies
    has_server_changes: bool = False  # some are there only because the caller meant to start a database
    checked_modules: list[str] = field(default_factory=list)  # those that need no further `pom_changes`
    # By module:
    fingerprints: dict[str, str] = field(default_factory=dict)  # of its inputs and those of its siblings
    input_names: dict[str, list[str]] = field(default_factory=dict)
    effective_poms: dict[str, str] = field(default_factory=dict)  # the file in the slot that holds its model

    def save(self, slot: Path) -> None:
        write_file(slot, _RECORD_FILE, json.dumps(asdict(self)))

    def forget(self, module: str) -> None:
        self.fingerprints.pop(module, None)
        self.input_names.pop(module, None)
        self.effective_poms.pop(module, None)


def load_record(slot: Path, settings_digest: str) -> BuildRecord:
    """Returns the slot's record, or an empty one if that is damaged or was made under other settings."""
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        fields = json.loads((slot / _RECORD_FILE).read_bytes())
        fields["pom_changes"] = [PomChange(**change) for change in fields["pom_changes"]]
        record = BuildRecord(**fields)
        if record.version == _VERSION and record.settings_digest == settings_digest:
            return record
    return BuildRecord(settings_digest)


class ModuleInputs:
    """The files that can affect each module's classes. Poms do too, but they count among the record's settings."""

    def __init__(self, digests: Mapping[str, str], modules: Collection[str]) -> None:
        self._digests_by_module: dict[str, dict[str, str]] = {module: {} for module in modules}
        for name, digest in digests.items():
            folder, _, file_name = name.rpartition("/")
            while folder and folder not in self._digests_by_module:
                folder = folder.rpartition("/")[0]
            if file_name != POM_FILE and can_affect_classes(name.removeprefix(f"{folder}/")):
                self._digests_by_module[folder or "."][name] = digest

    def of(self, module: str, without_folders: Collection[str]) -> dict[str, str]:
        """Returns the digests of the module's own files and of those of the modules that enclose it."""
        inputs = {}
        for owner in (module, *map(str, PurePosixPath(module).parents)):
            for name, digest in self._digests_by_module.get(owner, {}).items():
                if not any(name.startswith(f"{folder}/") for folder in without_folders):
                    inputs[name] = digest
        return inputs
