"""Surefire's and JaCoCo's XML, as tools and people really save it."""

import pytest

from autotest.build.coverage import Count
from autotest.build.jacoco import read_report, without_clashes
from autotest.build.junit_xml import read_cases
from autotest.build.source_locations import SourceLocation
from autotest.build.xml_files import BadXml, stream
from autotest.model.errors import AutotestError

SUREFIRE = """<?xml version="1.0" encoding="ENCODING"?>
<!-- saved by hand -->
<testsuite tests="0">
  <properties><property name="password" value="hunter2"/></properties>
  <testcase classname="a.ATest$Inner" name="grüße(int)[1]" time="1,200.5"/>
  <testcase classname="a.ATest" name="off"><skipped/></testcase>
  <testcase classname="a.ATest" name="flaky"><flakyFailure message="once"/></testcase>
  <testcase classname="a.ATest" name="starts"><error message="No context"><![CDATA[No context <!ENTITY
Caused by: a.Missing: bean]]></error></testcase>
</testsuite>
"""
JACOCO = """<?xml version="1.0" encoding="ENCODING"?>
<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report name="r"><group name="g"><package name="a/b">
  <class name="a/b/Größe$1"><method name="run" desc="()V"/><counter type="LINE" missed="1" covered="2"/></class>
  <sourcefile name="Größe.java"><line nr="3" ci="2"/><line nr="4" mi="1" mb="2"/></sourcefile>
</package></group></report>
"""
SAVED_AS = [
    ("UTF-8", "utf-8"),
    ("UTF-8", "utf-8-sig"),
    ("UTF-16", "utf-16"),
    ("UTF-8", "utf-16"),
    ("ISO-8859-1", "latin-1"),
]


def locate(source):
    return SourceLocation(".", f"src/{source}")


@pytest.fixture(params=SAVED_AS, ids="-".join)
def saved(request, write_tree):
    declared, codec = request.param
    return lambda text: (
        write_tree({"r.xml": text.replace("ENCODING", declared).replace("\n", "\r\n").encode(codec)}) / "r.xml"
    )


def test_surefire_outcomes(saved):
    cases = list(read_cases(saved(SUREFIRE), "."))
    assert [(case.method, case.outcome) for case in cases] == [
        ("grüße", "passed"),
        ("off", "skipped"),
        ("flaky", "failed"),
        ("starts", "failed"),
    ]
    assert cases[0].class_name == "a.ATest$Inner"
    assert cases[3].message == "No context\nCaused by: a.Missing: bean"


def test_jacoco_with_groups_a_doctype_and_missing_counters(saved):
    [(name, file)] = read_report(saved(JACOCO), locate).items()
    assert name == "src/a/b/Größe.java"
    assert {n: (line.is_covered, line.branches) for n, line in file.lines.items()} == {
        3: (True, Count()),
        4: (False, Count(0, 2)),
    }
    [inner] = file.classes
    assert (inner.name, inner.lines, inner.methods[0].first_line) == ("a.b.Größe$1", Count(2, 3), None)


@pytest.mark.parametrize("shift", range(4))
def test_a_flood_of_output_is_passed_over_wherever_it_ends(write_tree, shift):
    start = '<testsuite><testcase name="a"><system-out><![CDATA['
    flood = start.ljust(12 * 2**20 - shift, "x") + "]]></system-out></testcase>"
    report = write_tree({"r.xml": f'{flood}<testcase name="b"><failure/></testcase></testsuite>'}) / "r.xml"
    assert [case.outcome for case in read_cases(report, ".")] == ["passed", "failed"]
    assert [len(output.text) < 3 * 2**20 for output in stream(report, "system-out")] == [True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (SUREFIRE[:300], "line"),
        ('<!DOCTYPE t [<!ENTITY e SYSTEM "other.txt">]><t><testcase name="&e;"/></t>', "entities"),
        ('<?style?><!DOCTYPE t [%p; <!ENTITY e "a">]><t><testcase name="&e;"/></t>', "entities"),
        (f'<!--{"x" * 300_000}--><!DOCTYPE t [<!ENTITY e "a">]><t><testcase name="&e;"/></t>', "entities"),
    ],
    ids=["empty", "cut off", "entity", "entity after an instruction", "entity after a long comment"],
)
def test_unreadable_reports_name_the_cause(write_tree, text, cause):
    report = write_tree({"r.xml": text, "other.txt": "never read"}) / "r.xml"
    with pytest.raises(BadXml, match=cause):
        list(read_cases(report, "."))
    with pytest.raises(AutotestError, match=cause):
        read_report(report, locate)


def test_modules_with_a_class_of_one_name_get_separate_reports(write_tree):
    root = write_tree({"a/x/App.class": "", "b/x/App.class": "", "c/x/Other.class": ""})
    assert without_clashes([root / name for name in "abcd"]) == [[root / "a", root / "c"], [root / "b"]]
