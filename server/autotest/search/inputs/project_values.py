"""Texts that the project itself uses under an input's name: in its tests, its OpenAPI examples and its seed data.

They are tried where no request of ours succeeds, since only the project may know what is valid.
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from autotest.graph.settings_formats import UnreadableSettings, read_yaml
from autotest.model.module_build import ModuleBuild
from autotest.model.test_naming import is_generated_test, is_in_generated_package
from autotest.search.core.case import Case, Slot, last_name
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.system.secret_rules import names_secret

_LARGEST_FILE = 1_000_000  # bytes
_MOST_VALUES = 4  # for one input; tests also hold invalid ones, but fewer of each
_TEXT = r'([^"\\\n]{1,200})'
_NAMED_TEXTS = (
    re.compile(rf'"([\w-]+)\\?"\s*[:,]\s*\\?"{_TEXT}\\?"'),  # in JSON, also inside a Java string; param("a", "b")
    re.compile(rf'\b(\w+)(?:\(|\s*=\s*)"{_TEXT}"\s*[);]'),  # a setter, a builder's method, a constant
)
_INSERT = re.compile(r"insert\s+into\s+[^\s(]+\s*\(([^)]+)\)\s*values\s*([^;]+)", re.IGNORECASE)
_ROW = re.compile(r"\(((?:'[^']*'|[^()']|\([^()]*\))*)\)")
_OPENAPI = re.compile(r"""^[\s{]*["']?(openapi|swagger)["']?\s*:""", re.MULTILINE)


class ProjectValues:
    """The texts of one module, by the names that they stand under."""

    def __init__(self, named_texts: Iterable[tuple[str, str]], holds_secret: Callable[[str], bool]) -> None:
        self._holds_secret = holds_secret
        self._texts: dict[str, Counter[str]] = defaultdict(Counter)
        for name, text in named_texts:
            if text.isprintable() and not names_secret(name):
                self._texts[_plain(name)][text] += 1

    def of(self, name: str) -> list[str]:
        """The most common first. `VALID_IBAN` and `setIban` count for `iban`."""
        counts = Counter[str]()
        for known, texts in self._texts.items():
            if known.endswith(_plain(name)):
                counts.update(texts)
        return [text for text, _ in counts.most_common() if not self._holds_secret(text)][:_MOST_VALUES]

    def cases(self, start: Case, slots: Sequence[Slot]) -> Iterator[Case]:
        """Yields `start` with one of these texts in each input that has any, and then in one input at a time."""
        texts = (slot for slot in slots if slot.origin == "request" and slot.kind is ValueKind.TEXT)
        named = (slot for slot in texts if slot.path[0] != Place.FILE and last_name(slot.path).strip("01"))
        values = {slot: found for slot in named if (found := self.of(last_name(slot.path)))}
        together = start
        for slot, found in values.items():
            together = together.changed(slot, found[0])
        yield together
        for slot, found in values.items():
            for text in found:
                yield from (together.changed(slot, text), start.changed(slot, text))


def read_named_texts(build: ModuleBuild) -> Iterator[tuple[str, str]]:
    """Yields each name with its text. Our own tests do not count: they would feed on themselves."""
    tests = build.root / build.test_source_folder
    for file in sorted(tests.rglob("*.java")):
        name = "/" + file.relative_to(tests).as_posix()
        if not is_generated_test(name) and not is_in_generated_package(name):
            yield from texts_in_code(_read(file, build.encoding))
    for folder in (build.test_class_folder, *build.class_folders):
        for file in sorted(each for each in folder.rglob("*") if each.suffix in (".sql", ".json", ".yaml", ".yml")):
            text = _read(file, "utf-8")
            if file.suffix == ".sql":
                yield from texts_in_seeds(text)
            elif _OPENAPI.search(text):
                yield from texts_in_openapi(text)
            elif file.suffix == ".json" and folder == build.test_class_folder:
                yield from texts_in_code(text)


def texts_in_code(text: str) -> Iterator[tuple[str, str]]:
    for pattern in _NAMED_TEXTS:
        yield from pattern.findall(text)


def texts_in_seeds(sql: str) -> Iterator[tuple[str, str]]:
    for columns, rows in _INSERT.findall(sql):
        lines = (" ".join(row.split())[: csv.field_size_limit()] for row in _ROW.findall(rows))
        for row in csv.reader(lines, quotechar="'", skipinitialspace=True):
            pairs = zip(columns.split(","), row, strict=False)
            yield from ((column.strip(' \t\r\n`"'), text) for column, text in pairs if text.upper() != "NULL")


def texts_in_openapi(text: str) -> Iterator[tuple[str, str]]:
    try:
        documents = read_yaml(text)
    except UnreadableSettings:
        return
    for document in documents:
        for key, example in document.items():
            owner = key.removesuffix(".example").removesuffix(".schema")
            if owner != key:  # a parameter has its name beside its example, and a property in its key
                yield document.get(f"{owner}.name", owner.rpartition(".")[2]), example
            elif ".example." in key or ".examples." in key:
                yield key.rpartition(".")[2], example


def _read(file: Path, encoding: str) -> str:
    is_readable = file.is_file() and file.stat().st_size <= _LARGEST_FILE
    return file.read_text(encoding, "replace") if is_readable else ""


def _plain(name: str) -> str:
    return re.sub(r"[_-]", "", name).lower()
