"""Cuts code and JSON out of a model's prose."""

import json
import re
from collections.abc import Iterator
from typing import Any

MAX_JSON_STARTS = 200
_FENCE = re.compile(r"^[ \t]*(`{3,})[ \t]*([\w+-]*)[^\n`]*\n(.*?)^[ \t]*\1[ \t]*\r?$", re.MULTILINE | re.DOTALL)
_JAVA_START = re.compile(r"\s*(package [\w.]+;|import [\w. *]+;|(public |final )*(class|record|enum|interface) \w+)")


def without_thinking(text: str) -> str:
    """Thinking comes first, and either of its tags may be missing."""
    _, closing_tag, answer = text.partition("</think>")
    if closing_tag:
        return answer.strip()
    return "" if text.lstrip().startswith("<think>") else text.strip()


def java_blocks(text: str) -> list[str]:
    blocks = [code for _, language, code in _FENCE.findall(text) if language.lower() in ("java", "")]
    if not blocks and _JAVA_START.match(text):  # the model left out the fence
        return [text + "\n"]
    return blocks


def json_values(text: str) -> Iterator[Any]:
    """Every JSON object or list that stands in the text, fenced or not."""
    decoder = json.JSONDecoder(strict=False)
    end = 0
    for number, start in enumerate(re.finditer(r'\{(?=\s*")|\[(?=\s*\{)', text)):
        if start.start() < end:
            continue
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            if number > MAX_JSON_STARTS:
                return
        else:
            yield value
