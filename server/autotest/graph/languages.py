"""The languages whose sources we read, and the one place that says which files are source files.

To add a language, write a package beside `java/` that implements `SourceLanguage`, and list it in `LANGUAGES`.
"""

from pathlib import Path

from autotest.java.language import JavaLanguage
from autotest.kotlin.language import KotlinLanguage
from autotest.model.source_language import SourceLanguage

LANGUAGES: tuple[SourceLanguage, ...] = (JavaLanguage(), KotlinLanguage())
SOURCE_SUFFIXES = tuple(suffix for language in LANGUAGES for suffix in language.suffixes)
SOURCE_PATTERNS = tuple(f"*{suffix}" for suffix in SOURCE_SUFFIXES)  # for globs and git's pathspecs


def is_source_file(file: str) -> bool:
    """Whether the file's name ends like a source file of one of the languages."""
    return file.endswith(SOURCE_SUFFIXES)


def is_kotlin(file: str) -> bool:
    return file.endswith(KotlinLanguage.suffixes)


def language_of(file: str) -> SourceLanguage:
    """The language that owns the file's suffix. Raises `ValueError` unless `is_source_file(file)`."""
    for language in LANGUAGES:
        if file.endswith(language.suffixes):
            return language
    raise ValueError(f"{file} is not a source file")


def source_files_in(folder: Path) -> list[Path]:
    """The source files in a folder and its sub-folders, in the order in which the file system lists them."""
    return [file for pattern in SOURCE_PATTERNS for file in folder.rglob(pattern)]


def without_source_suffix(file: str) -> str:
    """Gives `com/shop/Order` for `com/shop/Order.java`, and any other file's name unchanged."""
    for suffix in SOURCE_SUFFIXES:
        if file.endswith(suffix):
            return file.removesuffix(suffix)
    return file
