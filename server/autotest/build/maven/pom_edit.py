"""Edits of a pom that leave every other byte as it was: encoding, line endings, indentation and comments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from autotest.build.maven.model import SUREFIRE
from autotest.build.xml_files import BadXml, encoding_of

# A tag and its text, or a tag and its children.
Markup = tuple[str, "str | Sequence[Markup]"]

_TOKEN = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<!DOCTYPE(?:[^\[>]|\[.*?])*>"""
    r"""|<(?P<closes>/?)(?P<tag>[^\s/>]+)(?:"[^"]*"|'[^']*'|[^>"'])*?(?P<empty>/?)>""",
    re.DOTALL,
)


@dataclass(slots=True)
class _Span:
    tag: str
    start: int
    content_start: int
    content_end: int = 0
    end: int = 0
    children: list["_Span"] = field(default_factory=list)

    def child(self, tag: str) -> "_Span | None":
        return next((child for child in self.children if child.tag == tag), None)


@dataclass(frozen=True, slots=True)
class _Step:
    """A child element, told from its namesakes by the text of its `key` child."""

    tag: str
    key: tuple[str, str] | None = None


def markup_lines(markup: Markup, indent: str = "    ") -> list[str]:
    tag, content = markup
    if isinstance(content, str):
        return [f"<{tag}>{escape(content)}</{tag}>"]
    return [f"<{tag}>", *(indent + line for child in content for line in markup_lines(child, indent)), f"</{tag}>"]


class PomEditor:
    def __init__(self, content: bytes) -> None:
        self._encoding = encoding_of(content[:200])
        self._text = content.decode(self._encoding, "surrogateescape")
        self._newline = "\r\n" if "\r\n" in self._text else "\n"
        indents = [self._indent_at(child.start) for child in self._project().children]
        self._indent = max(indents, key=indents.count, default="") or "    "

    def content(self) -> bytes:
        return self._text.encode(self._encoding, "surrogateescape")

    def add_dependency(self, markup: Markup, *, first: bool = False) -> None:
        self._ensure([_Step("dependencies")], markup, first)

    def declares(self, artifact: str) -> bool:
        return len(self._dependency(artifact)) == 3

    def move_dependency_first(self, artifact: str) -> None:
        _, dependencies, moved = self._dependency(artifact)
        text, top = self._text, dependencies.content_start
        start = len(text[: moved.start].rstrip())
        self._text = text[:top] + text[start : moved.end] + text[top:start] + text[moved.end :]

    def set_surefire(self, path: str, value: str, execution: str | None = None) -> None:
        """Set `version` or `configuration/NAME` of the Surefire plugin, or of one of its executions."""
        steps = [_Step("build"), _Step("plugins"), _Step("plugin", ("artifactId", SUREFIRE))]
        if execution:
            steps += [_Step("executions"), _Step("execution", ("id", execution))]
        steps += [_Step(tag) for tag in path.split("/")]
        found = self._walk(steps)
        if len(found) > len(steps):
            self._splice(found[-1].start, found[-1].end, markup_lines((steps[-1].tag, value))[0])
        else:
            self._ensure(steps[:-1], (steps[-1].tag, value), first=False)

    def _dependency(self, artifact: str) -> list[_Span]:
        return self._walk([_Step("dependencies"), _Step("dependency", ("artifactId", artifact))])

    def _ensure(self, path: list[_Step], markup: Markup, first: bool) -> None:
        """Put `markup` into the element at `path`, with whatever is missing of that path around it."""
        found = self._walk(path)
        for step in reversed(path[len(found) - 1 :]):
            group = [("groupId", "org.apache.maven.plugins")] if step.tag == "plugin" else []
            markup = (step.tag, [*group, *([step.key] if step.key else []), markup])
        self._insert(found[-1], markup, first and len(found) > len(path))

    def _insert(self, parent: _Span, markup: Markup, first: bool) -> None:
        outer = self._indent_at(parent.start)
        inner = (self._indent_at(parent.children[-1].start) if parent.children else "") or outer + self._indent
        block = "".join(self._newline + inner + line for line in markup_lines(markup, self._indent))
        if parent.content_end == parent.end:  # <dependencies/>
            opening = self._text[parent.start : parent.end - 2].rstrip()
            self._splice(parent.start, parent.end, f"{opening}>{block}{self._newline}{outer}</{parent.tag}>")
            return
        end = len(self._text[: parent.content_end].rstrip())
        if first:
            end = parent.content_start
        elif "\n" not in self._text[end : parent.content_end]:
            block += self._newline + outer
        self._splice(end, end, block)

    def _splice(self, start: int, end: int, text: str) -> None:
        self._text = self._text[:start] + text + self._text[end:]

    def _indent_at(self, offset: int) -> str:
        before = self._text[self._text.rfind("\n", 0, offset) + 1 : offset]
        return before if before.isspace() else ""

    def _walk(self, path: list[_Step]) -> list[_Span]:
        """The project, then as much of `path` as exists."""
        found = [self._project()]
        for step in path:
            match = next((span for span in found[-1].children if self._matches(span, step)), None)
            if match is None:
                break
            found.append(match)
        return found

    def _matches(self, span: _Span, step: _Step) -> bool:
        if span.tag != step.tag or step.key is None:
            return span.tag == step.tag
        key = span.child(step.key[0])
        return key is not None and self._text[key.content_start : key.content_end].strip() == step.key[1]

    def _project(self) -> _Span:
        open_spans = [_Span("", 0, 0)]
        for token in _TOKEN.finditer(self._text):
            if not token["tag"]:
                continue
            if token["closes"]:
                span = open_spans.pop()
                if span.tag != token["tag"]:
                    raise BadXml(f"</{token['tag']}> closes <{span.tag}>")
                span.content_end, span.end = token.span()
                continue
            span = _Span(token["tag"], token.start(), token.end(), token.end(), token.end())
            open_spans[-1].children.append(span)
            if not token["empty"]:
                open_spans.append(span)
        project = open_spans[0].child("project")
        if project is None or len(open_spans) > 1:
            raise BadXml("it has no complete <project> element")
        return project
