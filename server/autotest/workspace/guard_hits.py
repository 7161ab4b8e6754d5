"""Finds the tests that are to blame for what the guard stopped in the build's test run."""

import re
from collections.abc import Mapping

from autotest.build.verification import GuardHit
from autotest.model.java_types import simple_name
from autotest.model.test_naming import belongs_to_flows, declared_class
from autotest.workspace.drafts import is_test_class


def blamed_files(hit: GuardHit, files: Mapping[str, str]) -> list[str]:
    """Returns the file of the test that was running or, at start-up and shutdown, those whose context has the code."""
    if hit.test_class:
        top_level = hit.test_class.partition("$")[0]
        return [file for file, text in files.items() if declared_class(file, text) == top_level]
    names = {simple_name(name.partition("$")[0]) for name in hit.project_classes}
    if not names:
        return []
    # A context lists its real beans as class literals. A mock is the type of a field, and runs no code.
    listed = re.compile(rf"\b({'|'.join(map(re.escape, sorted(names)))})(\.|::)class\b")
    listing = [file for file, text in files.items() if listed.search(text)]
    if listing and all(map(is_test_class, listing)):
        return listing
    # The context is a shared one, or it finds the bean by scanning, as that of flows does.
    test_classes = [file for file in files if is_test_class(file)]
    return [file for file in test_classes if belongs_to_flows(file, files[file])] or test_classes
