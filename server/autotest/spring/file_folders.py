"""Lets a bean that keeps files in a configured folder run for real, by pointing that setting to a temporary folder."""

import re

from autotest.model.expressions import Expression, Helper

# The keys of the settings that may name a folder.
FOLDER_SETTING = re.compile(r"(?i).*(path|dir|directory|folder|location)")

_FOLDER_NAME = "generated-test-files"
TEMPORARY_FOLDER = "${java.io.tmpdir}/" + _FOLDER_NAME

# Runs before and after each test, so that none sees another's files.
EMPTY_TEMPORARY_FOLDER: Expression = Helper("emptyTemporaryFolder", (_FOLDER_NAME,), None)


def is_file_call(call: str) -> bool:
    """Whether an I/O call, given as `class.method`, works on local files."""
    return call.startswith(("java.io.", "java.nio.file.")) or call.endswith(".transferTo")
