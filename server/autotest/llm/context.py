"""Selects the source code that a model is shown for one endpoint, the most useful first."""

import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Sequence

from autotest.graph.calls.reach import CallNode, ReachedMethod
from autotest.graph.index import keys
from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.project import ProjectGraph
from autotest.graph.types.annotations import ADVICE, STEREOTYPES, on_class
from autotest.graph.types.names import ancestry, resolve_class
from autotest.java.text import decode
from autotest.llm.budget import Section
from autotest.llm.junit_source import source_of_test
from autotest.model.endpoint import Endpoint
from autotest.model.source_facts import Method

Line = tuple[str, int]  # file and number

GAP_MARK = "  // NOT COVERED"
BRANCH_MARK = f"{GAP_MARK}: one branch of this line; the line itself runs"
MAX_TYPES = 25  # types name further types, so the search for them needs an end
_TYPE_NAME = re.compile(r"\b[A-Z]\w*")
_BODY_START = re.compile(r"\s*\{\s*(?:\n|$)")
_COMMENT_STARTS = ("/*", "*", "//")


def gaps_of(graph: ProjectGraph, endpoint: Endpoint, uncovered: Collection[Line]) -> set[Line]:
    """The uncovered lines in the methods that the endpoint reaches."""
    reached_lines = _lines_of_all(graph.reachable_methods(endpoint))
    return {line for line in reached_lines if line in uncovered}


class EndpointContext:
    """Selects the source that helps to cover an endpoint's gaps. With no gaps, all that it reaches counts."""

    def __init__(
        self, graph: ProjectGraph, endpoint: Endpoint, gaps: Collection[Line] = (), lines_run: Collection[Line] = ()
    ) -> None:
        """A gap among `lines_run` lacks only a branch."""
        self._lines_run = lines_run
        self._graph = graph
        self._endpoint = endpoint
        self._gaps = gaps
        self._sources: dict[str, list[str]] = {}
        reached = graph.reachable_methods(endpoint)
        self._path = self._methods_leading_to_gaps(reached)
        self._others = [method for method in reached if method not in self._path]

    def path(self) -> list[Section]:
        """Shows the handler, and the calls from it to the gaps."""
        return [self._method_section(method) for method in self._path]

    def surroundings(self) -> Iterator[Section]:
        """Shows the types that the path uses, the controller advice, and the other methods that are reached."""
        for java_class in self._related_types():
            yield self._outline(java_class)
        yield from self._advice_sections()
        for method in self._others:
            yield self._method_section(method)

    def style(self) -> Iterator[Section]:
        """Shows one of the project's own tests: of this endpoint, else of its controller, else any."""
        requests_by_endpoint = self._graph.requests_in_tests()
        if not requests_by_endpoint:
            return
        nearest = min(requests_by_endpoint, key=self._distance_to)
        request = requests_by_endpoint[nearest][0]
        module = self._graph.layout.module_of(request.file)
        source, _ = decode((self._graph.root / request.file).read_bytes(), module.encoding if module else "utf-8")
        test = source_of_test(source, request.method)
        if test:
            yield Section("One of the project's own tests, for its style", test)

    def _distance_to(self, other: Endpoint) -> tuple[bool, bool, str]:
        return other != self._endpoint, other.controller != self._endpoint.controller, other.label

    def _methods_leading_to_gaps(self, reached: Sequence[ReachedMethod]) -> list[ReachedMethod]:
        with_gaps = [method for method in reached if not self._gaps or _holds_any(method, self._gaps)]
        call_tree = self._graph.call_tree(self._endpoint)
        caller_lines = _declarations_leading_to(call_tree, _lines_of_all(with_gaps))
        callers = [method for method in reached if _holds_any(method, caller_lines)]
        handler = reached[:1]
        return list(dict.fromkeys([*handler, *callers, *with_gaps]))

    def _method_section(self, method: ReachedMethod) -> Section:
        lines = self._source_lines(method.file)[method.first_line - 1 : method.last_line]
        marked = []
        for number, text in enumerate(lines, method.first_line):
            line = (method.file, number)
            mark = BRANCH_MARK if line in self._lines_run else GAP_MARK
            marked.append(text + mark if line in self._gaps else text)
        title = f"{simple_name(method.class_name)}.{method.name}"
        return Section(title, textwrap.dedent("\n".join(marked)))

    def _related_types(self) -> list[JavaClass]:
        """Finds the types of the path, then those in their fields, and their validators.

        What a bean names is left out: its other collaborators and methods are not on the path.
        """
        found = self._types_of_path()
        for java_class in found:  # the list grows on the way, which makes this a breadth-first search
            if len(found) >= MAX_TYPES:
                break
            supertypes = ancestry(self._graph.index, java_class)
            is_bean = java_class.declaration.kind == "interface" or on_class(self._graph.index, java_class, STEREOTYPES)
            named = [] if is_bean else self._classes_named_in(java_class, self._outline(java_class).body)
            for related in [*supertypes, *named]:
                if related not in found:
                    found.append(related)
        # A nested class is shown as part of its outer class.
        return [java_class for java_class in found[:MAX_TYPES] if java_class.outer not in found]

    def _types_of_path(self) -> list[JavaClass]:
        """Finds the types that the path's methods name, the request's first, then the classes that declare them."""
        index = self._graph.index
        named: list[JavaClass] = []
        owners = []
        for method in self._path:
            owner = index.classes_in(method.file).get(method.class_name)
            if owner is None:
                continue
            owners.append(owner)
            for java_class in self._classes_named_in(owner, self._method_section(method).body):
                named.extend(ancestry(index, java_class))
        return list(dict.fromkeys([*named, *owners]))

    def _classes_named_in(self, scope: JavaClass, text: str) -> list[JavaClass]:
        classes = []
        for name in dict.fromkeys(_TYPE_NAME.findall(text)):
            java_class = resolve_class(self._graph.index, scope, name)
            if java_class is not None:
                classes.append(java_class)
        return classes

    def _outline(self, java_class: JavaClass) -> Section:
        """Shows fields, constants and constraints. A validator or an advice keeps its method bodies too."""
        span = java_class.declaration.span
        lines = self._source_lines(java_class.file.path)[span.line - 1 : span.end_line]
        lines_by_number = dict(enumerate(lines, span.line))
        if not _is_validator_or_advice(java_class):
            for method in java_class.declaration.methods:
                has_lines_of_its_own = span.line < method.span.line < method.span.end_line
                if method.has_body and has_lines_of_its_own:
                    _remove_body(method, lines_by_number)
        code = [text for _, text in sorted(lines_by_number.items()) if _is_code(text)]
        return Section(java_class.name, textwrap.dedent("\n".join(code)))

    def _advice_sections(self) -> Iterator[Section]:
        related_modules = self._graph.layout.related(self._endpoint.module)
        for annotation in ADVICE:
            for advice in self._graph.index.classes(keys.annotated_with(annotation)):
                if advice.outer is None and advice.file.module.name in related_modules:
                    yield self._outline(advice)

    def _source_lines(self, file: str) -> list[str]:
        if file not in self._sources:
            source = self._graph.source_of(file) or ""
            self._sources[file] = source.replace("\r\n", "\n").split("\n")
        return self._sources[file]


