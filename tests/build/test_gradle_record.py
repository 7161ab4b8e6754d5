"""What one run under Gradle leaves for the next. No Gradle runs."""

from types import SimpleNamespace

from autotest.build.gradle.compilation import Compilation
from autotest.build.gradle.launcher import GradleCommand, GradleRun
from autotest.build.gradle.script_changes import ScriptChange
from autotest.build.gradle.settings import read_settings
from autotest.build.private_copy import PrivateCopy

NAMED = ScriptChange(module=".", script="build.gradle", reason="", group="g", artifact="data", is_for_given_tests=True)


def test_a_library_that_tests_name_is_declared_for_those_tests_alone(write_tree, tmp_path_factory, monkeypatch):
    root, slot = write_tree({"build.gradle": "dependencies {\n}\n"}), tmp_path_factory.mktemp("slot")
    copy = PrivateCopy(slot, read_settings(root).project_files)
    copy.sync({})
    gradle = SimpleNamespace(command=GradleCommand(("gradle",), "8.5"), arguments=[], user_home=slot)
    gradle.run = lambda folder, *_: GradleRun(True, (folder / "build.gradle").read_text())
    monkeypatch.setattr(Compilation, "_jdk", lambda _: None)
    monkeypatch.setattr(Compilation, "_resolved", lambda *_: SimpleNamespace(changes_for_errors=lambda *_: [NAMED]))

    def compilation():
        return Compilation(slot, copy, gradle, wants_optional=False, wants_servers=False)

    first = compilation()
    assert [first.declare_what_tests_name(".", []) for _ in range(2)] == [True, False]
    assert ["g:data" in first.run({"kind": kind}).log for kind in ("test", "describe")] == [True, False]
    assert (first.changes, compilation().changes) == ([NAMED], [])
