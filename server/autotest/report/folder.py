"""The report folder: writing every format into it, and reading a report back."""

import contextlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from autotest.model.errors import AutotestError
from autotest.report.findings import reproducer_path, script_path
from autotest.report.html import report_html
from autotest.report.json_report import report_json, to_text
from autotest.report.junit import report_junit
from autotest.report.markdown import report_markdown
from autotest.report.model import Report
from autotest.report.sarif import report_sarif
from autotest.system.safe_files import confined, write_files

DEFAULT_REPORT_FOLDER = "src/test/report"
DATA_FILE = "report-data.json"
DATA_VERSION = 1

# What an earlier run may have left. Nothing else is ever deleted, whatever a damaged data file lists.
_REPLACEABLE = re.compile(r"(maven|coverage|jacoco)[\w.-]*|(reproducers|tests|shard|model)/.+")


@dataclass(frozen=True, slots=True)
class _Data:
    version: int
    attachments: list[str]
    report: Report


_DATA = TypeAdapter(_Data)


def write_report(folder: Path, report: Report, attachments: Mapping[str, str | bytes]) -> None:
    """Writes only what differs, and removes what an earlier run attached and this one does not.

    `report` and `attachments` must be redacted already.
    """
    files = dict(attachments)
    for finding in (*report.open_findings, *report.open_earlier_findings):
        if (path := reproducer_path(finding)) and finding.reproducer:
            files[path] = finding.reproducer
        if (path := script_path(finding)) and finding.script:
            files[path] = finding.script
    stale = [name for name in _attached_before(folder) if name not in files and _REPLACEABLE.fullmatch(name)]
    # Only a merge needs the sources again.
    kept = report if report.shard else replace(report, sources={}, test_files={})
    data = _DATA.dump_python(_Data(DATA_VERSION, sorted(files), kept), mode="json")
    files |= {
        "report.md": report_markdown(report),
        "report.html": report_html(report),
        "report.sarif": to_text(report_sarif(report)),
        "junit.xml": report_junit(report),
        DATA_FILE: json.dumps(data, ensure_ascii=False, separators=(",", ":")) + "\n",
        "report.json": to_text(report_json(report)),  # last: a script that finds it new finds the rest new too
    }
    write_files(folder, self_ignoring(folder) | files)
    for name in stale:
        _remove(folder, name)


def self_ignoring(folder: Path) -> dict[str, str | bytes]:
    """The file that keeps a new folder out of git. One that holds something already may be meant to be checked in."""
    return {} if folder.is_dir() and any(folder.iterdir()) else {".gitignore": "*\n"}


def read_report(folder: Path) -> Report:
    """With per-line coverage. Only a shard's report has `sources` and `test_files`."""
    return _read_data(folder).report


def _read_data(folder: Path) -> _Data:
    path = folder / DATA_FILE
    try:
        document = json.loads(path.read_bytes())
        if document["version"] > DATA_VERSION:
            raise AutotestError("report-unreadable", f"{path} is of a later version.", "Upgrade autotest.")
        return _DATA.validate_python(document)
    except (FileNotFoundError, NotADirectoryError):
        problem = f"{folder} holds no report: {DATA_FILE} is missing."
    except (ValueError, KeyError, TypeError, RecursionError):
        problem = f"{path} is damaged."
    raise AutotestError("report-unreadable", problem, "Name a whole folder that 'autotest audit' wrote.")


def _attached_before(folder: Path) -> list[str]:
    try:
        names = json.loads((folder / DATA_FILE).read_bytes())["attachments"]
        return [name for name in names if isinstance(name, str) and ".." not in Path(name).parts]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return []


def _remove(folder: Path, name: str) -> None:
    with contextlib.suppress(OSError, AutotestError):
        confined(folder, name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            confined(folder, parent).rmdir()
