"""What is done without Maven must come out as Maven would have made it."""

import os
import shutil

import pytest

from autotest.build.errors import CompileFailed
from autotest.build.interface import BuildOptions
from autotest.build.opener import open_build

pytestmark = pytest.mark.jvm

TOKENS = "common/src/main/java/com/example/helpdesk/security/TokenService.java"  # with Lombok
TICKETS = "features/tickets/src/main/java/com/example/helpdesk/ticket/TicketServiceImpl.java"
ANONYMOUS = "new Object() {}.toString(); "
SAVING = "save(ticket);"


def classes_of(module):
    folders = module.class_folders
    return {file.relative_to(each): file.read_bytes() for each in folders for file in each.rglob("*.class")}


@pytest.fixture(scope="module")
def build(copy_project):
    with open_build(copy_project("samples/multi-module")) as opened:
        opened.compile(["app"])
        yield opened


def compile_after(build, edits, told=None):
    """Gives the module and how often Maven ran. `told` names the files whose edits are said to lie inside methods."""
    before, starts = {file: build.digests[file] for file in told or edits}, build.maven.starts
    for file, (old, new) in edits.items():
        text = (build.root / file).read_text()
        assert old in text
        (build.root / file).write_text(text.replace(old, new))
    build.sync()
    build.compile_edited_methods(before)
    return build.compile(["app"])["app"], build.maven.starts - starts


def test_edits_inside_methods_give_the_classes_that_maven_makes(build):
    original = classes_of(build.compile(["app"])["app"])
    module, runs = compile_after(build, {TOKENS: ('"|"', '"/"'), TICKETS: (SAVING, ANONYMOUS * 2 + SAVING)})
    assert (runs, len(classes_of(module))) == (0, len(original) + 2)
    module, runs = compile_after(build, {TICKETS: (ANONYMOUS * 2, ANONYMOUS)})
    by_javac = classes_of(module)
    assert (runs, len(by_javac)) == (0, len(original) + 1)

    for folder in module.class_folders:
        shutil.rmtree(folder)
    build.sync()
    assert classes_of(build.compile(["app"])["app"]) == by_javac != original


def test_maven_compiles_if_another_file_has_changed_too_and_removes_the_classes_that_javac_added(build):
    count = len(classes_of(build.compile(["app"])["app"]))
    assert compile_after(build, {TOKENS: ("Mac mac =", f"{ANONYMOUS}Mac mac =")})[1] == 0

    module, runs = compile_after(build, {TOKENS: (ANONYMOUS, ""), TICKETS: ("= 5;", "= 6;")}, told=[TOKENS])

    assert (runs, len(classes_of(module))) == (1, count)


def test_maven_compiles_if_something_has_changed_a_class_after_its_compiler(build):
    [woven] = (file for each in build.compile(["app"])["app"].class_folders for file in each.rglob("Ticket.class"))
    os.utime(woven)
    assert compile_after(build, {TICKETS: ("No such ticket", "Not there")})[1] == 1


def test_an_edit_that_does_not_compile_gets_mavens_message(build):
    with pytest.raises(CompileFailed, match=r"TicketServiceImpl\.java:\d+: cannot find symbol"):
        compile_after(build, {TICKETS: (SAVING, "missing();")})
    compile_after(build, {TICKETS: ("missing();", SAVING)})


def test_a_library_that_brings_no_other_is_put_on_the_class_path_as_maven_would(copy_project):
    project, options = copy_project("samples/rentals"), BuildOptions(add_test_dependencies=True)
    pom = project / "pom.xml"
    with open_build(project, options) as complete:
        expected = complete.compile(["."])["."].libraries
    before, _, after = pom.read_text().rpartition("<dependency>")
    assert "spring-security-test" in after
    pom.write_text(before + after.partition("</dependency>")[2])

    with open_build(project, options) as build:
        libraries = build.compile(["."])["."].libraries
        assert (len(build.missing_dependencies), build.maven.starts) == (1, 1)

    assert libraries == expected
