"""Tells from a source file's name and text whether it holds tests."""

import re
from collections.abc import Iterable

from autotest.build.private_copy import PrivateCopy
from autotest.model.test_naming import BASE_CLASS, FIXTURES_CLASS, class_name_of, is_in_generated_package

_TEST_NAME = re.compile(r"(Tests?|TestCase)\.java$")
# A test annotation on a line that is not a comment.
_TEST_ANNOTATION = re.compile(
    rb"^(?!\s*(\*|//)).*@(\w+\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory)\b", re.MULTILINE
)
# We do not look into these, so any such file in a test folder counts.
_OTHER_LANGUAGES = (".kt", ".groovy", ".scala")


def has_test_annotation(content: bytes | None) -> bool:
    return _TEST_ANNOTATION.search(content or b"") is not None


def existing_test_files(copy: PrivateCopy, test_folders: Iterable[str]) -> list[str]:
    """Lists the project's source files that may hold a test, in any module."""
    folders = tuple(f"{folder}/" for folder in test_folders)
    in_test_folders = [name for name in copy.digests if name.startswith(folders) or "/src/test/" in f"/{name}"]
    return [name for name in in_test_folders if _may_hold_a_test(copy, name)]


def _may_hold_a_test(copy: PrivateCopy, name: str) -> bool:
    if is_in_generated_package(name) and class_name_of(name) in (FIXTURES_CLASS, BASE_CLASS):
        return has_test_annotation(copy.read(name))
    if name.endswith(_OTHER_LANGUAGES) or _TEST_NAME.search(name):
        return True
    return name.endswith(".java") and has_test_annotation(copy.read(name))
