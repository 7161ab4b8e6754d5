"""Reads a JSON settings file as people save it."""

import json
import re
from pathlib import Path
from typing import Any

from autotest.model.errors import AutotestError
from autotest.system.saved_text import decode_saved

MAX_BYTES = 1_000_000
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[}}\]])")


def read_json_object(path: Path, error_code: str) -> dict[str, Any]:
    """Takes any Unicode encoding, comments and trailing commas. No message quotes the file: it may hold a key."""

    def refusal(cause: str) -> AutotestError:
        return AutotestError(error_code, f"{path} {cause}.", "Correct the file or remove it, then retry.")

    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise refusal(f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise refusal(f"is larger than {MAX_BYTES:,} bytes")
    text = decode_saved(data)
    if not text.strip():
        raise refusal("is empty")
    for pattern in (_COMMENT, _TRAILING_COMMA):
        text = pattern.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise refusal(f"is not JSON: {error.msg} (line {error.lineno}, column {error.colno})") from None
    except (RecursionError, ValueError):
        raise refusal("is nested too deeply, or holds a number that is too long") from None
    if not isinstance(value, dict):
        raise refusal("must hold one JSON object")
    return value
