import subprocess

import pytest

from autotest.render.source_style import SourceStyle, detect_style

LICENCE = "/*\n * Copyright 2019-2024 The Shop\n */\n\n"


def source(indent="    ", header="", newline="\n"):
    text = f"{header}package a;\n\n/**\n * A class {{\n */\nclass A\n        extends B {{\n\n{indent}/** Doc. */\n"
    return f"{text}{indent}int x;\n}}\n".replace("\n", newline)


@pytest.mark.parametrize("indent", ["\t", "  ", "   ", "    "])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_majority_decides(indent, newline):
    samples = [source(" " * 8), "\ufeff" + source(indent, LICENCE, newline), source(indent, LICENCE, newline)]

    assert detect_style(samples) == SourceStyle(indent, newline, LICENCE)


def test_without_evidence_the_style_is_ours():
    assert detect_style([]) == detect_style(["", "class A {}\n", "/* never closed\n"]) == SourceStyle()


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ([LICENCE], LICENCE),
        ([LICENCE, LICENCE.replace("2019-2024", "2018")], LICENCE),
        (["// SPDX-License-Identifier: MIT\n"] * 2, "// SPDX-License-Identifier: MIT\n"),
        ([LICENCE, "", ""], ""),
        (["// A.java\n", "// B.java\n"], ""),
        (["// A.java\n"], ""),
    ],
)
def test_only_a_shared_header_is_taken(headers, expected):
    assert detect_style(source(header=header) for header in headers).header == expected


def test_apply_restyles_only_the_margin():
    text = 'package a;\n\nclass A {\n    /**\n     * Doc.\n     */\n    String a =\n            "    b";\n}\n'

    assert SourceStyle("\t", "\r\n", "// Ours\n").apply(text) == (
        '// Ours\npackage a;\n\nclass A {\n\t/**\n\t * Doc.\n\t */\n\tString a =\n\t\t\t"    b";\n}\n'
    ).replace("\n", "\r\n")


@pytest.mark.jvm
def test_text_blocks_mean_the_same_to_the_compiler(tmp_path):
    field = r'''
    // not a block: """
    static String NAME = '"' + """
            {
                "a": "\""" ",

              "b": [
                        1]
            }
          """ + """
        x
            y""";
'''
    styles = {"plain": SourceStyle(), "tabs": SourceStyle("\t", "\r\n"), "two": SourceStyle("  ")}
    fields = "".join(style.apply(field.replace("NAME", name)) for name, style in styles.items())
    main = 'public static void main(String[] a) { System.out.print(plain.equals(tabs) + " " + plain.equals(two)); }'
    (tmp_path / "A.java").write_text(f"class A {{{fields}{main}}}", newline="")

    run = subprocess.run(["java", "A.java"], cwd=tmp_path, capture_output=True, text=True)

    assert "\t\t    {" in fields
    assert run.stdout == "true true", run.stderr
