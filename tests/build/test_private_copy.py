import os

import pytest

from autotest.build import project_files
from autotest.build.maven.reactor import read_reactor
from autotest.build.private_copy import PrivateCopy
from autotest.model.errors import AutotestError

PROJECT = {"app/pom.xml": "<project/>", "app/src/A.java": "a", "app/target/old.class": "", "app/.git/HEAD": ""}


@pytest.fixture
def synced(tmp_path):
    def sync(overlays=None):
        copy = PrivateCopy(tmp_path / "cache/projects/slot", read_reactor(tmp_path / "app").project_files)
        copy.sync(overlays or {})
        return copy

    return sync


def test_copies_sources_but_no_build_output_history_or_report(write_tree, synced):
    write_tree(PROJECT | {"app/src/target/B.java": "", "app/out/report.json": "", "app/out/report.md": ""})
    assert sorted(synced().digests) == ["pom.xml", "src/A.java", "src/target/B.java"]


def test_follows_content_and_not_times(write_tree, synced):
    source = write_tree(PROJECT) / "app/src/A.java"
    copied = synced().path("src/A.java")
    os.utime(copied, (1, 1))
    os.utime(source)
    synced()
    assert copied.stat().st_mtime == 1

    times = source.stat()
    source.write_text("b")
    os.utime(source, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert synced().read("src/A.java") == b"b"


def test_overlays_last_one_sync(write_tree, synced):
    write_tree(PROJECT)
    assert synced({"src/A.java": b"unsaved", "src/New.java": b""}).read("src/A.java") == b"unsaved"
    copy = synced()
    assert (copy.read("src/A.java"), copy.read("src/New.java")) == (b"a", None)


def test_what_a_killed_run_left_is_repaired(write_tree, synced):
    write_tree(PROJECT)
    unfinished = synced().replaced({"pom.xml": b"derived", "src/A.java": None, ".mvn/maven.config": b"-Dtest=T"})
    unfinished.__enter__()
    copy = synced()
    assert [copy.read(name) for name in ("pom.xml", "src/A.java", ".mvn/maven.config")] == [
        b"<project/>",
        b"a",
        None,
    ]


def test_an_interrupted_sync_leaves_no_file_that_the_project_has_since_lost(write_tree, synced):
    write_tree(PROJECT)
    synced()
    with pytest.raises(AutotestError):
        synced({"src/Unsaved.java": b"", "src/A.java/cannot be written": b""})
    assert synced().read("src/Unsaved.java") is None


@pytest.mark.parametrize("damage", ["", "[]", '{"version": 1}', "\0"])
def test_a_damaged_record_is_rebuilt(write_tree, synced, damage):
    write_tree(PROJECT)
    synced()
    write_tree({"cache/projects/slot/mirror.json": damage})
    assert synced().read("src/A.java") == b"a"


def test_edits_during_a_run_are_noticed_and_do_not_reach_the_copy(write_tree, synced):
    write_tree(PROJECT)
    copy = synced()
    write_tree({"app/src/A.java": "edited", "app/pom.xml": "<project/>"})
    assert (copy.edited_since_sync(), copy.read("src/A.java")) == (["src/A.java"], b"a")


def test_links_become_files_and_loops_end(write_tree, synced):
    root = write_tree(PROJECT | {"shared/S.java": "s"})
    for name, target in {"shared": root / "shared", "loop": root / "app/src", "up": root, "dangling": "none"}.items():
        (root / "app/src" / name).symlink_to(target)
    copy = synced({"src/shared/S.java": b"changed"})
    assert sorted(copy.digests) == ["pom.xml", "src/A.java", "src/shared/S.java"]
    assert (root / "shared/S.java").read_text() == "s"


def test_parents_and_modules_outside_the_folder_keep_their_places(write_tree, synced):
    pom = """<project><parent><relativePath>../base</relativePath></parent>
        <modules><module>../lib</module></modules></project>"""
    write_tree({"app/pom.xml": pom, "base/pom.xml": "<project/>", "base/rules.xml": "", "lib/pom.xml": "<project/>"})
    write_tree({"lib/src/L.java": "l", "unrelated/U.java": ""})
    names = ["../base/pom.xml", "../base/rules.xml", "../lib/pom.xml", "../lib/src/L.java", "pom.xml"]
    assert sorted(synced().digests) == names


@pytest.mark.parametrize("above", ["<project><artifactId>other</artifactId></project>", "broken"])
def test_a_pom_that_merely_lies_above_is_no_parent(write_tree, synced, above):
    boot = "<groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId>"
    write_tree({"app/pom.xml": f"<project><parent>{boot}</parent></project>", "pom.xml": above})
    assert list(synced().digests) == ["pom.xml"]


def test_a_module_may_be_named_by_a_property(write_tree):
    pom = "<project><properties><m>web</m></properties><modules><module>${m}</module></modules></project>"
    root = write_tree({"pom.xml": pom, "web/pom.xml": "<project/>"})
    assert list(read_reactor(root).modules) == [root / "pom.xml", root / "web/pom.xml"]


def test_no_name_leads_out_of_the_copy(write_tree, synced):
    root = write_tree(PROJECT)
    with pytest.raises(AutotestError, match="outside"):
        synced({"../../../escaped.java": b""})
    assert not list(root.rglob("escaped.java"))


def test_a_project_past_the_limit_is_refused(write_tree, synced, monkeypatch):
    write_tree(PROJECT)
    monkeypatch.setattr(project_files, "MAX_FILES", 1)
    with pytest.raises(AutotestError, match="more than 1 files"):
        synced()
