import zipfile

import pytest

from autotest.build.maven.missing_libraries import ResolvedModule
from autotest.build.maven.pom import read_pom
from autotest.build.maven.pom_changes import PomChange, edited_pom
from autotest.build.maven.surefire import plain_run_obstacle, unblocked_pom
from autotest.build.runner_settings import required_tags
from autotest.build.source_encoding import encode_source

STARTER = ["spring-test:6", "spring-boot-test-autoconfigure:3", "mockito-core:5", "json-path:2", "hamcrest:3"]
JUPITER = ["junit-jupiter-api:5.9", "junit-jupiter-engine:5.9"]
WEB = ["spring-webmvc:6", "tomcat-embed-core:10"]
ADD = PomChange(".", "pom.xml", "add", "g", "a", "", "")
POM = """<?xml version="1.0" encoding="ENCODING"?>
<project>
  <!-- <dependencies> für später </dependencies> -->
  <dependencyManagement><dependencies/></dependencyManagement>
  <dependencies>
    <dependency><artifactId>old</artifactId></dependency> <!-- keep -->
@  </dependencies>
</project>
"""
ADDED = """    <dependency>
      <groupId>g</groupId>
      <artifactId>a</artifactId>
      <scope>test</scope>
    </dependency>
"""


def surefire(inside):
    return f"<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId>{inside}</plugin></plugins></build>"


@pytest.fixture
def model_of(write_tree):
    return lambda inside: read_pom(write_tree({"pom.xml": f"<project>{inside}</project>"}) / "pom.xml")


@pytest.fixture
def changes(tmp_path, model_of):
    def judge(jars, boot="3.5.0", pom="", wants_optional=False, classes=None, web=WEB):
        paths = []
        for artifact, version in (jar.split(":") for jar in [*jars, *web]):
            paths.append(tmp_path / artifact / version / f"{artifact}-{version}.jar")
            paths[-1].parent.mkdir(parents=True, exist_ok=True)
            with zipfile.ZipFile(paths[-1], "w") as archive:
                archive.writestr((classes or {}).get(artifact, "README"), "")
        module = ResolvedModule(
            name=".",
            pom="pom.xml",
            model=model_of(pom),
            class_path=paths,
            boot_version=boot,
            is_surefire_pinned=True,
            class_folder=tmp_path / "classes",
        )
        found = module.needed_changes(wants_optional)
        return [f"{change.kind} {change.artifact} {change.version}".strip() for change in found]

    return judge


def test_a_complete_class_path_needs_nothing(changes):
    assert changes([*STARTER, *JUPITER]) == []
    assert changes([*STARTER, "junit:4.12"], boot="2.0.3.RELEASE", pom=surefire("<version>2.12.4</version>")) == []


def test_a_managed_dependency_gets_no_version(changes):
    managed = """<dependencyManagement><dependencies><dependency><groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-starter-test</artifactId><version>3.5.0</version>
        </dependency></dependencies></dependencyManagement>"""
    assert changes([], pom=managed) == ["add spring-boot-starter-test"]


@pytest.mark.parametrize("stack", ["webmvc", "webflux"])
def test_boot_4_needs_the_starter_of_its_web_stack(changes, stack):
    found = changes([*STARTER, *JUPITER, "spring-security-web:7"], boot="4.0.1", web=[f"spring-{stack}:7"])
    assert found == [f"add spring-boot-starter-{stack}-test 4.0.1", "add spring-boot-starter-security-test 4.0.1"]


def test_a_library_module_without_spring_mvc_gets_it_for_its_tests(changes):
    assert changes([*STARTER, *JUPITER], web=["jakarta.servlet-api:6"]) == ["add spring-boot-starter-web 3.5.0"]
    assert changes([*STARTER, *JUPITER], web=["spring-webflux:6"]) == []


def test_a_library_excluded_from_the_starter_is_added_by_itself(changes):
    pom = "<dependencies><dependency><artifactId>spring-boot-starter-test</artifactId></dependency></dependencies>"
    jars = [jar for jar in STARTER if "json-path" not in jar]
    assert changes([*jars, *JUPITER, "spring-core:6.2.0"], pom=pom) == ["add json-path 2.9.0"]


def test_security_test_comes_only_on_request_or_with_required_ones(changes):
    secured = [*STARTER, *JUPITER, "spring-security-web:6.5.1"]
    assert changes(secured) == []
    assert changes(secured, wants_optional=True) == ["add spring-security-test 6.5.1"]
    assert "add spring-security-test 6.5.1" in changes(["spring-security-web:6.5.1"])


