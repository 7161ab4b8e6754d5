"""The project's files: found on disk, outlined at once, and read in full only when someone asks."""

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from autotest.graph.languages import SOURCE_SUFFIXES, is_source_file, language_of
from autotest.java.text import to_utf8
from autotest.model.code_tree import Code
from autotest.model.layout import Layout, Module, Problem, is_inside
from autotest.model.source_facts import Declaration, FileFacts, Method
from autotest.model.source_language import SourceLanguage

MAX_FILE_BYTES = 2_000_000
Role = Literal["main", "test", "settings"]
_SETTINGS_NAME = re.compile(r"(application|bootstrap)(-[^/]+)?\.(ya?ml|properties)")
# Words that mark a file as worth a look although no class in it says so.
_MARKERS = (b"RouterFunction", b"PathPrefix", b"HttpSecurity", b"RequestMappingHandlerMapping")


class Summary(NamedTuple):
    """What the cache keeps of a file. Lists are joined by spaces, which loads several times faster."""

    digest: str
    classes: str = ""  # binary names
    keys: str = ""  # what the index files it under, such as `extends:Base`
    error_line: int | None = None
    refusal: str | None = None  # why the file was not read


class Found(NamedTuple):
    module: Module
    role: Role
    location: str  # absolute
    stamp: str  # changes whenever the content does; empty where that cannot be told


def read_file(location: str) -> bytes:
    """At most one byte more than the limit, so that an endless file is refused as quickly as a large one."""
    with open(location, "rb") as file:  # noqa: PTH123
        return file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES) + 1)


def digest_of(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=10).hexdigest()


def summarize(path: str, data: bytes, role: Role, encoding: str) -> Summary:
    digest = digest_of(data)
    if len(data) > MAX_FILE_BYTES:
        return Summary(digest, refusal=f"it is larger than {MAX_FILE_BYTES:,} bytes")
    if role == "settings":
        return Summary(digest, keys="settings")
    language = language_of(path)
    source = to_utf8(data, encoding)
    if refusal := language.reason_to_refuse(source):
        return Summary(digest, refusal=refusal)
    outline = language.read_outline(source)
    keys = [f"extends:{name}" for name in outline.supertypes] + [f"annotated:{name}" for name in outline.annotations]
    keys += [f"mentions:{marker.decode()}" for marker in _MARKERS if marker in source]
    return Summary(digest, " ".join(outline.classes), " ".join(keys), outline.error_line)


def summarize_file(location: str, role: Role, encoding: str) -> Summary:
    try:
        return summarize(location, read_file(location), role, encoding)
    except OSError as error:
        return Summary("", refusal=error.strerror or "it cannot be opened")


def simple_name(name: str) -> str:
    return name.rpartition(".")[2].rpartition("$")[2]


class SourceFile:
    """One version of one file."""

    def __init__(self, path: str, found: Found, summary: Summary, data: bytes | None = None) -> None:
        self.path = path
        self.found = found
        self.summary = summary
        self._data = data
        self.is_misread = False  # the disk had changed by the time the file was read in full

    @property
    def module(self) -> Module:
        return self.found.module

    @cached_property
    def language(self) -> SourceLanguage:
        return language_of(self.path)

    def body_of(self, method: Method) -> Code:
        return self.language.read_body(self.source, method)

    @property
    def keys(self) -> list[str]:
        _, classes, keys, error_line, refusal = self.summary
        names = [f"name:{simple_name(name)}" for name in classes.split()]
        return [*keys.split(), *names, *(["unsound"] if error_line or refusal else [])]

    @cached_property
    def source(self) -> bytes:
        if self.summary.refusal:
            return b""
        try:
            data = read_file(self.found.location) if self._data is None else self._data
        except OSError:
            data = b""
        self.is_misread = digest_of(data) != self.summary.digest
        return to_utf8(data, self.module.encoding)

    @cached_property
    def facts(self) -> FileFacts:
        if self.found.role == "settings":
            return FileFacts()
        return FileFacts() if self.language.reason_to_refuse(self.source) else self.language.read_facts(self.source)

    @cached_property
    def classes(self) -> dict[str, "JavaClass"]:
        return {declaration.name: JavaClass(self, declaration) for declaration in self.facts.declarations}

    def keep(self, data: bytes) -> None:
        """Holds on to the content that was summarised, so that the disk is no longer asked for it."""
        self._data = data

    def declares_the_same_as(self, earlier: "SourceFile") -> bool:
        """False also where the earlier version was not read before the disk lost it."""
        return earlier.facts == self.facts and not earlier.is_misread

    def problem(self) -> Problem | None:
        if refusal := self.summary.refusal:
            remedy = "Its classes and settings are left out until that changes."
            return Problem("unreadable-file", f"The file was not read: {refusal}.", remedy, self.path)
        if line := self.summary.error_line:
            remedy = "What could be read is used; fix the line to get the rest."
            return Problem(
                "syntax-error", f"This is not {self.language.name} that we can parse.", remedy, self.path, line
            )
        return None


