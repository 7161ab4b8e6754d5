"""What we would ask of Windows. That Windows then does it, no test here can show."""

import locale
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import platformdirs.windows
import pytest

from autotest.build.maven.reactor import read_reactor
from autotest.build.private_copy import PrivateCopy
from autotest.model import module_build
from autotest.system import cache_folder, processes, reaper


@pytest.fixture
def on_windows(monkeypatch):
    for module in (cache_folder, processes, reaper, module_build):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x8000000, raising=False)


def test_a_tree_is_ended_by_the_systems_own_taskkill(on_windows, monkeypatch):
    commands = []
    monkeypatch.setattr(subprocess, "run", lambda command, **_: commands.append(command))
    reaper.kill_group(42)
    [[program, *arguments]] = commands
    assert (PureWindowsPath(program).is_absolute(), arguments) == (True, ["/F", "/T", "/PID", "42"])


def test_a_users_command_reaches_cmd_with_its_quotes(on_windows):
    line = 'java -cp "my lib/*" Tests'
    command, env = processes.through_shell(line)
    [(name, value)] = env.items()
    assert subprocess.list2cmdline(command).replace(f"%{name}%", value).endswith(f"/c {line}")


def test_the_jdks_tools_are_named_in_full(on_windows):
    assert module_build.Jdk(Path("jdk-17.0.2"), 17).tool("java").name == "java.exe"


def test_the_copy_leaves_most_of_a_paths_260_characters_to_the_project(on_windows, monkeypatch, tmp_path):
    local = tmp_path.resolve() / "Local"
    monkeypatch.delenv(cache_folder.FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(platformdirs, "PlatformDirs", platformdirs.windows.Windows)
    monkeypatch.setattr(platformdirs.windows, "get_win_folder", lambda _: str(local))
    project = tmp_path / "customer-relationship-management-backend-service"
    project.mkdir()
    (project / "pom.xml").write_text("<project/>")
    with cache_folder.project_slot(project) as slot:
        copy = PrivateCopy(slot, read_reactor(project).project_files).root
    assert len(str(PureWindowsPath("C:/Users/alice/AppData/Local", copy.relative_to(local)))) <= 85


@pytest.mark.parametrize(("code_page", "name"), [("cp1252", "Größe"), ("cp936", "订单"), ("cp932", "注文表")])
def test_a_childs_output_is_read_in_the_code_page_or_as_utf_8(monkeypatch, code_page, name):
    monkeypatch.setattr(locale, "getencoding", lambda: code_page)
    line = f"[ERROR] /C:/app/{name}.java:[7,2]\r\n"
    script = f"import os; os.write(1, {line.encode(code_page) + line.encode()!r})"
    assert processes.run_process([sys.executable, "-c", script], timeout_seconds=60).output == line * 2
