"""`junit.xml`, for a CI system's test view. Surefire's own files list every system property, secrets included."""

import re
from itertools import groupby

from lxml import etree

from autotest.report.model import Report

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def report_junit(report: Report) -> str:
    suites = etree.Element("testsuites", name="spring-autotest", tests=str(len(report.cases)))
    for class_name, group in groupby(report.cases, lambda case: case.class_name):
        cases = list(group)
        results = [case.result for case in cases]
        attributes = {
            "name": _legal(class_name),
            "errors": "0",
            "tests": str(len(cases)),
            "failures": str(results.count("failed")),
            "skipped": str(results.count("skipped")),
        }
        suite = etree.SubElement(suites, "testsuite", attributes)
        for case in cases:
            element = etree.SubElement(suite, "testcase", classname=_legal(class_name), name=_legal(case.method))
            if case.result != "passed":
                tag = "failure" if case.result == "failed" else "skipped"
                etree.SubElement(element, tag, message=_legal(case.message))
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(suites, encoding="unicode", pretty_print=True)


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
