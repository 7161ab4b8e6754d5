"""Compiles test sources and runs them under JUnit in the worker."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from autotest.graph.languages import is_kotlin, is_source_file
from autotest.java.syntax import field_text, parse
from autotest.jvm.protocol import Coverage
from autotest.jvm.workbench import CompileError, TestResult
from autotest.kotlin.lexing import mask, take_annotations
from autotest.model.test_naming import declared_class
from autotest.spring.contexts.live_context import LiveContext

_SLICE_ANNOTATIONS = ("WebMvcTest", "WebFluxTest")  # a base class with no test of its own has these too
_STRING_LITERAL = r'"(?:\\.|[^"\\\n])*"'
_MOCKK = re.compile(r"^import (io\.mockk|com\.ninjasquad\.springmockk)\.", re.MULTILINE)
_run_numbers = itertools.count(1)


@dataclass(frozen=True, slots=True)
class WorkerTestRun:
    """What came of compiling and running some test classes. With compile errors, nothing ran."""

    compile_errors: tuple[CompileError, ...] = ()
    results: tuple[TestResult, ...] = ()  # one with no method name is the failure of a whole class
    covered_lines: frozenset[tuple[str, int]] = frozenset()  # by file
    coverage: Coverage = field(default_factory=Coverage)
    lines_with_missed_branch: frozenset[tuple[str, int]] = frozenset()  # among the covered ones

    @property
    def whole_lines(self) -> frozenset[tuple[str, int]]:
        """The covered lines that have no missed branch."""
        return self.covered_lines - self.lines_with_missed_branch


@dataclass(frozen=True, slots=True)
class CompiledTests:
    """Test classes that the worker can run as often as needed, until it is reloaded or lost."""

    live: LiveContext
    suffix: str
    classes: tuple[str, ...]
    is_junit4: bool
    errors: tuple[CompileError, ...]

    def run(self) -> WorkerTestRun:
        live = self.live
        if self.errors or not self.classes:
            return WorkerTestRun(compile_errors=self.errors)
        results = live.run_tests(self.classes, self.is_junit4)
        coverage = live.coverage()
        return WorkerTestRun(
            results=tuple(replace(each, class_name=each.class_name.replace(self.suffix, "")) for each in results),
            covered_lines=_lines_by_file(live, coverage.lines),
            lines_with_missed_branch=_lines_by_file(live, coverage.lines_with_missed_branch),
            coverage=coverage,
        )


def run_in_worker(live: LiveContext, files: Mapping[str, str], is_junit4: bool) -> WorkerTestRun:
    """Compiles the Java and Kotlin files together, and runs those that hold tests."""
    return compile_for_runs(live, files, is_junit4).run()


def compile_for_runs(live: LiveContext, files: Mapping[str, str], is_junit4: bool) -> CompiledTests:
    """A class loader takes each name only once, and a new loader would lose the context.

    So the classes' names get a suffix, which is taken out of all that is reported.
    """
    suffix = f"_run{next(_run_numbers)}"
    if any(_MOCKK.search(text) for text in files.values()):
        live.make_way_for_other_context()
    renamed, errors = _compiled(live, files, suffix)
    classes = tuple(declared_class(name, text) for name, text in renamed.items() if _has_tests(name, text))
    uses_junit4 = is_junit4 or all("org.junit.jupiter" not in text for text in renamed.values())
    return CompiledTests(live, suffix, classes, uses_junit4, errors)


def compile_in_worker(live: LiveContext, files: Mapping[str, str]) -> tuple[CompileError, ...]:
    return _compiled(live, files, f"_run{next(_run_numbers)}")[1]


def _compiled(
    live: LiveContext, files: Mapping[str, str], suffix: str
) -> tuple[dict[str, str], tuple[CompileError, ...]]:
    sources = {name: text.lstrip("\ufeff") for name, text in files.items() if is_source_file(name)}
    renamed = with_class_suffix(sources, suffix)
    return renamed, tuple(without_suffix(error, suffix) for error in live.compile(renamed))


def with_class_suffix(sources: Mapping[str, str], suffix: str) -> dict[str, str]:
    """Renames the files, and their classes wherever the code names them outside a string."""
    class_names = "|".join(re.escape(PurePosixPath(name).stem) for name in sources)
    string_or_class = re.compile(rf"{_STRING_LITERAL}|\b(?P<class_name>{class_names})\b")

    def renamed(match: re.Match[str]) -> str:
        return match[0] + suffix if match["class_name"] else match[0]

    files = {}
    for name, text in sources.items():
        stem, _, extension = name.rpartition(".")
        is_java = not is_kotlin(name)
        files[f"{stem}{suffix}.{extension}"] = (
            string_or_class.sub(renamed, text) if is_java else _renamed_in_kotlin(text, class_names, suffix)
        )
    return files


def _renamed_in_kotlin(text: str, class_names: str, suffix: str) -> str:
    """A test's name in backticks stays as it is. The code in a string's template is renamed too."""
    source = text.encode("utf-8", "surrogatepass")
    code = mask(source).code

    def renamed(match: re.Match[bytes]) -> bytes:
        start = match.start()
        is_code = code[start : match.end()] == match[0] or source[start - 2 : start] == b"${"
        is_quoted = source[start - 1 : match.end() + 1] == b"`%s`" % match[0] and code[start - 1] == ord("`")
        return match[0] + suffix.encode() if is_code or is_quoted else match[0]

    names = rf"(?<![\w\x80-\xff])(?:{class_names})(?![\w\x80-\xff])".encode()
    return re.sub(names, renamed, source).decode("utf-8", "surrogatepass")


def without_suffix(error: CompileError, suffix: str) -> CompileError:
    return CompileError(error.file.replace(suffix, ""), error.line, error.message.replace(suffix, ""))


def _has_tests(file: str, text: str) -> bool:
    """Whether anything in the file, also in a nested class, is annotated with @Test or the like."""
    source = text.encode("utf-8", "surrogatepass")
    if is_kotlin(file):
        names: Iterable[str] = (each.name for each in take_annotations(mask(source).code)[0])
    else:
        names = _java_annotations(source)
    return any(name.endswith("Test") and not name.endswith(_SLICE_ANNOTATIONS) for name in names)


def _java_annotations(source: bytes) -> Iterator[str]:
    pending = [parse(source).root_node]
    while pending:
        node = pending.pop()
        if node.type in ("annotation", "marker_annotation"):
            yield field_text(node, "name")
        pending += node.named_children


def _lines_by_file(live: LiveContext, by_class: Mapping[str, tuple[int, ...]]) -> frozenset[tuple[str, int]]:
    lines: set[tuple[str, int]] = set()
    for class_name, numbers in by_class.items():
        if file := live.source_of(class_name):
            lines.update((file, number) for number in numbers)
    return frozenset(lines)
