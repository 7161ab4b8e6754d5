"""The checked-in list of findings that a team has chosen to live with."""

import json
import re
import tomllib
from pathlib import Path

from autotest.model.errors import AutotestError
from autotest.system.saved_text import decode_saved

ACCEPTED_FILE = "autotest-accepted.toml"
VERSION = 1
MAX_BYTES = 1 << 20
_REMEDY = "Write 'version = 1', then '[findings]', then one line for each finding: \"KEY\" = \"why it is accepted\"."


def read_accepted(root: Path) -> dict[str, str]:
    """Each accepted key, with the reason given."""
    path = root / ACCEPTED_FILE
    if not path.is_file():
        return {}
    if path.stat().st_size > MAX_BYTES:
        raise _invalid("is larger than 1 MB")
    return _parsed(decode_saved(path.read_bytes()))


def accepting_line(key: str) -> str:
    """Gives the line that accepts a finding. A JSON string is a TOML string too."""
    return f'{json.dumps(key, ensure_ascii=False)} = "why this is accepted"'


def with_accepted(text: str, key: str) -> str:
    """Gives the file's text with a last line that accepts the finding. The reason is the user's to fill in."""
    if key in _parsed(text):
        return text
    lines = [text.rstrip() or f"version = {VERSION}"]
    if not re.search(r"^\s*\[", text, re.MULTILINE):  # the file can have no other table
        lines += ["", "[findings]"]
    extended = "\n".join([*lines, accepting_line(key), ""])
    _parsed(extended)  # an inline table cannot be added to
    return extended


def _parsed(text: str) -> dict[str, str]:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _invalid(f"is not valid TOML: {error}") from None
    version = document.pop("version", VERSION)
    if isinstance(version, int) and version > VERSION:
        raise AutotestError("accepted-findings-invalid", f"{ACCEPTED_FILE} is of a later version.", "Upgrade autotest.")
    findings = document.pop("findings", {})
    if document:
        raise _invalid(f"has the unknown entry '{next(iter(document))}'")
    if not isinstance(findings, dict):
        raise _invalid("has no [findings] table")
    for key, reason in findings.items():
        if not isinstance(reason, str):
            raise _invalid(f"gives no reason as text for '{key}'; a key with dots needs quotes")
    return {key.strip(): reason for key, reason in findings.items()}


def _invalid(problem: str) -> AutotestError:
    return AutotestError("accepted-findings-invalid", f"{ACCEPTED_FILE} {problem}.", _REMEDY)