def test_an_old_surefire_is_replaced_for_junit_5(changes):
    old = surefire("<version>2.19.1</version>")
    assert changes([*STARTER, *JUPITER], pom=old) == ["surefire maven-surefire-plugin 3.2.5"]


def test_spring_without_boot_gets_the_single_libraries(changes):
    assert {"add spring-test 6.2.0", "add junit-jupiter 5.11.4"} < set(changes(["spring-core:6.2.0"], boot=""))


def test_a_library_hidden_by_an_all_in_one_jar_is_put_first(changes):
    classes = dict.fromkeys(["mockito-all", "mockito-core"], "org/mockito/Mockito.class")
    assert changes(["mockito-all:1.10", *STARTER, *JUPITER], classes=classes) == ["add-first mockito-core 5"]
    assert changes([*STARTER, "mockito-all:1.10", *JUPITER], classes=classes) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("declared", "codec"),
    [("UTF-8", "utf-8"), ("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16"), ("GBK", "gbk"), ("UTF-8", "latin-1")],
)
def test_an_edit_keeps_every_other_byte(declared, codec, newline):
    def saved(addition):
        return POM.replace("ENCODING", declared).replace("@", addition).replace("\n", newline).encode(codec, "replace")

    assert edited_pom(saved(""), [ADD]) == saved(ADDED)


@pytest.mark.parametrize(
    "inside", ["", "<dependencies/>", "<dependencies></dependencies>", "<profiles><dependencies/></profiles>"]
)
def test_the_dependencies_element_is_made_where_it_lacks(inside, write_tree):
    edited = edited_pom(f"<project>{inside}</project>".encode(), [ADD])
    model = read_pom(write_tree({"pom.xml": edited}) / "pom.xml")
    assert [dependency.artifact for dependency in model.dependencies] == ["a"]


def test_a_declared_library_is_moved_and_not_declared_twice():
    first, second = (f"\n  <dependency><artifactId>{name}</artifactId></dependency>" for name in ("all", "a"))
    change = PomChange(".", "pom.xml", "add-first", "g", "a", "", "")
    edited = edited_pom(f"<project><dependencies>{first}{second}\n</dependencies></project>".encode(), [change])
    assert edited.decode() == f"<project><dependencies>{second}{first}\n</dependencies></project>"


def test_a_skip_in_the_default_execution_is_overridden(model_of):
    execution = """<executions><execution><id>default-test</id>
        <configuration><skip>{}</skip></configuration></execution></executions>"""
    inside = surefire(execution.format("true"))
    unblocked = unblocked_pom(f"<project>{inside}</project>".encode(), model_of(inside))
    assert unblocked.decode() == f"<project>{surefire(execution.format('false'))}</project>"


@pytest.mark.parametrize(
    ("pattern", "is_obstacle"), [("**/*Spec.java", True), ("**/*Test.java", False), ("**/*Test.*", False)]
)
def test_includes_that_miss_our_tests_are_reported(model_of, pattern, is_obstacle):
    model = model_of(surefire(f"<configuration><includes><include>{pattern}</include></includes></configuration>"))
    assert (plain_run_obstacle(".", model) is not None) == is_obstacle


@pytest.mark.parametrize(
    ("expression", "tags"),
    [("", ()), ("dev", ("dev",)), ("a, b", ("a",)), ("a & (b | c) & !d", ("a", "b")), ("!slow", ()), ("${unset}", ())],
)
def test_tags_that_satisfy_the_groups(expression, tags):
    assert required_tags(expression) == tags


def test_a_pom_may_use_the_character_names_of_html(model_of):
    model = model_of("<properties><author>S&oslash;ren &amp; <![CDATA[&oslash;]]></author></properties>")
    assert model.properties == {"author": "Søren & &oslash;"}


def test_text_outside_the_source_encoding_is_escaped():
    assert encode_source('"é店😀"', "latin-1") == b'"\xe9\\u5e97\\ud83d\\ude00"'


@pytest.mark.parametrize(
    ("used", "jars", "is_added"),
    [
        ("java/lang/ThreadLocal", ["mockito-core:4.5.1"], True),
        ("java/lang/String", ["mockito-core:4.5.1"], False),
        ("java/lang/ThreadLocal", ["mockito-core:5.2.0"], False),
        ("java/lang/ThreadLocal", ["mockito-core:4.5.1", "powermock-core:2.0.9"], False),
    ],
)
def test_static_mocks_are_added_only_where_they_are_of_use(changes, tmp_path, used, jars, is_added):
    (tmp_path / "classes").mkdir()
    (tmp_path / "classes/CurrentUser.class").write_text(used)

    assert ("add mockito-inline 4.5.1" in changes(jars, boot="2.7.5", wants_optional=True)) == is_added
