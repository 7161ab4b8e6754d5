"""Tells whether a test's request is now sent where the endpoint's successful tests are.

A form answers a success with a redirect, and a sign-in page takes a stranger away with the same status.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping

from autotest.engine.partial_runs import PartialRun
from autotest.java.syntax import SyntaxNode, field_text, parts_of, text_of
from autotest.jvm.workbench import TestResult
from autotest.render.merge.editing import TextEdit, edited, nodes_in, syntax_of

_REDIRECTED = re.compile(r"(?i)status expected:<[^>]*> but was:<30[12378]|Redirected URL|header 'Location'")
# No request meets these, so their failure says where it was sent.
_PROBES = {
    "perform": '.andExpect(org.springframework.test.web.servlet.result.MockMvcResultMatchers.redirectedUrl("?"))',
    "exchange": '.expectHeader().valueEquals("Location", "?")',
}
_PROBED = re.compile(r"expected:<\[?\?\]?> but was:<\[?(.*?)\]?>")
_TEMPLATE = re.compile(r"\$\w+|\$\{[^}]*\}")  # in a Kotlin string
_VARYING = re.compile(r"[\w-]*\d[\w-]*|\*+")


def redirected_like_a_success(
    text: str,
    successes: Mapping[str, Collection[str]],
    outcome: PartialRun,
    run: Callable[[str, set[str]], PartialRun],
) -> dict[str, TestResult]:
    """`successes` has, for each test to look at, the successful tests of its endpoint. Returns the tests' failures."""
    methods = {field_text(node, "name"): node for node in nodes_in(syntax_of(text), "method_declaration")}
    failures = {each.method: each for each in reversed(outcome.run.results) if _REDIRECTED.search(each.message)}
    targets = {
        name: [each for test in successes.get(name, ()) if test in methods for each in _targets(methods[test])]
        for name in failures
    }
    probes = {name: probe for name in failures if targets[name] and (probe := _probe(methods[name]))}
    results = run(edited(text, probes.values()), set(probes)).run.results if probes else ()
    return {
        each.method: failures[each.method]
        for each in results
        if each.method in probes and (location := _PROBED.search(each.message))
        if any(re.fullmatch(target, location[1]) for target in targets[each.method])
    }


def _targets(test: SyntaxNode) -> Iterator[str]:
    """A pattern for each redirect that the test expects. Its ids may be others."""
    for call in nodes_in(test, "method_invocation"):
        name, arguments = field_text(call, "name"), parts_of(call.child_by_field_name("arguments"))
        is_header = name == "valueEquals" and len(arguments) == 2 and text_of(arguments[0]) == '"Location"'
        if arguments and (is_header or name.startswith("redirectedUrl")):
            # Outside the quotes stands what an earlier request made.
            pieces = _TEMPLATE.sub("*", text_of(arguments[-1])).split('"')
            target = "".join(each if index % 2 else "*" * bool(each) for index, each in enumerate(pieces))
            yield "[^/]+".join(map(re.escape, _VARYING.split(target)))


def _probe(test: SyntaxNode) -> TextEdit | None:
    """A flow may read before and after the request that it is about, and expects 200 of those reads."""
    sends = [call for call in nodes_in(test, "method_invocation") if field_text(call, "name") in _PROBES]
    call = min(sends, key=lambda each: "isOk()" in _following(each), default=None)
    return TextEdit(call.end_byte, call.end_byte, _PROBES[field_text(call, "name")]) if call else None


def _following(call: SyntaxNode) -> str:
    while call.parent and call.parent.type == "method_invocation":
        call = call.parent
    return text_of(call)
