"""The editor's history of runs, as a file in the cache."""

import json

import pytest

from autotest.system.cache_folder import FOLDER_VARIABLE
from autotest.workspace.editor.history import MethodLines, RunHistory, UnconfirmedEdit, load_history, store_history

STORED = {
    "measurements": {
        ".": {
            "files": {"A.java": {"fingerprint": [7, 0], "lines": {"1": [True, 1, 2]}}},
            "reach": {"key": {"label": "GET /a", "methods": [["A.java", 1, 2]]}},
        }
    },
    "endpoints": {},
    "findings": {},
    "failures": {},
    "unconfirmed": {"ATest.java": {"module": ".", "before": "", "after": "class ATest {}"}},
    "report_stamp": "1 2",
}


@pytest.fixture
def history_file(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "cache"))
    store_history(tmp_path, RunHistory())
    [file] = (tmp_path / "cache").rglob("*.json")
    return file


def test_the_stored_format_is_read_and_written(history_file, tmp_path):
    history_file.write_text(json.dumps(STORED))
    history = load_history(tmp_path)
    assert history.measurements["."].endpoints_by_method == {"A.java": {MethodLines("A.java", 1, 2): ["GET /a"]}}
    assert history.unconfirmed == {"ATest.java": UnconfirmedEdit(".", "", "class ATest {}")}
    history_file.unlink()
    store_history(tmp_path, history)
    written = json.loads(history_file.read_text())
    assert (written.pop("passes"), written["measurements"]["."]["reach"]["key"].pop("counted")) == ({}, None)
    assert written["measurements"]["."].pop("resources") == {}
    assert written == STORED


@pytest.mark.parametrize("content", ["", "{", '{"measurements": 3}'])
def test_a_damaged_file_gives_an_empty_history(history_file, tmp_path, content):
    history_file.write_text(content)
    assert load_history(tmp_path) == RunHistory()
