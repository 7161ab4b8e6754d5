"""How the extension would find Python on Windows. That Windows then starts it, no test here can show."""

import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.editors  # needs the extension's node_modules

CLIENT = Path(__file__).parents[2] / "client-vscode"


def test_python_from_the_microsoft_store_is_found(tmp_path):
    (tmp_path / "WindowsApps").mkdir()
    (tmp_path / "WindowsApps/python3.exe").touch()
    (tmp_path / "server.whl").touch()
    bundle = tmp_path / "installation.cjs"
    build = [CLIENT / "node_modules/.bin/esbuild", "src/installation.ts", "--format=cjs", f"--outfile={bundle}"]
    subprocess.run(build, cwd=CLIENT, check=True)
    command = ["node", Path(__file__).with_name("store_alias.cjs"), bundle, tmp_path]
    assert subprocess.check_output(command, text=True) == "python3.exe\n"
