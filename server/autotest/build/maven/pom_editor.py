"""Edits a pom and leaves every other byte as it was: encoding, line endings, indentation and comments.

An XML library would write the whole file anew, so the editor finds the elements' offsets in the text itself.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from autotest.build.maven.pom_model import DEFAULT_PLUGIN_GROUP, SUREFIRE
from autotest.build.xml_files import HEAD_BYTES, BadXml, encoding_of

# XML to be written: a tag and its text, or a tag and its children.
Markup = tuple[str, "str | Sequence[Markup]"]

_DEFAULT_INDENT = "    "
# A tag. Comments, CDATA, processing instructions and the doctype match too, so that tags in them are skipped.
_TOKEN = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<!DOCTYPE(?:[^\[>]|\[.*?])*>"""
    r"""|<(?P<closes>/?)(?P<tag>[^\s/>]+)(?:"[^"]*"|'[^']*'|[^>"'])*?(?P<empty>/?)>""",
    re.DOTALL,
)


@dataclass(slots=True)
class _Element:
    """An element's offsets in the text."""

    tag: str
    start: int
    content_start: int
    content_end: int
    end: int
    children: list["_Element"] = field(default_factory=list)

    @property
    def is_self_closing(self) -> bool:
        return self.content_end == self.end

    def child(self, tag: str) -> "_Element | None":
        return next((child for child in self.children if child.tag == tag), None)


@dataclass(frozen=True, slots=True)
class _Selector:
    """Selects a child by its tag, and among several by the text of its own child `key_tag`."""

    tag: str
    key_tag: str | None = None
    key_text: str = ""

    def around(self, markup: Markup) -> Markup:
        """Returns a new element that this selector would find, with `markup` in it."""
        content: list[Markup] = []
        if self.tag == "plugin":
            content.append(("groupId", DEFAULT_PLUGIN_GROUP))
        if self.key_tag:
            content.append((self.key_tag, self.key_text))
        return (self.tag, [*content, markup])


def markup_lines(markup: Markup, indent: str = _DEFAULT_INDENT) -> list[str]:
    """Writes the markup as indented lines of XML."""
    tag, content = markup
    if isinstance(content, str):
        return [f"<{tag}>{escape(content)}</{tag}>"]
    lines = [f"<{tag}>"]
    for child in content:
        lines += [indent + line for line in markup_lines(child, indent)]
    return [*lines, f"</{tag}>"]


class PomEditor:
    """Holds a pom's text while it is edited. Raises `BadXml` if the tags do not match up."""

    def __init__(self, content: bytes) -> None:
        self._encoding = encoding_of(content[:HEAD_BYTES])
        self._text = content.decode(self._encoding, "surrogateescape")
        self._newline = "\r\n" if "\r\n" in self._text else "\n"
        indents = [self._indent_at(child.start) for child in self._parse_project().children]
        self._indent = max(indents, key=indents.count, default="") or _DEFAULT_INDENT

    def content(self) -> bytes:
        return self._text.encode(self._encoding, "surrogateescape")

    def add_dependency(self, markup: Markup, *, first: bool = False) -> None:
        self._insert_at([_Selector("dependencies")], markup, first)

    def declares(self, artifact: str) -> bool:
        return self._find(_dependency_path(artifact)) is not None

    def move_dependency_first(self, artifact: str) -> None:
        """Moves a declared dependency, with the white space before it, to the top of <dependencies>."""
        _, dependencies, dependency = self._follow(_dependency_path(artifact))
        text = self._text
        top = dependencies.content_start
        start = len(text[: dependency.start].rstrip())
        self._text = text[:top] + text[start : dependency.end] + text[top:start] + text[dependency.end :]

    def set_surefire(self, path: str, value: str, execution: str | None = None) -> None:
        """Sets `version` or `configuration/NAME` of the Surefire plugin, or of one of its executions."""
        selectors = [_Selector("build"), _Selector("plugins"), _Selector("plugin", "artifactId", SUREFIRE)]
        if execution:
            selectors += [_Selector("executions"), _Selector("execution", "id", execution)]
        selectors += [_Selector(tag) for tag in path.split("/")]
        markup = (selectors[-1].tag, value)
        if existing := self._find(selectors):
            self._replace(existing.start, existing.end, markup_lines(markup)[0])
        else:
            self._insert_at(selectors[:-1], markup, first=False)

    def _insert_at(self, path: list[_Selector], markup: Markup, first: bool) -> None:
        """Puts `markup` into the element at `path`, with whatever is missing of that path around it."""
        found = self._follow(path)
        missing = path[len(found) - 1 :]
        for selector in reversed(missing):
            markup = selector.around(markup)
        self._insert_into(found[-1], markup, first and not missing)

    def _insert_into(self, parent: _Element, markup: Markup, first: bool) -> None:
        outer_indent = self._indent_at(parent.start)
        sibling_indent = self._indent_at(parent.children[-1].start) if parent.children else ""
        inner_indent = sibling_indent or outer_indent + self._indent
        block = "".join(self._newline + inner_indent + line for line in markup_lines(markup, self._indent))
        if parent.is_self_closing:
            opening = self._text[parent.start : parent.end].removesuffix("/>").rstrip()
            self._replace(parent.start, parent.end, f"{opening}>{block}{self._newline}{outer_indent}</{parent.tag}>")
        elif first:
            self._replace(parent.content_start, parent.content_start, block)
        else:
            offset = len(self._text[: parent.content_end].rstrip())
            if "\n" not in self._text[offset : parent.content_end]:  # the closing tag needs a line of its own
                block += self._newline + outer_indent
            self._replace(offset, offset, block)

    def _replace(self, start: int, end: int, text: str) -> None:
        self._text = self._text[:start] + text + self._text[end:]

    def _indent_at(self, offset: int) -> str:
        before = self._text[self._text.rfind("\n", 0, offset) + 1 : offset]
        return before if before.isspace() else ""

    def _find(self, path: list[_Selector]) -> _Element | None:
        found = self._follow(path)
        return found[-1] if len(found) > len(path) else None

    def _follow(self, path: list[_Selector]) -> list[_Element]:
        """Returns <project>, then as many elements of `path` as exist."""
        found = [self._parse_project()]
        for selector in path:
            match = next((child for child in found[-1].children if self._matches(child, selector)), None)
            if match is None:
                break
            found.append(match)
        return found

    def _matches(self, element: _Element, selector: _Selector) -> bool:
        if element.tag != selector.tag:
            return False
        if selector.key_tag is None:
            return True
        key = element.child(selector.key_tag)
        return key is not None and self._text[key.content_start : key.content_end].strip() == selector.key_text

    def _parse_project(self) -> _Element:
        open_elements = [_Element("", start=0, content_start=0, content_end=0, end=0)]  # the document
        for token in _TOKEN.finditer(self._text):
            if not token["tag"]:
                continue
            if token["closes"]:
                element = open_elements.pop()
                if element.tag != token["tag"]:
                    raise BadXml(f"</{token['tag']}> closes <{element.tag}>")
                element.content_end = token.start()
                element.end = token.end()
                continue
            end = token.end()
            element = _Element(token["tag"], start=token.start(), content_start=end, content_end=end, end=end)
            open_elements[-1].children.append(element)
            if not token["empty"]:
                open_elements.append(element)
        project = open_elements[0].child("project")
        if project is None or len(open_elements) > 1:
            raise BadXml("it has no complete <project> element")
        return project


def _dependency_path(artifact: str) -> list[_Selector]:
    return [_Selector("dependencies"), _Selector("dependency", "artifactId", artifact)]
