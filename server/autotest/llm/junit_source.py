"""The tests in a JUnit class: which there are, whether they assert, and moving a model's into a class of ours."""

import re
import textwrap
from collections.abc import Collection, Iterable

from tree_sitter import Node

from autotest.java.syntax import text_of
from autotest.llm.java_tree import (
    NAMES,
    Import,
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
_COMPARING_ASSERTIONS = ("assertEquals", "assertSame", "assertArrayEquals")
_DEFAULT_INDENT = "    "


def names_of_tests(source: str) -> list[str]:
    return [name_of(method) for method in _tests(parse(source))]


def source_of_test(source: str, name: str) -> str:
    """Gives the source of the test method with this name, or "" if there is none."""
    for method in _tests(parse(source)):
        if name_of(method) == name:
            return _dedented(method)
    return ""


def helpers_used(support_class: str, test_class: str) -> str:
    """Gives the source of the support class's methods that the test class names, directly or through one of them."""
    methods = [node for node in descendants(parse(support_class)) if node.type == "method_declaration"]
    names = _names_in([parse(test_class)])
    used: list[Node] = []
    while further := [method for method in methods if name_of(method) in names and method not in used]:
        used += further
        names |= _names_in(further)
    return "\n\n".join(map(_dedented, used))


def assertionless_tests(source: str) -> list[str]:
    """Names the tests that could not fail whatever the code under test does, as far as their syntax shows."""
    root = parse(source)
    methods = {name_of(node): node for node in descendants(root) if node.type == "method_declaration"}
    return [name_of(test) for test in _tests(root) if not _asserts(test, methods)]


def keeping_tests(source: str, names: Collection[str]) -> str:
    """Removes the other tests, and the helpers and imports that only they used."""
    other_tests = [test for test in _tests(parse(source)) if name_of(test) not in names]
    source = _without(source, other_tests)
    while unused := _unused_helpers(parse(source)):  # removing one helper can leave another unused
        source = _without(source, unused)
    return _without(source, _unused_imports(parse(source)))


def skeleton_of(test_class: str, new_name: str) -> str:
    """Gives the class's context, mocks and factories under another name, with no test and no comment of ours."""
    root = parse(test_class)
    old_name = name_of(top_level_types(root)[0])
    removals = [(comment.start_byte, comment.end_byte + 1, "") for comment in _comments_after_package(root)]
    uncommented = spliced(test_class, removals)
    skeleton = _without(uncommented, _tests(parse(uncommented))).rstrip() + "\n"
    return re.sub(rf"\b{re.escape(old_name)}\b", new_name, skeleton)


def with_methods_of(skeleton: str, proposal: str) -> str:
    """Adds the proposal's imports, tests and plain helpers. Its fields and annotations would change the context."""
    skeleton_root = parse(skeleton)
    proposal_root = parse(proposal)
    body = top_level_types(skeleton_root)[0].child_by_field_name("body")
    assert body is not None
    members = body.named_children
    indent = _indent_of(skeleton, members[0]) if members else _DEFAULT_INDENT

    new_imports = ""
    for declaration in _missing_imports(skeleton_root, proposal_root):
        new_imports += "\n" + text_of(declaration.node)
    new_methods = ""
    for method in _methods_to_add(members, proposal_root):
        new_methods += "\n\n" + textwrap.indent(_dedented(method), indent)

    after_header = _end_of_header(skeleton_root)
    after_members = body.children[-2].end_byte  # the last child is the closing brace
    return spliced(skeleton, [(after_header, after_header, new_imports), (after_members, after_members, new_methods)])


def _comments_after_package(root: Node) -> list[Node]:
    """Finds the comments outside the classes, but for those above the package declaration, such as a licence."""
    packages = [node for node in root.named_children if node.type == "package_declaration"]
    package_end = packages[0].end_byte if packages else 0
    return [node for node in root.named_children if node.is_extra and node.start_byte > package_end]


def _end_of_header(root: Node) -> int:
    header = [node for node in root.named_children if node.type in ("package_declaration", "import_declaration")]
    return header[-1].end_byte if header else 0


def _missing_imports(skeleton: Node, proposal: Node) -> list[Import]:
    present = {_import_key(declaration) for declaration in imports_of(skeleton)}
    return [declaration for declaration in imports_of(proposal) if _import_key(declaration) not in present]


def _import_key(declaration: Import) -> tuple[bool, str]:
    """Two imports with one key repeat or contradict each other."""
    name = declaration.name if declaration.is_wildcard else declaration.simple_name
    return declaration.is_static, name


def _methods_to_add(members: list[Node], proposal: Node) -> list[Node]:
    taken_names = {name_of(member) for member in members}
    methods = []
    for method in _outer_methods(proposal):
        is_plain_helper = not annotations_of(method)
        if name_of(method) not in taken_names and (_is_test(method) or is_plain_helper):
            methods.append(method)
    return methods


def _is_test(method: Node) -> bool:
    return not TEST_ANNOTATIONS.isdisjoint(annotations_of(method))


def _tests(root: Node) -> list[Node]:
    return [node for node in descendants(root) if node.type == "method_declaration" and _is_test(node)]


def _outer_methods(root: Node) -> list[Node]:
    """Finds the methods of the top-level classes, and those that stand alone where the model left the class out."""
    members = list(root.named_children)
    for declaration in top_level_types(root):
        body = declaration.child_by_field_name("body")
        if body is not None:
            members.extend(body.named_children)
    return [member for member in members if member.type == "method_declaration"]


def _unused_helpers(root: Node) -> list[Node]:
    words = re.findall(r"\w+", text_of(root))  # strings too: @MethodSource names its helper in one
    helpers = [method for method in _outer_methods(root) if not annotations_of(method)]
    return [helper for helper in helpers if words.count(name_of(helper)) == 1]


def _unused_imports(root: Node) -> list[Node]:
    used = _names_in(top_level_types(root))
    return [each.node for each in imports_of(root) if not each.is_wildcard and each.simple_name not in used]


def _names_in(nodes: Iterable[Node]) -> set[str]:
    names: set[str] = set()
    for node in nodes:
        names.update(text_of(part) for part in descendants(node) if part.type in NAMES)
    return names


def _asserts(test: Node, methods: dict[str, Node]) -> bool:
    """Tells whether a test expects an exception or asserts something, itself or in the `methods` that it calls."""
    test_annotation = annotations_of(test).get("Test")
    if re.search(r"\bexpected\s*=", text_of(test_annotation)):
        return True
    pending = [test]
    seen = {name_of(test)}
    while pending:
        calls = [node for node in descendants(pending.pop()) if node.type == "method_invocation"]
        for call in calls:
            name = name_of(call)
            calls_own_method = name in methods and call.child_by_field_name("object") is None
            if calls_own_method:
                if name not in seen:
                    seen.add(name)
                    pending.append(methods[name])
            elif _ASSERTION.fullmatch(name) and not _is_empty_assertion(call):
                return True
    return False


def _is_empty_assertion(call: Node) -> bool:
    """Recognises `assertEquals(x, x)`, an `assertThat(x)` that nothing follows, and assertions on literals alone."""
    name = name_of(call)
    arguments = arguments_of(call)
    has_equal_arguments = len(arguments) > 1 and text_of(arguments[0]) == text_of(arguments[1])
    if name in _COMPARING_ASSERTIONS and has_equal_arguments:
        return True
    is_whole_statement = call.parent is not None and call.parent.type == "expression_statement"
    if name == "assertThat" and len(arguments) == 1 and is_whole_statement:
        return True
    return name.startswith("assert") and not _names_in(arguments)


def _indent_of(source: str, node: Node) -> str:
    return _leading_space(source.split("\n")[node.start_point.row])


def _leading_space(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _dedented(node: Node) -> str:
    """Gives a node's text without the indent of its last line. Its first line never has one."""
    first, *rest = text_of(node).split("\n")
    margin = _leading_space(rest[-1]) if rest else ""
    unindented = [line.removeprefix(margin) for line in rest]
    return "\n".join([first, *unindented])


def _without(source: str, nodes: list[Node]) -> str:
    """Removes each node with the white space before it, but an import leaves the blank line above its group."""
    data = source.encode(errors="replace")
    removals = []
    for node in nodes:
        before = data[: node.start_byte]
        kept = before.removesuffix(b"\n") if node.type == "import_declaration" else before.rstrip()
        removals.append((len(kept), node.end_byte, ""))
    return re.sub(r";\n{3,}", ";\n\n", spliced(source, removals))
