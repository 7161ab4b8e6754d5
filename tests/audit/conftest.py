import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.audit.commands import REPORT, autotest, report_of, snapshot


@dataclass
class Audited:
    root: Path
    before: dict[str, str]
    done: subprocess.CompletedProcess
    report: dict
    after: dict[str, str]


@pytest.fixture(scope="session")
def audited(copy_project):
    """One whole audit of the sample, in a folder with an awkward name. Tests leave it as they found it."""
    copied = copy_project("samples/demo-springboot")
    root = copied.rename(copied.with_name("my 'shöp' 店"))
    before = snapshot(root)
    done = autotest(root)
    assert done.returncode == 0, done.stdout + done.stderr
    return Audited(root, before, done, report_of(root / REPORT), snapshot(root))
