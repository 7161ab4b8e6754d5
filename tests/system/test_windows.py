"""What we would ask of Windows. That Windows then does it, no test here can show."""

import subprocess
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from autotest.model import module_build
from autotest.system import processes, reaper


@pytest.fixture
def on_windows(monkeypatch):
    for module in (processes, reaper, module_build):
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
