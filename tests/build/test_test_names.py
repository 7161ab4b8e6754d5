"""Results are credited whatever Surefire and JUnit call a test."""

import pytest

from autotest.build.junit_xml import read_cases
from autotest.build.opener import open_build

ORDERS = "shop.OrdersTest"


@pytest.mark.parametrize(
    ("file", "suite", "classname", "name", "expected"),
    [
        # As Surefire 3.5.4 and 3.5.6 write them with JUnit 5.7 and 5.5.
        (ORDERS, ORDERS, "get_ok()", "get_ok", (ORDERS, "get_ok")),
        (ORDERS, ORDERS, "each(int)[1]", "each(int)[1]", (ORDERS, "each")),
        (f"{ORDERS}$Empty", f"{ORDERS}$Empty", "none()", "none", (f"{ORDERS}$Empty", "none")),
        # Surefire 3.5.4 with JUnit 5.8 and 5.12, and a class's @DisplayName.
        (ORDERS, ORDERS, "The orders", "list", (ORDERS, "list")),
        (ORDERS, ORDERS, "Broken one", "", (ORDERS, "")),
        # Surefire 2.22.2.
        (ORDERS, ORDERS, f"{ORDERS}$Empty", "none", (f"{ORDERS}$Empty", "none")),
        (ORDERS, ORDERS, ORDERS, "each{int}[1]", (ORDERS, "each")),
        (ORDERS, ORDERS, ORDERS, ORDERS, (ORDERS, "")),
        # Display names that look like Java, a suffix, suites of several classes, and the default package.
        (ORDERS, ORDERS, "Orders", "list", (ORDERS, "list")),
        (ORDERS, ORDERS, "OrderController.list", "list", (ORDERS, "list")),
        (ORDERS, "The orders", "The orders", "list()", (ORDERS, "list")),
        (f"{ORDERS}-ci", f"{ORDERS}(ci)", f"{ORDERS}(ci)", "list", (ORDERS, "list")),
        ("shop.AllTests", "shop.AllTests", ORDERS, "list", (ORDERS, "list")),
        ("junit-jupiter", "JUnit Jupiter", "OrdersTest", "list()", ("OrdersTest", "list")),
        ("OrdersTest", "OrdersTest", "list()", "list", ("OrdersTest", "list")),
    ],
)
def test_a_case_gets_its_java_names(write_tree, file, suite, classname, name, expected):
    report = f'<testsuite name="{suite}"><testcase name="{name}" classname="{classname}"/></testsuite>'
    [case] = read_cases(write_tree({f"TEST-{file}.xml": report}) / f"TEST-{file}.xml", ".")
    assert (case.class_name, case.method) == expected


PARENT = """<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>parent</artifactId><version>1</version><packaging>pom</packaging>
<modules><module>web</module></modules>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency>
  <groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-test</artifactId>
  <version>2.5.15</version><scope>test</scope>
</dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version><configuration>
  <statelessTestsetReporter
      implementation="org.apache.maven.plugin.surefire.extensions.junit5.JUnit5Xml30StatelessReporter">
    <usePhrasedFileName>true</usePhrasedFileName>
    <usePhrasedTestSuiteClassName>true</usePhrasedTestSuiteClassName>
    <usePhrasedTestCaseClassName>true</usePhrasedTestCaseClassName>
    <usePhrasedTestCaseMethodName>true</usePhrasedTestCaseMethodName>
  </statelessTestsetReporter>
</configuration></plugin></plugins></build></project>"""
MODULE = """<project><modelVersion>4.0.0</modelVersion><artifactId>web</artifactId>
<parent><groupId>shop</groupId><artifactId>parent</artifactId><version>1</version></parent></project>"""
TEST = """package shop;
import org.junit.jupiter.api.*;
@DisplayName("The orders") @DisplayNameGeneration(DisplayNameGenerator.ReplaceUnderscores.class)
class OrdersTest {
    @Test void get_ok() {}
    @Test @DisplayName("lists (all) orders") void list() { Assertions.fail(); }
}
"""


@pytest.mark.jvm
def test_inherited_phrased_names_with_an_old_junit(write_tree):
    files = {
        "pom.xml": PARENT,
        "web/pom.xml": MODULE,
        "web/src/main/java/shop/Orders.java": "package shop; class Orders {}",
    }
    with open_build(write_tree({f"app/{name}": text for name, text in files.items()}) / "app") as build:
        verification = build.verify({"web/src/test/java/shop/OrdersTest.java": TEST}, with_coverage=False)
    outcomes = {(case.class_name, case.method): case.outcome for case in verification.cases}
    assert outcomes == {(ORDERS, "get_ok"): "passed", (ORDERS, "list"): "failed"}
    assert verification.not_run == ()
