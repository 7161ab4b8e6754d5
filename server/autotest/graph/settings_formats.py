"""Parses the text of a properties or YAML file into flat documents, the way Spring does."""

import re
from collections.abc import Iterator

import yaml

from autotest.java.text import join_surrogates

# YAML aliases can form cycles, and expand a small file to any size.
_MAX_DEPTH = 50
_MAX_VALUES = 50_000
_MAX_NAME_LENGTH = 1000

_PROPERTY_LINE = re.compile(r"((?:\\.|[^\s=:\\])*)\s*[=:]?\s*(.*)", re.DOTALL)
_PROPERTY_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

Document = dict[str, str]  # by relaxed name


class UnreadableSettings(Exception):
    """A settings file is broken, or too large to expand."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def relaxed(name: str) -> str:
    """Spring takes `base-path`, `base_path` and `basePath` for one name."""
    return name.lower().replace("-", "").replace("_", "")


def read_properties(text: str) -> list[Document]:
    documents: list[Document] = [{}]
    for line in property_lines(text):
        if is_document_separator(line):
            documents.append({})
        else:
            key, value = split_property(line)
            documents[-1][relaxed(key)] = value
    return documents


def read_yaml(text: str) -> list[Document]:
    return [{relaxed(name): _text_of(node) for name, node in yaml_values(root)} for root in yaml_roots(text)]


def property_lines(text: str) -> Iterator[str]:
    """Yields each property as one line, and the lines that separate documents."""
    lines = iter(text.split("\n"))
    for written in lines:
        line = written.lstrip()
        if is_document_separator(written):
            yield written
        elif line and line[0] not in "#!":
            while _is_continued(line):
                line = line[:-1] + next(lines, "").lstrip()
            yield line


def is_document_separator(line: str) -> bool:
    return line.rstrip() in ("#---", "!---")


def split_property(line: str) -> tuple[str, str]:
    """The key and the value, without their escapes."""
    match = _PROPERTY_LINE.match(line)
    assert match, "every part of the pattern is optional"
    return _unescape(match[1]), _unescape(match[2])


def yaml_roots(text: str) -> list[yaml.Node]:
    """Reads each document as nodes and builds no objects, so values stay as written and no tag runs anything."""
    try:
        _check_depth(text)
        return list(yaml.compose_all(text, _LOADER))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise UnreadableSettings(cause, mark.line + 1 if mark else None) from error


def _is_continued(line: str) -> bool:
    """Whether the line ends in a backslash that is not itself escaped."""
    backslashes = len(line) - len(line.rstrip("\\"))
    return backslashes % 2 == 1


def _unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        named = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
        return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else named.get(match[1], match[1])

    return join_surrogates(_PROPERTY_ESCAPE.sub(character, text))


def _check_depth(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, _LOADER):  # the composer recurses, so it must not see what is too deep
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > _MAX_DEPTH:
            raise UnreadableSettings(f"it nests deeper than {_MAX_DEPTH} levels")


def _text_of(node: yaml.Node) -> str:
    if isinstance(node, yaml.SequenceNode):
        return ",".join(each.value for each in node.value if isinstance(each, yaml.ScalarNode))
    return "" if node.tag.endswith(":null") else str(node.value)


def yaml_values(root: yaml.Node) -> Iterator[tuple[str, yaml.Node]]:
    """Yields each scalar and each list, with its name as written."""
    pending = [("", root)]
    for _ in range(_MAX_VALUES):
        if not pending:
            return
        name, node = pending.pop()
        if len(name) > _MAX_NAME_LENGTH or len(pending) > _MAX_VALUES:
            break
        if isinstance(node, yaml.MappingNode):
            entries = [(key.value, value) for key, value in node.value if isinstance(key, yaml.ScalarNode)]
            pending += [(f"{name}.{key}".lstrip("."), value) for key, value in reversed(entries) if key != "<<"]
            for merged in (value for key, value in entries if key == "<<"):
                pending += [
                    (name, each) for each in (merged.value if isinstance(merged, yaml.SequenceNode) else [merged])
                ]
        elif isinstance(node, yaml.SequenceNode):
            yield name, node
            pending += [(f"{name}[{position}]", each) for position, each in enumerate(node.value)]
        else:
            yield name, node
    raise UnreadableSettings(f"it expands to more than {_MAX_VALUES:,} values")
