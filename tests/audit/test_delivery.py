import pytest

from autotest.audit.delivery import deliver
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout, Module
from autotest.workspace.drafts import Drafts

TEST, SUPPORT = "src/test/java/a/AGeneratedTest.java", "src/test/java/b/Support.java"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "project/src/test/java/b").mkdir(parents=True)
    (tmp_path / "project" / SUPPORT).write_bytes(b"old \xe9\r\n")
    return tmp_path / "project"


def drafts_in(root, encoding="latin-1"):
    drafts = Drafts(Layout(root, "maven", (Module(".", ("src/main/java",), encoding=encoding),)))
    drafts.put(SUPPORT, drafts.read(SUPPORT) + "new")
    drafts.put(TEST, "é 中")
    return drafts


def test_files_are_written_in_the_modules_encoding(root):
    assert deliver(root, drafts_in(root), {}).written == [TEST, SUPPORT]
    assert (root / TEST).read_bytes() == b"\xe9 \\u4e2d"
    assert (root / SUPPORT).read_bytes() == b"old \xe9\r\nnew"


def test_a_file_in_another_encoding_is_not_garbled(root):
    with pytest.raises(AutotestError, match="not saved as utf-8"):
        drafts_in(root, "utf-8")


def test_an_edit_made_meanwhile_wins(root):
    drafts = drafts_in(root)
    (root / SUPPORT).write_text("the user's")
    delivery = deliver(root, drafts, {})
    assert (delivery.written, delivery.held, delivery.notices[0].code) == ([], [TEST, SUPPORT], "edited-meanwhile")
    assert (root / SUPPORT).read_text() == "the user's"
    assert not (root / TEST).exists()


def test_an_audit_that_wrote_the_same_is_no_edit(root):
    first, second = drafts_in(root), drafts_in(root)
    deliver(root, first, {})
    delivery = deliver(root, second, {})
    assert (delivery.written, delivery.notices) == ([], [])


def test_a_module_gets_all_its_files_or_none(root):
    outside = root.with_name("outside")
    outside.mkdir()
    (root / "src/test/java/a").symlink_to(outside)
    assert deliver(root, drafts_in(root), {}).notices[0].code == "outside-project"
    assert not list(outside.iterdir())
    assert (root / SUPPORT).read_bytes() == b"old \xe9\r\n"


@pytest.mark.parametrize("edit", [lambda path: path.unlink(), lambda path: path.write_text("the user's", "utf-16")])
def test_no_test_is_written_against_a_support_class_that_has_changed(root, edit):
    (root / SUPPORT).write_text("old")
    drafts = Drafts(Layout(root, "maven", (Module(".", ("src/main/java",)),)))
    drafts.put(SUPPORT, drafts.read(SUPPORT))
    drafts.put(TEST, "uses Support")
    edit(root / SUPPORT)
    delivery = deliver(root, drafts, {})
    assert (delivery.held, delivery.notices[0].code) == ([TEST], "edited-meanwhile")
    assert not (root / TEST).exists()
