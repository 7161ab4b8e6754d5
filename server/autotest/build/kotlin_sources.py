"""Finds the file of a compiled Kotlin class. Neither the file's name nor its folder need follow from the class's."""

import glob
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from autotest.model.java_types import package_of
from autotest.model.test_naming import declared_package

_FILE_NAME = re.compile(rb"\x01\x00(.)([^\x00-\x1f/]+?\.kt)", re.DOTALL)  # a text constant, after its length


def usual_kotlin_folder(folders: Sequence[Path]) -> Path:
    """Picks the one for new files among the folders that the Kotlin compiler reads."""
    return next((folder for folder in folders if folder.name == "kotlin"), folders[0])


def kotlin_source_of(class_name: str, class_folders: Iterable[Path], source_folders: Iterable[Path]) -> Path | None:
    """None for a class that was not compiled from a Kotlin file in these folders."""
    class_files = (folder / f"{class_name.replace('.', '/')}.class" for folder in class_folders)
    compiled = next((file.read_bytes() for file in class_files if file.is_file()), b"")
    names = kotlin_file_names(compiled)
    for file in sorted(file for folder in source_folders for name in names for file in folder.rglob(glob.escape(name))):
        if declared_package(file.read_text("utf-8", "replace")) == package_of(class_name):
            return file
    return None


def kotlin_file_names(compiled: bytes) -> list[str]:
    """What a class file's source may be called. Empty for a class that is not Kotlin's."""
    found = _FILE_NAME.findall(compiled) if b"Lkotlin/Metadata;" in compiled else []
    return [name.decode("utf-8", "replace") for length, name in found if length[0] == len(name)]
