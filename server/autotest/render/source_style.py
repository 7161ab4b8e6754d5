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
    """How a project lays out its Java files."""

    indent: str = _OUR_INDENT
    newline: str = "\n"
    header: str = ""  # all that precedes `package`, with LF

    def apply(self, text: str) -> str:
        """Restyles a whole file that was written with four spaces and LF."""
        return (self.header + reindent(text, _OUR_INDENT, self.indent)).replace("\n", self.newline)


def detect_style(sample_sources: Iterable[str]) -> SourceStyle:
    """The style that most of the sample files have. They need not parse."""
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
    return SourceStyle(
        indent=_commonest(indents, _OUR_INDENT), newline=_commonest(newlines, "\n"), header=_shared_header(headers)
    )


def newline_of(text: str) -> str:
    """The line ending that most of the text's lines have."""
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def reindent(text: str, old: str, new: str) -> str:
    """Swaps one unit of indentation for another in text with LF. A text block moves as a whole."""
    if old == new:
        return text
    pieces = []
    position = 0
    for match in COMMENT_OR_LITERAL.finditer(text):
        if match[0].startswith('"""'):
            pieces.append(_reindent_code(text[position : match.start()], old, new))
            pieces.append(_reindent_text_block(match[0], old, new))
            position = match.end()
    pieces.append(_reindent_code(text[position:], old, new))
    return "".join(pieces)


def _reindent_code(code: str, old: str, new: str) -> str:
    return re.sub(f"(?<=\n)(?:{re.escape(old)})+", lambda levels: new * (len(levels[0]) // len(old)), code)


def _reindent_text_block(block: str, old: str, new: str) -> str:
    """Only the margin that all its lines share is layout; any further indentation is content."""
    margins = re.findall(r"\n[ \t]*(?=\S)", block)
    shortest = min(margins, key=len, default="\n")
    if not all(margin.startswith(shortest) for margin in margins):
        return block
    return block.replace(shortest, _reindent_code(shortest, old, new))


def _commonest(counts: Counter[str], default: str) -> str:
    """A tie goes to the default, and else to the greatest value, so that the order of the samples does not matter."""
    return max(counts, key=lambda value: (counts[value], value == default, value), default=default)


def _shared_header(headers: list[str]) -> str:
    """The header of more than half of the files, years aside. One file's comment counts only if it is a licence."""
    without_years = _commonest(Counter(_YEARS.sub("", header) for header in headers), "")
    alike = [header for header in headers if _YEARS.sub("", header) == without_years]
    if 2 * len(alike) <= len(headers):
        return ""
    if len(alike) == 1 and not _LEGAL_WORDS.search(without_years):
        return ""
    return _commonest(Counter(alike), "")
