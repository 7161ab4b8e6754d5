"""A bean that keeps files in a configured folder can run for real, once the setting names a temporary one."""

import re

from autotest.model.expressions import Expression, Helper

FOLDER_SETTING = re.compile(r"(?i).*(path|dir|directory|folder|location)")
_NAME = "generated-test-files"
TEMPORARY_FOLDER = "${java.io.tmpdir}/" + _NAME

# Before and after each test, so that none sees another's files.
EMPTYING: tuple[Expression, ...] = (Helper("emptyTemporaryFolder", (_NAME,), None),)


def is_file_call(call: str) -> bool:
    return call.startswith(("java.io.", "java.nio.file.")) or call.endswith(".transferTo")
