import re

import pytest

from autotest.java.syntax import parse
from autotest.lsp.branches import missing_outcome
from autotest.report.coverage import Line

# A comment gives each measured line: + ran, - did not, and 1/2 is the line in question with its branches.
CASES = {
    "`a > 0` is never true": "if (a > 0) { // 1/2\n f(); // -\n }",
    "`a > 1` is never false": "if (a > 1) { // 1/2\n f(); // +\n }",
    "`a && b` is never false": "if (a && b) { // 2/4\n return; // +\n }\n g(); // -",
    "`a || b` is never false": "if (a || b) // 2/4\n f(); // +\n else\n g(); // -",
    "No test takes 1 of 4 outcomes of `a && b`": "if (a && b) { // 3/4\n f(); // +\n }\n g(); // +",
    "No test takes 1 of 2 outcomes of `a`": "if (a) f(); // 1/2",
    "No test takes 1 of 2 outcomes of `b`": "int n = b ? 1 : 2; // 1/2",
    "`s` never takes `case B`, `default`": "switch (s) { // 1/3\n case A -> f(); // +\n case B -> g(); // -\n"
    " default -> h(); // -\n }",
    "The loop's body never runs": "for (Item i : items) { // 1/2\n f(); // -\n }",
    "No test takes 1 of 2 outcomes of this line": "return a == b; // 1/2",
}


@pytest.mark.parametrize("expected", CASES)
def test_the_missing_outcome_is_named_only_where_the_lines_prove_it(expected):
    source = f"class C {{ void m() {{\n{CASES[expected]}\n}} }}"
    lines = {}
    for number, text in enumerate(source.split("\n"), 1):
        if found := re.search(r"// (?:([+-])|(\d)/(\d))", text):
            lines[number] = Line(found[1] == "+") if found[1] else Line(True, int(found[2]), int(found[3]))
    assert missing_outcome(parse(source.encode()).root_node, 2, lines.get) == expected
