"""The saved files that a module's test results depend on, beyond the sources that the graph knows."""

import functools
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autotest.build.opener import build_settings_files
from autotest.graph.languages import source_files_in
from autotest.graph.project import ProjectGraph
from autotest.model.layout import Layout
from autotest.workspace.editor.generated_tests import is_generated_file
from autotest.workspace.editor.line_map import Fingerprint, checksum

# The resources in which a failure can be shown at its line.
_TEXT_ENDINGS = (".properties", ".yml", ".yaml", ".xml", ".sql", ".html", ".ftl", ".ftlh", ".mustache", ".gradle")
_LARGEST_TEXT_BYTES = 100_000


@dataclass(frozen=True, slots=True)
class ModuleOnDisk:
    """One module, as a scan found it."""

    resource_stamps: str = ""  # changes with any resource or build file
    newest_resource_ns: int = 0
    generated_files: tuple[str, ...] = ()
    resource_fingerprints: Mapping[str, Fingerprint] = field(default_factory=dict)  # if there are generated files


def read_disk_state(graph: ProjectGraph) -> dict[str, ModuleOnDisk]:
    """Covers the modules that have endpoints."""
    layout = graph.layout
    stamps_below = functools.cache(_stamps_below)  # modules share those that they depend on
    state = {}
    for name in {endpoint.module for endpoint in graph.endpoints}:
        stamps = resource_stamps(layout, name, stamps_below)
        sources = [
            path for folder in layout.module(name).test_folders for path in source_files_in(layout.root / folder)
        ]
        generated = sorted(filter(is_generated_file, (path.relative_to(layout.root).as_posix() for path in sources)))
        state[name] = ModuleOnDisk(
            resource_stamps=repr(sorted(stamps.items())),
            newest_resource_ns=max((int(stamp.split()[1]) for stamp in stamps.values() if stamp), default=0),
            generated_files=tuple(generated),
            resource_fingerprints=_fingerprints(layout.root, stamps) if generated else {},
        )
    return state


def _fingerprints(root: Path, stamps: Mapping[Path, str]) -> dict[str, Fingerprint]:
    return {
        path.relative_to(root).as_posix(): _fingerprint(path, stamp)
        for path, stamp in stamps.items()
        if stamp and int(stamp.split()[0]) <= _LARGEST_TEXT_BYTES
        if path.name.endswith(_TEXT_ENDINGS)
        and path.is_relative_to(root)
        and "static" not in path.parts[len(root.parts) :]
    }


@functools.lru_cache(maxsize=4096)
def _fingerprint(path: Path, stamp: str) -> Fingerprint:
    """Java's comments are none here: `//` is part of a URL."""
    try:
        return tuple(checksum(line.decode("latin-1")) for line in path.read_bytes().splitlines())
    except OSError:
        return ()


def with_dependencies(layout: Layout, module: str) -> Iterable[str]:
    return (module, *layout.module(module).dependencies)


def stamp_of(path: Path) -> str:
    """Gives a text that changes whenever the file does, and is empty if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def _stamps_below(folder: Path) -> dict[Path, str]:
    files = [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
    # Vim and Emacs keep their own files beside the one that is being edited.
    return {path: stamp_of(path) for path in files if not path.name.endswith((".swp", "~", "#"))}


def resource_stamps(
    layout: Layout, module: str, stamps_below: Callable[[Path], dict[Path, str]] = _stamps_below
) -> dict[Path, str]:
    """Of the module's resources, those of the modules that it uses, and the build's settings."""
    folders = [folder for name in with_dependencies(layout, module) for folder in layout.module(name).resource_folders]
    stamps = {path: stamp_of(path) for path in (layout.root / "autotest.toml", *build_settings_files(layout))}
    for folder in (*folders, f"{module}/src/test/resources"):
        stamps |= stamps_below(layout.root / folder)
    return stamps