def _is_validator_or_advice(java_class: JavaClass) -> bool:
    declaration = java_class.declaration
    if any(parent.name.endswith("ConstraintValidator") for parent in declaration.supertypes):
        return True
    return any(annotation.simple_name in ADVICE for annotation in declaration.annotations)


def _remove_body(method: Method, lines_by_number: dict[int, str]) -> None:
    """Leaves only the signature of a method, and nothing of a private one."""
    removed = []
    for number in range(method.span.line, method.span.end_line + 1):
        removed.append(lines_by_number.pop(number, ""))
    if "private" not in method.modifiers:
        signature = _BODY_START.split("\n".join(removed), maxsplit=1)[0]
        lines_by_number[method.span.line] = signature + " { ... }"


def _is_code(line: str) -> bool:
    stripped = line.strip()
    return stripped != "" and not stripped.startswith(_COMMENT_STARTS)


def _lines_of(method: ReachedMethod) -> list[Line]:
    return [(method.file, number) for number in range(method.first_line, method.last_line + 1)]


def _lines_of_all(methods: Iterable[ReachedMethod]) -> set[Line]:
    lines: set[Line] = set()
    for method in methods:
        lines.update(_lines_of(method))
    return lines


def _holds_any(method: ReachedMethod, lines: Collection[Line]) -> bool:
    return any(line in lines for line in _lines_of(method))


def _declarations_leading_to(node: CallNode, targets: Collection[Line]) -> set[Line]:
    """Finds where the methods of a call tree are declared that are a target or lead to one."""
    found: set[Line] = set()
    for call in node.calls:
        if not call.boundary:
            found |= _declarations_leading_to(call, targets)
    declaration = (node.file, node.line)
    if found or declaration in targets:
        found.add(declaration)
    return found
