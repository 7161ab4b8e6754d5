"""Reads a module's source style from a sample of its files, so that generated tests look like the project's code."""

from pathlib import Path

from autotest.graph.languages import source_files_in
from autotest.model.module_build import ModuleBuild
from autotest.render.source_style import SourceStyle, detect_style

# Roughly this many files are read, spread evenly, however large the module is.
_SAMPLE_SIZE = 12


def read_module_style(build: ModuleBuild) -> SourceStyle:
    handwritten = [folder for folder in build.source_folders if not _is_generated(folder, build.root)]
    files = sorted(file for folder in handwritten for file in source_files_in(folder))
    stride = max(1, len(files) // _SAMPLE_SIZE)
    return detect_style(file.read_bytes().decode(build.encoding, "replace") for file in files[::stride])


def _is_generated(folder: Path, root: Path) -> bool:
    return not {"generated-sources", "generated"}.isdisjoint(folder.parts[len(root.parts) :])