class JavaClass:
    """A class of the project. Compared by identity, which holds as long as its file is unchanged."""

    def __init__(self, file: SourceFile, declaration: Declaration) -> None:
        self.file = file
        self.declaration = declaration
        self.name = declaration.name

    @property
    def outer(self) -> "JavaClass | None":
        return self.file.classes.get(self.declaration.outer or "")

    @property
    def is_concrete(self) -> bool:
        return self.declaration.kind in ("class", "record", "enum") and "abstract" not in self.declaration.modifiers

    @cached_property
    def methods(self) -> dict[str, list[Method]]:
        by_name: dict[str, list[Method]] = {}
        for method in self.declaration.methods:
            by_name.setdefault(method.name, []).append(method)
        return by_name

    def enclosing(self) -> Iterator["JavaClass"]:
        """Itself, then each class around it."""
        current: JavaClass | None = self
        while current:
            yield current
            current = current.outer


def role_of(layout: Layout, path: str) -> tuple[Module, Role] | None:
    module = layout.module_of(path)
    if module is None:
        return None
    if is_source_file(path) and "/." not in f"/{path}":
        if is_inside(path, *module.test_folders):
            return module, "test"
        return (module, "main") if is_inside(path, *module.source_folders, *module.generated_folders) else None
    folder, _, name = path.rpartition("/")
    is_settings = _SETTINGS_NAME.fullmatch(name) and folder in _settings_folders(module)
    return (module, "settings") if is_settings else None


def find_sources(layout: Layout) -> dict[str, Found]:
    """Main sources, generated sources and Spring's settings files, by path."""
    found: dict[str, Found] = {}
    # Inner modules come last, so that a file belongs to the innermost one.
    for module in sorted(layout.modules, key=lambda module: (module.name != ".", module.name)):
        for folder in module.source_folders:
            found.update(_source_files(layout.root, folder, module, "main"))
        for folder in module.generated_folders:
            found.update(_source_files(layout.built_root or layout.root, folder, module, "main"))
        for folder in _settings_folders(module):
            for entry in _entries(f"{layout.root}/{folder}"):
                if _SETTINGS_NAME.fullmatch(entry.name) and (stamp := _stamp(entry)):
                    found[f"{folder}/{entry.name}"] = Found(module, "settings", entry.path, stamp)
    return found


def find_tests(layout: Layout) -> dict[str, Found]:
    folders = [(module, folder) for module in layout.modules for folder in module.test_folders]
    return dict(each for module, folder in folders for each in _source_files(layout.root, folder, module, "test"))


def _settings_folders(module: Module) -> list[str]:
    return [folder + inner for folder in module.resource_folders for inner in ("", "/config")]


def _source_files(root: Path, top: str, module: Module, role: Role) -> Iterator[tuple[str, Found]]:
    """A linked folder is followed once, and only to a place in the project that the walk does not reach anyway."""
    pending, visited = [top], [f"{root}/{top}"]
    prefix = f"{root}/"
    while pending:
        folder = pending.pop()
        if role == "main" and folder in module.test_folders:
            continue
        inside = "" if folder == "." else folder + "/"
        for entry in _entries(prefix + folder):
            name = entry.name
            if name[0] == ".":
                continue
            if entry.is_dir(follow_symlinks=False):
                pending.append(inside + name)
            elif name.endswith(SOURCE_SUFFIXES):
                if stamp := _stamp(entry):
                    yield inside + name, Found(module, role, entry.path, stamp)
            elif entry.is_symlink():
                real = Path(os.path.realpath(entry.path))
                overlaps = any(real.is_relative_to(seen) or Path(seen).is_relative_to(real) for seen in visited)
                if real.is_relative_to(root) and not overlaps:
                    visited.append(str(real))
                    pending.append(inside + name)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def _stamp(entry: os.DirEntry[str]) -> str | None:
    """None for what is no regular file: a dead link, a pipe or a device."""
    try:
        status = entry.stat()
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}" if entry.is_file() else None
    except OSError:
        return None
