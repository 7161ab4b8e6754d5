"""Reads XML as people and tools really save it, flaws included. No entity is ever fetched or expanded."""

import codecs
import re
from collections.abc import Iterator
from html.entities import name2codepoint
from pathlib import Path
from typing import TextIO
from xml.parsers import expat

from lxml import etree

from autotest.java.charsets import codec_named

Element = etree._Element

_CODEC_BY_FIRST_BYTES = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"<\0", "utf-16-le"),
    (b"\0<", "utf-16-be"),
)
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_PROLOGUE = re.compile(r"\A[\ufeff\s]*(<\?xml\s[^>]*>)?")
# Test output ends up raw in test reports, which are then not well-formed.
_FORBIDDEN_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Maven knows HTML's names for characters, and developers' names in poms use them. CDATA is matched to be left alone.
_NAMED_CHARACTER = re.compile(r"<!\[CDATA\[.*?(?:]]>|\Z)|&(\w+);", re.DOTALL)
_CHUNK_LENGTH = 1 << 16
# The middle of a longer CDATA section, which is a test's flood of output, is skipped.
_MAX_CHUNKS_OF_CDATA = 16
HEAD_BYTES = 200  # enough to hold a file's XML declaration


class BadXml(Exception):
    """The file is not XML. The message says where and why."""


def encoding_of(head: bytes) -> str:
    """Returns the codec of an XML file that starts with `head`. It decodes a byte-order mark as a character."""
    for mark, name in _CODEC_BY_FIRST_BYTES:
        if head.startswith(mark):
            return name
    if declared := _DECLARED_ENCODING.match(head):
        name = codec_named(declared[1].decode())
        if not name.startswith(("utf-16", "utf-32")):  # it could not have been read as ASCII otherwise
            return name
    return "utf-8"


def stream(path: Path, *tags: str) -> Iterator[Element]:
    """Yields each element with one of `tags`, and empties it afterwards, so that large files cost little memory."""
    parser = etree.XMLPullParser(
        events=("end",),
        tag=[f"{{*}}{tag}" for tag in tags],
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    _refuse_entities(path)
    try:
        for chunk in _chunks(path):
            parser.feed(chunk)
            for _, element in parser.read_events():
                assert isinstance(element, Element)
                yield element
                element.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        raise BadXml(str(error.msg)) from error


def children(element: Element | None, path: str) -> list[Element]:
    """Returns the elements at a slash-separated path, in any namespace. `*` stands for any name."""
    if element is None:
        return []
    return element.findall("/".join(f"{{*}}{step}" for step in path.split("/")))


def text_at(element: Element | None, path: str) -> str:
    """Returns the stripped text of the first element at `path`, or "" if there is none."""
    found = children(element, path)
    return (found[0].text or "").strip() if found else ""


def name_of(element: Element) -> str:
    """Returns the element's tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def _chunks(path: Path) -> Iterator[str]:
    """Yields the file's text in pieces, without what a parser would refuse."""
    with path.open("rb") as file:
        encoding = encoding_of(file.read(HEAD_BYTES))
    with path.open(encoding=encoding, errors="replace") as text:
        chunk = _PROLOGUE.sub("", _next_chunk(text), count=1)
        if not chunk.strip():
            raise BadXml("the file is empty")
        chunks_in_cdata = 0  # chunks since a section opened that is still open
        while chunk:
            last_start = chunk.rfind("<![CDATA[")
            last_end = chunk.rfind("]]>")
            if last_end >= 0 or chunks_in_cdata < _MAX_CHUNKS_OF_CDATA:
                yield _NAMED_CHARACTER.sub(_as_numeric_reference, _FORBIDDEN_CHARACTER.sub("", chunk))
            if last_end >= 0:
                chunks_in_cdata = 0
            if chunks_in_cdata or last_start > last_end:
                chunks_in_cdata += 1
            chunk = _next_chunk(text)


def _next_chunk(text: TextIO) -> str:
    """Reads on to the end of the line, so that no `&name;` is cut in two, and past a `]`, so that no `]]>` is."""
    chunk = text.read(_CHUNK_LENGTH) + text.readline(_CHUNK_LENGTH)
    while chunk.endswith("]"):
        following = text.read(1)
        if not following:
            break
        chunk += following
    return chunk


class _RootReached(Exception):
    """Stops the parser at the first element."""


def _refuse_entities(path: Path) -> None:
    """Refuses entity declarations, using Expat: lxml expands an entity in an attribute whatever it is told."""

    def refuse_entity(token: str) -> None:
        if token == "<!ENTITY":
            raise BadXml("it declares XML entities, which are never expanded")

    def stop(*_: object) -> None:
        raise _RootReached

    parser = expat.ParserCreate()
    parser.DefaultHandler = refuse_entity
    parser.StartElementHandler = stop
    try:
        for chunk in _chunks(path):
            parser.Parse(chunk)
        parser.Parse("", True)
    except _RootReached:
        pass
    except expat.ExpatError as error:
        raise BadXml(str(error)) from error


def _as_numeric_reference(match: re.Match[str]) -> str:
    return f"&#{name2codepoint[match[1]]};" if match[1] in name2codepoint else match[0]
