"""What a model is shown of one endpoint, from the graph, the most useful first."""

import re
import textwrap
from collections.abc import Collection, Iterable, Iterator

from autotest.graph.calls.reach import CallNode, ReachedMethod
from autotest.graph.index import keys
from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.project import ProjectGraph
from autotest.graph.types.annotations import ADVICE
from autotest.graph.types.names import ancestry, resolve_class
from autotest.java.text import decode
from autotest.llm.budget import Section
from autotest.llm.junit_source import source_of_test
from autotest.model.endpoint import Endpoint

Line = tuple[str, int]  # file and number

GAP_MARK = "  // NOT COVERED"
MAX_TYPES = 25
_TYPE_NAME = re.compile(r"\b[A-Z]\w*")


def gaps_of(graph: ProjectGraph, endpoint: Endpoint, uncovered: Collection[Line]) -> set[Line]:
    """The uncovered lines in the methods that the endpoint reaches."""
    lines = (line for method in graph.reachable_methods(endpoint) for line in _lines_of(method))
    return {line for line in lines if line in uncovered}


class EndpointContext:
    """Selects the source that helps to cover an endpoint's gaps. With no gaps, all that it reaches counts."""

    def __init__(self, graph: ProjectGraph, endpoint: Endpoint, gaps: Collection[Line] = ()) -> None:
        self._graph = graph
        self._endpoint = endpoint
        self._gaps = gaps
        self._sources: dict[str, list[str]] = {}
        reached = graph.reachable_methods(endpoint)
        with_gaps = [method for method in reached if not gaps or any(line in gaps for line in _lines_of(method))]
        callers = _places_above(graph.call_tree(endpoint), {line for m in with_gaps for line in _lines_of(m)})
        on_the_way = [method for method in reached if not callers.isdisjoint(_lines_of(method))]
        self._path = list(dict.fromkeys([*reached[:1], *on_the_way, *with_gaps]))
        self._others = [method for method in reached if method not in self._path]

    def path(self) -> list[Section]:
        """The handler, and the calls from it to the gaps."""
        return [self._method(method) for method in self._path]

    def surroundings(self) -> Iterator[Section]:
        yield from map(self._outline, self._types())
        yield from self._advice()
        yield from map(self._method, self._others)

    def style(self) -> Iterator[Section]:
        """One of the project's own tests: of this endpoint, else of its controller, else any."""
        ours, by_endpoint = self._endpoint, self._graph.requests_in_tests()
        nearest = sorted(by_endpoint, key=lambda each: (each != ours, each.controller != ours.controller, each.label))
        if nearest:
            request = by_endpoint[nearest[0]][0]
            source = decode((self._graph.root / request.file).read_bytes())[0]
            if test := source_of_test(source, request.method):
                yield Section("One of the project's own tests, for its style", test)

    def _method(self, method: ReachedMethod) -> Section:
        lines = self._lines(method.file)[method.first_line - 1 : method.last_line]
        numbered = enumerate(lines, method.first_line)
        marked = [text + GAP_MARK if (method.file, number) in self._gaps else text for number, text in numbered]
        return Section(f"{simple_name(method.class_name)}.{method.name}", textwrap.dedent("\n".join(marked)))

    def _types(self) -> list[JavaClass]:
        """Those that the path names, the request's first; then those in their fields, and their validators."""
        index = self._graph.index
        owners = [(index.classes_in(m.file).get(m.class_name), self._method(m).body) for m in self._path]
        named = [each for owner, text in owners if owner for each in self._named_in(owner, text)]
        found = [parent for each in named for parent in ancestry(index, each)]
        found = list(dict.fromkeys([*found, *(owner for owner, _ in owners if owner)]))
        for each in found:
            if len(found) >= MAX_TYPES:
                break
            related = [*ancestry(index, each), *self._named_in(each, self._outline(each).body)]
            found += [other for other in dict.fromkeys(related) if other not in found]
        return [each for each in found[:MAX_TYPES] if each.outer not in found]

    def _named_in(self, scope: JavaClass, text: str) -> list[JavaClass]:
        classes = (resolve_class(self._graph.index, scope, name) for name in dict.fromkeys(_TYPE_NAME.findall(text)))
        return [each for each in classes if each]

    def _outline(self, java_class: JavaClass) -> Section:
        """Fields, constants and constraints. A validator or an advice is its logic, so it is shown whole."""
        declaration, lines = java_class.declaration, self._lines(java_class.file.path)
        is_validator = any(parent.name.endswith("ConstraintValidator") for parent in declaration.supertypes)
        is_logic = is_validator or any(annotation.simple_name in ADVICE for annotation in declaration.annotations)
        kept = dict(enumerate(lines[declaration.span.line - 1 : declaration.span.end_line], declaration.span.line))
        for method in () if is_logic else declaration.methods:
            if method.has_body and declaration.span.line < method.span.line < method.span.end_line:
                text = "\n".join(kept.pop(n, "") for n in range(method.span.line, method.span.end_line + 1))
                if "private" not in method.modifiers:
                    kept[method.span.line] = re.split(r"\s*\{\s*(?:\n|$)", text, maxsplit=1)[0] + " { ... }"
        code = (kept[n] for n in sorted(kept) if kept[n].strip() and not kept[n].lstrip().startswith(("/*", "*", "//")))
        return Section(java_class.name, textwrap.dedent("\n".join(code)))

    def _advice(self) -> Iterable[Section]:
        related = self._graph.layout.related(self._endpoint.module)
        return (
            self._outline(each)
            for annotation in ADVICE
            for each in self._graph.index.classes(keys.annotated_with(annotation))
            if each.outer is None and each.file.module.name in related
        )

    def _lines(self, file: str) -> list[str]:
        if file not in self._sources:
            self._sources[file] = (self._graph.source_of(file) or "").replace("\r\n", "\n").split("\n")
        return self._sources[file]


def _lines_of(method: ReachedMethod) -> Iterator[Line]:
    return ((method.file, number) for number in range(method.first_line, method.last_line + 1))


def _places_above(node: CallNode, targets: Collection[Line]) -> set[Line]:
    """Where the methods stand that lead to a target."""
    below = {place for call in node.calls if not call.boundary for place in _places_above(call, targets)}
    return below | {(node.file, node.line)} if below or (node.file, node.line) in targets else set()
