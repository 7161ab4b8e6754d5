"""Small generated classes about the sample `rentals`, as an earlier version of its code would have had them."""

import textwrap

from autotest.render.merge.merging import merge

PACKAGE = "com.example.rentals"
FILE = "src/test/java/com/example/rentals/generated/SomeGeneratedTest.java"


def generated(*members, imports=(), **tests):
    """With its record. Each keyword is a test's name and its statements."""
    methods = [f"@Test\nvoid {name}() {{\n{textwrap.indent(body, '    ')}\n}}" for name, body in tests.items()]
    body = textwrap.indent("\n\n".join([*members, *methods]), "    ")
    lines = "".join(f"import {name};\n" for name in imports)
    return merge(None, f"package {PACKAGE}.generated;\n\n{lines}\nclass SomeGeneratedTest {{\n\n{body}\n}}\n").text


def line_of(text, words):
    return next(number for number, line in enumerate(text.split("\n"), 1) if words in line)
