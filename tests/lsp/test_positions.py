import random

import pytest
from lsprotocol import types

from autotest.lsp.positions import LineIndex
from autotest.workspace.editor.line_map import LineMap, fingerprint
from autotest.workspace.editor.settings import EditorSettings, read_settings

PIECES = ["a", "é", "😀", "订", " ", "\n", "\n", "\r\n", "\f", "\u2028", "\x85"]


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", 8), ("utf-16", 5), ("utf-32", 4)])
def test_columns_count_in_the_agreed_units(encoding, end):
    span = LineIndex("x\f\u2028y\r\n  é😀 \r\n", encoding).span(2)
    assert span == types.Range(types.Position(1, 2), types.Position(1, end))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_an_edit_to_any_text_gives_that_text(encoding):
    choose = random.Random(7)
    for _ in range(2000):
        head, old, new, tail = ("".join(choose.choices(PIECES, k=choose.randrange(5))) for _ in range(4))
        index = LineIndex(head + old + tail, encoding)
        edit = index.edit_to(head + new + tail)
        change = types.TextDocumentContentChangePartial(range=edit.range, text=edit.new_text)
        assert index.changed(change) == head + new + tail


def test_an_edit_leaves_the_common_lines_alone():
    edit = LineIndex("a\nb\nc\n", "utf-16").edit_to("a\nb\nnew\nc\n")
    assert edit == types.TextEdit(types.Range(types.Position(2, 0), types.Position(2, 0)), "new\n")


def line_map(old, new):
    return LineMap(fingerprint(old.replace(" ", "\n")), fingerprint(new.replace(" ", "\n")))


def test_lines_are_followed_past_insertions_and_deletions():
    moved = line_map("a b c d e", "x a b d y e")
    assert [moved.current_line(line) for line in range(1, 6)] == [2, 3, None, 4, 6]


def test_a_deletion_touches_only_a_range_around_it():
    moved = line_map("a b c d e", "a b d e")
    assert (moved.has_changes(1, 2), moved.has_changes(2, 3), moved.has_changes(3, 4)) == (False, True, False)


def test_layout_is_no_change():
    moved = LineMap(fingerprint("a = 1;\nb();\n"), fingerprint("\r\n\ta=1;\r\n\r\n  b();"))
    assert (moved.current_line(1), moved.current_line(2), moved.has_changes(1, 4)) == (2, 4, False)


def test_a_wrong_setting_is_named_and_the_others_apply():
    settings, complaints = read_settings({"depth": "deep", "idleMinutes": True, "mavenProfiles": ["ci"], "other": 1})
    assert settings == EditorSettings(maven_profiles=("ci",))
    assert [complaint.split()[2] for complaint in complaints] == ["autotest.depth", "autotest.idleMinutes"]


@pytest.mark.parametrize(
    ("edited", "is_change"),
    [
        ('a("http://x"); // why\nb(\'"\');', False),
        ('a("http://x");\n/* why,\r\n   and "how" */ b(\'"\'); // "', False),
        ('a("http://x ");\nb(\'"\');', True),
        ('a("http://y");\nb(\'"\');', True),
        ('a("http://x"); /*\nb(\'"\'); */', True),
    ],
)
def test_a_comment_is_no_change(edited, is_change):
    moved = LineMap(fingerprint('{\na("http://x");\nb(\'"\');\n}'), fingerprint(f"{{\n{edited}\n}}"))
    assert moved.has_changes(1, 9) == is_change
