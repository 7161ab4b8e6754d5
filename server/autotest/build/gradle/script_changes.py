"""The edits that give a build script what our tests need, in its own language and style.

Only lines are added, so every other byte stays. Files are read as Latin-1, which keeps any encoding that Gradle reads.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from autotest.build.build_file_changes import BuildFileChange
from autotest.build.gradle.catalog import CATALOG_FILE, Catalog, accessor_of
from autotest.build.gradle.scripts import Block, top_blocks, without_comments

_DEFAULT_INDENT = "    "
_DECLARATION = re.compile(r"""^[ \t]*(?P<quoted>")?\w+"?(?P<form>\(| +(?=["'\w]))""", re.MULTILINE)


@dataclass(frozen=True, slots=True, kw_only=True)
class ScriptChange:
    """One edit of one module's script."""

    module: str
    script: str  # relative to the project's root
    reason: str
    # "add-first" declares a library ahead of a jar that hides its classes, and "platform" turns on JUnit's.
    kind: Literal["add", "add-first", "platform"] = "add"
    configuration: str = "testImplementation"
    group: str = ""  # empty where `artifact` is the path of a project
    artifact: str = ""
    version: str = ""  # empty where the build manages it
    is_alone: bool = False  # the library comes without its own dependencies
    is_for_given_tests: bool = False


class ScriptEditor:
    """Applies changes to the files that `read` gives. `shown` then lists the lines that it has added."""

    def __init__(self, read: Callable[[str], bytes | None], changes: Sequence[ScriptChange]) -> None:
        self._read = read
        self._texts: dict[str, str] = {}
        self.shown: list[BuildFileChange] = []
        for change in changes:
            if change.kind == "platform":
                self._use_platform(change)
            else:
                self._add_dependency(change)

    @property
    def files(self) -> dict[str, bytes]:
        return {name: text.encode("latin-1") for name, text in self._texts.items()}

    def _text(self, name: str) -> str:
        return self._texts.get(name) or (self._read(name) or b"").decode("latin-1")

    def _use_platform(self, change: ScriptChange) -> None:
        text = self._text(change.script)
        quote = _quote(change.script, without_comments(text))
        task = 'tasks.named<Test>("test")' if _is_kotlin(change.script) else f"tasks.named({quote}test{quote})"
        lines = [f"{task} {{", f"{_indent(text)}useJUnitPlatform()", "}"]
        self._texts[change.script] = _with_paragraph(text, lines)
        self._show(change, change.script, "a block of its own", lines)

    def _add_dependency(self, change: ScriptChange) -> None:
        text = self._text(change.script)
        blocks = [block for block in top_blocks(text) if block.head.removeprefix("\xef\xbb\xbf") == "dependencies"]
        goes_first = change.kind == "add-first"
        block = blocks[0 if goes_first else -1] if blocks else None
        examples = without_comments(text[block.opening + 1 : block.closing] if block else text)
        line = self._declaration(change, examples, has_declarations=block is not None)
        added = line.encode().decode("latin-1")  # a project's path may hold any letter
        offset = _insertion_point(text, block, goes_first) if block else None
        if offset is None:
            self._texts[change.script] = _with_paragraph(text, ["dependencies {", _indent(text) + added, "}"])
        else:
            self._texts[change.script] = f"{text[:offset]}{_indent(examples)}{added}{_newline(text)}{text[offset:]}"
        self._show(change, change.script, f"{'the top of ' * goes_first}dependencies {{ }}", [line])

    def _declaration(self, change: ScriptChange, examples: str, has_declarations: bool) -> str:
        is_kotlin = _is_kotlin(change.script)
        quote = _quote(change.script, examples)
        if not change.group:
            notation = f"project({quote}{change.artifact}{quote})"
        else:
            coordinates = ":".join(filter(None, (change.group, change.artifact, change.version)))
            uses_catalog = re.search(r"\blibs\.(?!plugins|versions)", examples)
            notation = (uses_catalog and self._accessor(change)) or f"{quote}{coordinates}{quote}"
        forms = list(_DECLARATION.finditer(examples)) if has_declarations else []
        # A Kotlin script has no accessor for the configurations of a plugin that it applies by name.
        is_quoted = is_kotlin and bool(forms) and any(form["quoted"] for form in forms)
        name = f'"{change.configuration}"' if is_quoted else change.configuration
        if change.is_alone:
            return f"{name}({notation}) {{ {'isTransitive' if is_kotlin else 'transitive'} = false }}"
        has_parentheses = is_kotlin or 2 * sum(form["form"] == "(" for form in forms) > len(forms)
        return f"{name}({notation})" if has_parentheses else f"{name} {notation}"

    def _accessor(self, change: ScriptChange) -> str | None:
        """Returns the library's name in the catalog, and adds it there if need be. None where that cannot be done."""
        text = self._text(CATALOG_FILE)
        known = Catalog(text.encode("latin-1")).libraries
        module = f"{change.group}:{change.artifact}"
        if existing := [accessor for accessor, name in known.items() if name == module]:
            return existing[0]
        accessor = accessor_of(change.artifact)
        table = re.search(r"(?m)^[ \t]*\[libraries].*\n((?:(?![ \t]*\[).*(?:\n|\Z))*)", text)
        if table is None or accessor in known or not re.fullmatch(r"[a-z]\w*([-.][a-z]\w*)*", change.artifact):
            return None
        has_groups = table[1].count("group =") > table[1].count("module =")
        fields = f'group = "{change.group}", name = "{change.artifact}"' if has_groups else f'module = "{module}"'
        version = f', version = "{change.version}"' if change.version else ""
        line = f"{change.artifact.replace('.', '-')} = {{ {fields}{version} }}"
        entries = list(re.finditer(r"(?m)^[ \t]*[^#\s][^\r\n]*", table[1]))
        offset = table.start(1) + entries[-1].end() if entries else len(text[: table.start(1)].rstrip("\r\n"))
        edited = f"{text[:offset]}{_newline(text)}{line}{text[offset:]}"
        if Catalog(edited.encode("latin-1")).libraries != known | {accessor: module}:
            return None
        self._texts[CATALOG_FILE] = edited
        self._show(change, CATALOG_FILE, "[libraries]", [line])
        return accessor

    def _show(self, change: ScriptChange, file: str, place: str, lines: Sequence[str]) -> None:
        shown = BuildFileChange(change.module, file, place, tuple(lines), change.reason, change.is_for_given_tests)
        self.shown.append(shown)


def _insertion_point(text: str, block: Block, goes_first: bool) -> int | None:
    """Returns the start of the block's second or last line, or None if its brace shares that line with code."""
    code = without_comments(text)
    if goes_first:
        first = re.compile(r"[ \t\r]*\n").match(code, block.opening + 1)
        offset = first.end() if first else None
    else:
        offset = code.rfind("\n", 0, block.closing) + 1
        offset = offset if offset > block.opening and not code[offset : block.closing].strip() else None
    is_in_comment = offset is not None and without_comments(f"{text[:offset]}x{text[offset:]}")[offset] != "x"
    return None if is_in_comment else offset


def _with_paragraph(text: str, lines: Sequence[str]) -> str:
    newline = _newline(text)
    gap = "" if not text else newline if text.endswith("\n") else newline * 2
    return text + gap + newline.join(lines) + newline


def _is_kotlin(script: str) -> bool:
    return script.endswith(".kts")


def _quote(script: str, examples: str) -> str:
    return '"' if _is_kotlin(script) or examples.count('"') > examples.count("'") else "'"


def _indent(text: str) -> str:
    first = re.search(r"(?m)^([ \t]+)[^\s*]", text)
    return first[1] if first else _DEFAULT_INDENT


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
