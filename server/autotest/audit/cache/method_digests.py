"""Parts a file's code into the bodies of its methods and the rest, so that an edit can be traced to its methods."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from autotest.model.source_facts import FileFacts, Method

_NOT_RUN_BY_NAME = {b"inline", b"JvmName"}  # the compiler copies or renames such a function


@dataclass(frozen=True, slots=True)
class MethodDigests:
    """Each digest also covers the imports that its code uses."""

    outline: str  # all but the bodies, the imports and the private helpers
    bodies: dict[str, str]  # by name, which overloads share

    def changed_in(self, later: "MethodDigests") -> set[str] | None:
        """The names of the methods that differ. None if something else does."""
        if self.outline != later.outline:
            return None
        return {name for name, _ in self.bodies.items() ^ later.bodies.items()}


def method_digests(source: bytes, tokens: Sequence[tuple[int, bytes]], facts: FileFacts) -> MethodDigests:
    text = source.split(b"\n")
    lines = {line: [token for _, token in group] for line, group in itertools.groupby(tokens, lambda each: each[0])}
    bodies: dict[str, list[bytes]] = defaultdict(list)
    methods = (method for declaration in facts.declarations for method in declaration.methods)
    for method in sorted(methods, key=lambda each: each.span):
        span = method.span
        numbers = [number for number in range(span.line, span.end_line + 1) if number in lines]
        code = [token for number in numbers for token in lines[number]]
        signature = _signature(code)
        ends_its_line = not text[span.end_line - 1][span.end_column :].partition(b"//")[0].strip()
        if ends_its_line and _runs_by_its_name(method, signature):
            bodies[method.name] += code
            lines |= {number: [] for number in numbers}
            is_helper = "private" in method.modifiers and not method.annotations
            lines[span.line] = [] if is_helper else signature
    rest = [token for line in lines.values() if not _is_single_import(line) for token in line]
    return MethodDigests(_digest(rest, facts), {name: _digest(code, facts) for name, code in bodies.items()})


def _signature(code: Sequence[bytes]) -> list[bytes]:
    depth = 0
    for index, token in enumerate(map(bytes.strip, code)):
        depth += (token == b"(") - (token == b")")
        if depth == 0 and token in (b"{", b"="):
            return list(code[:index])
    return []


def _runs_by_its_name(method: Method, signature: Sequence[bytes]) -> bool:
    """Constructors and the accessors of Kotlin's properties do not."""
    words = set(map(bytes.strip, signature))
    return method.has_body and method.name.encode() in words and words.isdisjoint(_NOT_RUN_BY_NAME)


def _is_single_import(line: Sequence[bytes]) -> bool:
    """Whether the line imports one class, which code must name to use. Kotlin calls some imported functions unnamed."""
    words = [word for word in map(bytes.strip, line) if word != b";"]
    is_plain = words[:1] == [b"import"] and all(word == b"." for word in words[2::2])
    return is_plain and words[-1][:1].isupper()


def _digest(code: Sequence[bytes], facts: FileFacts) -> str:
    imported = [facts.imports.get(token.strip().decode(errors="replace")) for token in code]
    return sha256(repr([code, imported]).encode()).hexdigest()[:16]
