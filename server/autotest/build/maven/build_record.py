"""What the `target` folders of a private copy hold, so that Maven need not start to find out."""

import contextlib
import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath

from autotest.build.maven.pom_changes import PomChange
from autotest.system.safe_files import write_file

_VERSION = 3
_FILE = "compiled.json"


@dataclass(slots=True)
class BuildRecord:
    """It is void once `settings` (the poms, the arguments, the user's JDK) are others."""

    settings: str
    version: int = _VERSION
    running: str = ""  # the kind of Maven run that began and did not end: "compile" or "test"
    jdk_home: str = ""
    changes: list[PomChange] = field(default_factory=list)
    has_optional_changes: bool = False  # ones that only the wish to add test dependencies brought in
    judged: list[str] = field(default_factory=list)  # the modules whose `changes` are complete
    # By module:
    fingerprints: dict[str, str] = field(default_factory=dict)  # of its inputs and those of its siblings
    input_names: dict[str, list[str]] = field(default_factory=dict)
    effective_poms: dict[str, str] = field(default_factory=dict)  # the file that holds its model

    def save(self, slot: Path) -> None:
        write_file(slot, _FILE, json.dumps(asdict(self)))

    def forget(self, module: str) -> None:
        self.fingerprints.pop(module, None)
        self.input_names.pop(module, None)
        self.effective_poms.pop(module, None)


def load_record(slot: Path, settings: str) -> BuildRecord:
    """An empty record in place of one that is void or damaged."""
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        fields = json.loads((slot / _FILE).read_bytes())
        record = BuildRecord(**fields | {"changes": [PomChange(**change) for change in fields["changes"]]})
        if (record.version, record.settings) == (_VERSION, settings):
            return record
    return BuildRecord(settings)


class Inputs:
    """The files that can affect each module's classes. Poms do too, but they are part of the record's settings."""

    def __init__(self, digests: Mapping[str, str], modules: Collection[str]) -> None:
        self._owned: dict[str, dict[str, str]] = {module: {} for module in modules}
        for name, digest in digests.items():
            owner, _, rest = name.rpartition("/")
            while owner and owner not in self._owned:
                owner = owner.rpartition("/")[0]
            if rest != "pom.xml" and _can_affect_classes(name.removeprefix(f"{owner}/")):
                self._owned[owner or "."][name] = digest

    def of(self, module: str, test_source_folder: str | None) -> dict[str, str]:
        """Its own files but for its tests, and those of the modules around it."""
        owners = (module, *map(str, PurePosixPath(module).parents))
        return {
            name: digest
            for owner in owners
            for name, digest in self._owned.get(owner, {}).items()
            if not (test_source_folder and name.startswith(f"{test_source_folder}/"))
        }


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def _can_affect_classes(name_in_module: str) -> bool:
    if name_in_module.startswith("src/"):
        return not name_in_module.startswith("src/test/report/")
    is_ours = name_in_module.startswith("autotest") and "/" not in name_in_module
    return not (is_ours or name_in_module.endswith((".md", ".adoc", ".log", ".iml")))
