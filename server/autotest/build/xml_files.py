"""XML as people and tools really save it. No entity is ever fetched or expanded."""

import codecs
import re
from collections.abc import Iterator
from html.entities import name2codepoint
from pathlib import Path
from typing import TextIO
from xml.parsers import expat

from lxml import etree

from autotest.java.text import codec_named

Element = etree._Element

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"<\0", "utf-16-le"),
    (b"\0<", "utf-16-be"),
)
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_PROLOGUE = re.compile(r"\A[\ufeff\s]*(<\?xml\s[^>]*>)?")
# Test output ends up raw in Surefire's reports, which are then not well-formed.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Maven knows HTML's names for characters, and developers' names in poms use them. CDATA is matched to be left alone.
_NAMED_CHARACTER = re.compile(r"<!\[CDATA\[.*?(?:]]>|\Z)|&(\w+);", re.DOTALL)
_CHUNK = 1 << 16
_CHUNKS_OF_CDATA = 16  # the middle of a longer section, which is a test's flood of output, is passed over


class BadXml(Exception):
    """The file is not XML. The message says where and why."""


def encoding_of(head: bytes) -> str:
    """The codec of an XML file that starts with `head`. Decoding with it keeps a byte-order mark as a character."""
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    if declared := _DECLARED.match(head):
        name = codec_named(declared[1].decode())
        if not name.startswith(("utf-16", "utf-32")):  # it could not have been read as ASCII otherwise
            return name
    return "utf-8"


def stream(path: Path, *tags: str) -> Iterator[Element]:
    """Each element with one of `tags`, emptied once the caller has seen it, so that large files cost little."""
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
    _check_prologue(path)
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
    """The elements at a slash-separated path, in any namespace. `*` stands for any name."""
    if element is None:
        return []
    return element.findall("/".join(f"{{*}}{step}" for step in path.split("/")))


def text_at(element: Element | None, path: str) -> str:
    found = children(element, path)
    return (found[0].text or "").strip() if found else ""


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _chunks(path: Path) -> Iterator[str]:
    """The text, rid of what people and tools leave in it and a parser would refuse."""
    with path.open("rb") as file:
        encoding = encoding_of(file.read(200))
    with path.open(encoding=encoding, errors="replace") as text:
        chunk = _PROLOGUE.sub("", _next_chunk(text), count=1)
        if not chunk.strip():
            raise BadXml("the file is empty")
        in_cdata = 0  # chunks since a section opened that is still open
        while chunk:
            opens, closes = chunk.rfind("<![CDATA["), chunk.rfind("]]>")
            if closes >= 0 or in_cdata < _CHUNKS_OF_CDATA:
                yield _NAMED_CHARACTER.sub(_numbered, _NOT_XML.sub("", chunk))
            if closes >= 0:
                in_cdata = 0
            if in_cdata or opens > closes:
                in_cdata += 1
            chunk = _next_chunk(text)


def _next_chunk(text: TextIO) -> str:
    chunk = text.read(_CHUNK) + text.readline(_CHUNK)  # to the line's end, so that no `&name;` is cut
    while chunk.endswith("]") and (following := text.read(1)):  # nor a `]]>`
        chunk += following
    return chunk


class _RootReached(Exception):
    pass


def _check_prologue(path: Path) -> None:
    """lxml expands an entity in an attribute whatever it is told. Expat shows each declaration first."""

    def look_at(token: str) -> None:
        if token == "<!ENTITY":
            raise BadXml("it declares XML entities, which are never expanded")

    def stop(*_: object) -> None:
        raise _RootReached

    parser = expat.ParserCreate()
    parser.DefaultHandler, parser.StartElementHandler = look_at, stop
    try:
        for chunk in _chunks(path):
            parser.Parse(chunk)
        parser.Parse("", True)
    except _RootReached:
        pass
    except expat.ExpatError as error:
        raise BadXml(str(error)) from error


def _numbered(match: re.Match[str]) -> str:
    return f"&#{name2codepoint[match[1]]};" if match[1] in name2codepoint else match[0]
