"""Fixtures for every room that talks to a model."""

import os
from pathlib import Path

import pytest

from tests.llm.scripted_server import ScriptedServer


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps the developer's own model settings, and so their account, out of the tests."""
    folder = tmp_path_factory.mktemp("home")
    (folder / ".m2").symlink_to(Path.home() / ".m2")
    monkeypatch.setattr("pathlib.Path.home", lambda: folder)
    for name in [name for name in os.environ if name.startswith("AUTOTEST_LLM_")]:
        monkeypatch.delenv(name)
    return folder
