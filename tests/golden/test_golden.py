"""What users get, byte for byte. `scripts/renew-golden` records a change; read its diff as a reviewer would."""

import shutil
from pathlib import Path

import pytest

from tests.golden.projects import PROJECTS

pytestmark = pytest.mark.jvm
EXPECTED = Path(__file__).with_name("expected")
SLOW = ("rentals",)  # its flows are checked in CI


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in PROJECTS])
def test_the_output_is_the_recorded_one(name, golden_audit, request):
    folder, output = EXPECTED / name, golden_audit(name).output
    if request.config.getoption("--renew-golden"):
        shutil.rmtree(folder, ignore_errors=True)
        for file, content in output.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(content)

    recorded = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    assert sorted(output) == sorted(recorded)
    for file, content in output.items():
        assert content.decode() == recorded[file].read_bytes().decode(), f"{file} changed: see scripts/renew-golden"
