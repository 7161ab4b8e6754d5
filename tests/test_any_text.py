"""Seeded property tests: whatever text goes into a format comes out of our reader of it unchanged."""

import json
import random
import re
from xml.sax.saxutils import escape, quoteattr

import pytest
import yaml

from autotest.audit.git_diff import changes_since
from autotest.build.junit_xml import read_cases
from autotest.build.maven.pom import read_pom
from autotest.build.maven.pom_changes import PomChange, edited_pom
from autotest.build.source_encoding import encode_source
from autotest.graph.settings_formats import UnreadableSettings, read_properties, read_yaml
from autotest.java.code import read_body, read_expression
from autotest.java.declarations import read_facts
from autotest.java.text import to_utf8
from autotest.llm.json_file import read_json_object
from autotest.model.errors import AutotestError
from autotest.render.junit.java_text import string_literal
from tests.audit.commands import PRICING, commit_all
from tests.conftest import REPOSITORY

PIECES = [
    *"\"'\\\n\t <>&#:,=]}éß店😀¥‾表",
    "\\u0022",
    "*/",
    "/*",
    "//",
    "-->",
    "]]>",
    "&amp;",
    "${a}",
    "</dependencies>",
    "a",
]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030"]


@pytest.fixture
def chance():
    return random.Random(1)


def texts(chance, count=200):
    return ["".join(chance.choices(PIECES, k=chance.randrange(9))) for _ in range(count)]


def damaged(chance, text):
    start = chance.randrange(len(text))
    return text[:start] + "".join(chance.choices(PIECES, k=2)) + text[start + chance.randrange(20) :]


def saved_xml(chance, body):
    encoding = chance.choice(ENCODINGS)
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\n{body}'
    return text.replace("\n", chance.choice(["\n", "\r\n"])).encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "latin-1", "gbk", "shift_jis", "euc_jp"])
def test_a_java_literal_means_the_same_in_any_source_encoding(chance, encoding):
    for text in texts(chance):
        saved = encode_source(string_literal(text), encoding)
        assert read_expression(saved.decode(encoding).encode()).text == text


def test_a_pom_keeps_its_values_and_its_lines_through_an_edit(chance, tmp_path):
    pom = tmp_path / "pom.xml"
    for text in texts(chance):
        parts = [
            f"<!-- {text.replace('-', '')} -->",
            f"<name note={quoteattr(text)}><![CDATA[{text.replace(']', '')}]]></name>",
            f"<properties><p>{escape(text)}</p></properties>",
            chance.choice(["", "<dependencies/>", "<dependencies>\n</dependencies >"]),
        ]
        before = saved_xml(chance, "\n".join(["<project>", *chance.sample(parts, len(parts)), "</project>"]))
        pom.write_bytes(edited_pom(before, [PomChange(".", "pom.xml", "add", "g", "new", "", "")]))
        model = read_pom(pom)
        assert (model.properties["p"], [each.artifact for each in model.dependencies]) == (text.strip(), ["new"])
        remaining = iter(pom.read_bytes())
        assert all(byte in remaining for byte in before)


def test_a_failures_message_comes_out_of_surefires_report(chance, tmp_path):
    messages = [text for text in texts(chance) if text]
    cases = "\n".join(f"<testcase name='a'><failure message={quoteattr(text)}/></testcase>" for text in messages)
    (tmp_path / "r.xml").write_bytes(saved_xml(chance, f"<testsuite>{cases}</testsuite>"))
    assert [case.message for case in read_cases(tmp_path / "r.xml", ".")] == messages


def test_yaml_values_in_every_style(chance):
    for text in texts(chance):
        style = chance.choice([None, '"', "'", "|", ">"])
        saved = yaml.dump({"a": {"b": text}}, default_style=style, allow_unicode=True).encode(
            chance.choice(ENCODINGS[:3])
        )
        assert read_yaml(to_utf8(saved).decode()) == [{"a.b": text}]


def test_json_settings_with_comments_and_trailing_commas(chance, tmp_path):
    for text in texts(chance):
        value, comment = json.dumps(text, ensure_ascii=False), re.sub(r"[\n*]", "", text)
        saved = f'{{ // {comment}\n"a": [{value}, /* {comment} */ ], {value}: 1,\n}}'
        (tmp_path / "ai.json").write_text(saved, chance.choice(ENCODINGS[:3]))
        assert read_json_object(tmp_path / "ai.json", "code") == {"a": [text], text: 1}


def test_git_names_any_changed_file_and_its_line(chance, tmp_path):
    names = {f"A{text.replace('/', '')}.java" for text in texts(chance, 40)}
    for name in names:
        (tmp_path / name).write_text("one\ntwo\n")
    commit_all(tmp_path)
    for name in names:
        (tmp_path / name).write_text("one\n++ b/Other.java\n")
    assert {name: change.lines for name, change in changes_since(tmp_path, "HEAD").items()} == dict.fromkeys(names, {2})


def test_damaged_java_still_gives_facts_that_lie_inside_the_file(chance):
    whole = (REPOSITORY / "samples/demo-springboot" / PRICING).read_text("utf-8")
    calls = 0
    for _ in range(300):
        source = damaged(chance, whole).encode()
        for method in (method for each in read_facts(source).declarations for method in each.methods):
            lines = [code.line for code in read_body(source, method).walk() if code.kind == "call"]
            assert all(method.span.line <= line <= method.span.end_line for line in lines)
            calls += len(lines)
    assert calls


def test_damaged_poms_and_settings_are_read_or_refused_with_a_cause(chance, tmp_path):
    pom = (REPOSITORY / "samples/demo-springboot/pom.xml").read_text("utf-8")
    causes = []
    for _ in range(300):
        (tmp_path / "pom.xml").write_text(damaged(chance, pom), "utf-8")
        settings = damaged(chance, "a: &a\n  b: [1, {c: 'd'}]\n---\ne:\n  <<: {f: \"g\\u00e9\"}\n")
        assert read_properties(settings)
        for read, given in ((read_pom, tmp_path / "pom.xml"), (read_yaml, settings)):
            try:
                read(given)
            except (AutotestError, UnreadableSettings) as refusal:
                causes.append(str(refusal))
    assert causes and all(causes)
