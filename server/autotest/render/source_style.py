"""The project's indentation, line ending and licence header, and how our text takes them on."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

_OUR_INDENT = "    "
_COMMENT = r"//[^\n]*|/\*.*?\*/"
_TEXT_BLOCK = r'"""(?:\\.|[^\\])*?"""'
COMMENT_OR_LITERAL = re.compile(rf"""{_COMMENT}|{_TEXT_BLOCK}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL)
_HEADER = re.compile(rf"((?:\s*(?>{_COMMENT}))++\s*)package\s", re.DOTALL)
_FIRST_MEMBER = re.compile(r"\b(?:class|interface|enum|record)\s[^{;]*\{[ \t]*\n(?:[ \t]*\n)*([ \t]+)[^\s}]")
_YEARS = re.compile(r"\d{4}(?:\s*[-,]\s*(?:\d{4}|present))*")
_LEGAL_WORDS = re.compile(r"copyright|licen[cs]e|©", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class SourceStyle:
    indent: str = _OUR_INDENT
    newline: str = "\n"
    header: str = ""  # all that precedes `package`, with LF

    def apply(self, text: str) -> str:
        """Restyles a whole file that was written with four spaces and LF."""
        return (self.header + reindent(text, _OUR_INDENT, self.indent)).replace("\n", self.newline)


def detect_style(sample_sources: Iterable[str]) -> SourceStyle:
    """What most of the samples do. They need not parse."""
    indents: Counter[str] = Counter()
    newlines: Counter[str] = Counter()
    headers = []
    for source in sample_sources:
        if "\n" not in source:
            continue
        newlines[newline_of(source)] += 1
        text = source.removeprefix("\ufeff").replace("\r\n", "\n")
        if member := _FIRST_MEMBER.search(COMMENT_OR_LITERAL.sub("", text)):
            indents[member[1]] += 1
        header = _HEADER.match(text)
        headers.append(header[1].lstrip() if header else "")
    return SourceStyle(_commonest(indents, _OUR_INDENT), _commonest(newlines, "\n"), _shared_header(headers))


def newline_of(text: str) -> str:
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def reindent(text: str, old: str, new: str) -> str:
    """Swaps one unit of indentation for another in text with LF. A text block moves as a whole."""
    if old == new:
        return text
    levels = re.compile(f"(?<=\n)(?:{re.escape(old)})+")

    def restyle(code: str) -> str:
        return levels.sub(lambda match: new * (len(match[0]) // len(old)), code)

    pieces, position = [], 0
    for match in COMMENT_OR_LITERAL.finditer(text):
        if match[0].startswith('"""'):
            # Only the margin that all its lines share is layout; any further indentation is content.
            margins = re.findall(r"\n[ \t]*(?=\S)", match[0])
            margin = min(margins, key=len, default="\n")
            is_shared = all(each.startswith(margin) for each in margins)
            block = match[0].replace(margin, restyle(margin)) if is_shared else match[0]
            pieces += [restyle(text[position : match.start()]), block]
            position = match.end()
    return "".join(pieces) + restyle(text[position:])


def _commonest(counts: Counter[str], default: str) -> str:
    return max(counts, key=lambda value: (counts[value], value == default, value), default=default)


def _shared_header(headers: list[str]) -> str:
    """The header of more than half of the files, years aside."""
    shape = _commonest(Counter(_YEARS.sub("", header) for header in headers), "")
    alike = [header for header in headers if _YEARS.sub("", header) == shape]
    if 2 * len(alike) <= len(headers) or (len(alike) == 1 and not _LEGAL_WORDS.search(shape)):
        return ""
    return _commonest(Counter(alike), "")
