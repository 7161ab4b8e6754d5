"""Every settings file opens with the same values, however it was saved."""

import codecs

import pytest

from autotest.llm.json_file import read_json_object
from autotest.report.accepted import read_accepted
from autotest.system.project_settings import read_project_settings
from autotest.system.saved_text import decode_saved

ENCODINGS = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (b"", "utf-16-le"),
    (b"", "utf-32-be"),
    (b"", "cp1252"),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("mark", "encoding"), ENCODINGS)
def test_each_kind_of_settings_file_keeps_its_values(tmp_path, mark, encoding, newline):
    files = {
        "autotest.toml": '# é\n[examples]\ncity = "Köln"\n',
        "autotest-accepted.toml": '# é\n[findings]\ncity = "Köln"\n',
        "ai.json": '{ // é\n"city": "Köln"\n}',
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(mark + text.replace("\n", newline).encode(encoding))
    assert read_project_settings(tmp_path).examples == {"city": "Köln"}
    assert read_accepted(tmp_path) == {"city": "Köln"}
    assert read_json_object(tmp_path / "ai.json", "code") == {"city": "Köln"}


@pytest.mark.parametrize("text", ["#a", "“quoted” &amp; – €", '<?xml version="1.0" encoding="gbk"?>é', "a\u2028b\fc"])
def test_the_content_never_changes_how_it_is_read(text):
    assert decode_saved(text.encode()) == text


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_an_empty_file_is_empty_text_and_no_warning(data, caplog):
    assert decode_saved(data) == ""
    assert not caplog.records
