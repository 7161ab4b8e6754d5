"""The tests in a JUnit class: which there are, whether they assert, and moving a model's into a class of ours."""

import re
import textwrap
from collections.abc import Collection, Iterator

from tree_sitter import Node

from autotest.java.syntax import text_of
from autotest.llm.java_tree import (
    NAMES,
    annotations_of,
    arguments_of,
    descendants,
    imports_of,
    name_of,
    parse,
    spliced,
    top_level_types,
)

TEST_ANNOTATIONS = frozenset({"Test", "ParameterizedTest", "RepeatedTest", "TestFactory"})
_ASSERTION = re.compile(r"assert(?!DoesNotThrow|All)\w*|andExpect(All)?|verify\w*|should\w*|expect[A-Z]\w*|fail")
_SAME_TWICE = ("assertEquals", "assertSame", "assertArrayEquals")


def names_of_tests(source: str) -> list[str]:
    return [name_of(method) for method in _tests(parse(source))]


def source_of_test(source: str, name: str) -> str:
    return next((_dedented(method) for method in _tests(parse(source)) if name_of(method) == name), "")


def assertionless_tests(source: str) -> list[str]:
    """Those that could not fail whatever the code under test does, as far as their syntax shows."""
    root = parse(source)
    methods = {name_of(node): node for node in descendants(root) if node.type == "method_declaration"}
    return [name_of(test) for test in _tests(root) if not _asserts(test, methods)]


def keeping_tests(source: str, names: Collection[str]) -> str:
    """Without the other tests, and without the helpers and imports that only they used."""
    source = _without(source, [test for test in _tests(parse(source)) if name_of(test) not in names])
    while unused := _unused_helpers(parse(source)):
        source = _without(source, unused)
    root = parse(source)
    used = {text_of(node) for part in top_level_types(root) for node in descendants(part) if node.type in NAMES}
    return _without(source, [i.node for i in imports_of(root) if not i.is_wildcard and i.simple_name not in used])


def skeleton_of(test_class: str, new_name: str) -> str:
    """The class's context, mocks and factories under another name, with no test and no comment of ours."""
    root = parse(test_class)
    old_name = name_of(top_level_types(root)[0])
    header_end = next((node.end_byte for node in root.named_children if node.type == "package_declaration"), 0)
    notes = [node for node in root.named_children if node.is_extra and node.start_byte > header_end]
    bare = spliced(test_class, [(note.start_byte, note.end_byte + 1, "") for note in notes])
    bare = _without(bare, _tests(parse(bare))).rstrip() + "\n"
    return re.sub(rf"\b{re.escape(old_name)}\b", new_name, bare)


def with_methods_of(skeleton: str, proposal: str) -> str:
    """Adds the proposal's imports, tests and plain helpers. Its fields and annotations would change the context."""
    ours, theirs = parse(skeleton), parse(proposal)
    body = top_level_types(ours)[0].child_by_field_name("body")
    assert body is not None
    taken = {name_of(member) for member in body.named_children}
    indent = next((_indent(skeleton, member) for member in body.named_children), "    ")
    methods = [
        textwrap.indent(_dedented(method), indent)
        for method in _outer_methods(theirs)
        if name_of(method) not in taken and (_is_test(method) or not annotations_of(method))
    ]
    imported = {(i.is_static, i.name if i.is_wildcard else i.simple_name) for i in imports_of(ours)}
    imports = [
        text_of(i.node)
        for i in imports_of(theirs)
        if (i.is_static, i.name if i.is_wildcard else i.simple_name) not in imported
    ]
    header = [node for node in ours.named_children if node.type in ("package_declaration", "import_declaration")]
    after_header, after_members = header[-1].end_byte if header else 0, body.children[-2].end_byte
    edits = [
        (after_header, after_header, "".join(f"\n{line}" for line in imports)),
        (after_members, after_members, "".join(f"\n\n{method}" for method in methods)),
    ]
    return spliced(skeleton, edits)


def _is_test(method: Node) -> bool:
    return not TEST_ANNOTATIONS.isdisjoint(annotations_of(method))


def _tests(root: Node) -> list[Node]:
    return [node for node in descendants(root) if node.type == "method_declaration" and _is_test(node)]


def _outer_methods(root: Node) -> Iterator[Node]:
    """Of the top-level classes, or standing alone where the model left the class out."""
    bodies = [node.child_by_field_name("body") for node in top_level_types(root)]
    for holder in (root, *filter(None, bodies)):
        yield from (node for node in holder.named_children if node.type == "method_declaration")


def _unused_helpers(root: Node) -> list[Node]:
    words = re.findall(r"\w+", text_of(root))  # strings too: @MethodSource names its helper in one
    plain = (method for method in _outer_methods(root) if not annotations_of(method))
    return [method for method in plain if words.count(name_of(method)) == 1]


def _asserts(test: Node, methods: dict[str, Node]) -> bool:
    if re.search(r"\bexpected\s*=", text_of(annotations_of(test).get("Test"))):
        return True
    pending, seen = [test], {name_of(test)}
    while pending:
        for call in (node for node in descendants(pending.pop()) if node.type == "method_invocation"):
            name = name_of(call)
            if name in methods and call.child_by_field_name("object") is None:
                if name not in seen:
                    seen.add(name)
                    pending.append(methods[name])
            elif _ASSERTION.fullmatch(name) and not _is_empty_assertion(call):
                return True
    return False


def _is_empty_assertion(call: Node) -> bool:
    name, arguments = name_of(call), arguments_of(call)
    if name in _SAME_TWICE and len(arguments) > 1 and text_of(arguments[0]) == text_of(arguments[1]):
        return True
    if name == "assertThat" and len(arguments) == 1 and call.parent and call.parent.type == "expression_statement":
        return True
    is_constant = not any(node.type in NAMES for argument in arguments for node in descendants(argument))
    return name.startswith("assert") and is_constant


def _indent(source: str, node: Node) -> str:
    line = source.split("\n")[node.start_point.row]
    return line[: len(line) - len(line.lstrip())]


def _dedented(node: Node) -> str:
    first, *rest = text_of(node).split("\n")
    margin = rest[-1][: len(rest[-1]) - len(rest[-1].lstrip())] if rest else ""
    return "\n".join([first, *(line.removeprefix(margin) for line in rest)])


def _without(source: str, nodes: list[Node]) -> str:
    """Each node goes with the white space before it, but an import leaves the blank line above its group."""
    data = source.encode(errors="replace")
    edits = []
    for node in nodes:
        if node.type == "import_declaration":
            edits.append((len(data[: node.start_byte].removesuffix(b"\n")), node.end_byte, ""))
        else:
            edits.append((len(data[: node.start_byte].rstrip()), node.end_byte, ""))
    return re.sub(r";\n{3,}", ";\n\n", spliced(source, edits))
