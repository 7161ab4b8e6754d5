"""Tells whether two versions of a source file hold the same code, and where each line of the first has gone."""

import bisect
import hashlib
import itertools
from dataclasses import dataclass
from pathlib import Path

from autotest.audit.cache.method_digests import MethodDigests, method_digests
from autotest.graph.languages import language_of


@dataclass(frozen=True, slots=True)
class CodeLayout:
    """A file's code as a digest, and how that code is spread over lines. It holds none of the text."""

    digest: str
    lines: tuple[int, ...]  # those on which a token starts
    starts: tuple[int, ...]  # for each of them, how many tokens come before it
    methods: MethodDigests

    def moved_to(self, later: "CodeLayout", line: int) -> int:
        """The line of `later` with this line's first token. A line without one keeps its distance from the last."""
        index = bisect.bisect_right(self.lines, line) - 1
        if index < 0:
            return line
        return later.lines[bisect.bisect_right(later.starts, self.starts[index]) - 1] + line - self.lines[index]


def read_layout(file: Path) -> CodeLayout | None:
    """None where the code cannot be told from the rest with certainty."""
    source = b"\n".join(file.read_bytes().splitlines())
    language = language_of(file.name)
    tokens = None if language.reason_to_refuse(source) else language.read_tokens(source)
    if tokens is None:
        return None
    digest = hashlib.sha256(repr([text for _, text in tokens]).encode()).hexdigest()[:32]
    counts = {line: len(list(on_line)) for line, on_line in itertools.groupby(line for line, _ in tokens)}
    methods = method_digests(source, tokens, language.read_facts(source, file.name))
    return CodeLayout(digest, tuple(counts), (0, *itertools.accumulate(counts.values()))[:-1], methods)
