"""Fixtures for every room that talks to a model."""

from pathlib import Path

import pytest

from tests.llm.scripted_server import ScriptedServer


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home folder for the code that runs in this process."""
    folder = tmp_path_factory.mktemp("home")
    (folder / ".m2").symlink_to(Path.home() / ".m2")
    monkeypatch.setattr("pathlib.Path.home", lambda: folder)
    return folder
