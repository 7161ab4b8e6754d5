"""`autotest merge`: from the report folders of shards to the report and the tests of the whole audit."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autotest.audit.delivery import HELD_FOLDER
from autotest.audit.shards.classes import recount
from autotest.model.errors import AutotestError
from autotest.render.merge.merging import merge
from autotest.report.coverage import Lines
from autotest.report.folder import read_report, write_report
from autotest.report.model import Report
from autotest.report.shards import check_shards, join_reports, shared_partly
from autotest.workspace.drafts import joined_support


def merge_shards(
    folders: Sequence[Path], out: Path, *, fail_on_findings: bool = False, maven_arguments: Sequence[str] = ()
) -> Report:
    if out.resolve() in [folder.resolve() for folder in folders]:
        raise AutotestError("shards-mismatch", f"{out} holds one of the shards.", "Name another --report-dir.")
    read = [(read_report(folder), folder) for folder in folders]
    check_shards([report for report, _ in read])
    read.sort(key=lambda each: each[0].shard.index if each[0].shard else 0)
    reports = [report for report, _ in read]
    recounted: Lines = {}
    warnings = []
    if files := shared_partly(reports):
        try:
            recounted = recount([folder for report, folder in read if report.coverage], files, maven_arguments)
        except AutotestError as error:
            warnings.append(f"Branches that several shards share may be counted too low. {error}")
    joined = join_reports(reports, recounted)
    joined.test_files = _joined_tests(reports, warnings)
    joined.warnings += warnings
    joined.targets = replace(joined.targets, fail_on_findings=joined.targets.fail_on_findings or fail_on_findings)
    attachments: dict[str, str | bytes] = {f"{HELD_FOLDER}/{file}": text for file, text in joined.test_files.items()}
    for number, (_, folder) in enumerate(read, 1):
        for path in (*folder.glob("jacoco*.xml"), *folder.glob("maven-*.log")):
            attachments[f"{path.stem}-shard-{number}{path.suffix}"] = path.read_bytes()
    write_report(out, joined, attachments)
    return joined


def _joined_tests(reports: Sequence[Report], warnings: list[str]) -> dict[str, str]:
    """Several shards may have added to one support class."""
    files: dict[str, str] = {}
    for report in reports:
        for file, text in report.test_files.items():
            joined = text if files.get(file, text) == text else joined_support(files[file], text)
            if joined is None:
                warnings.append(f"Shard {report.shard} disagrees with another about {file}; run the merged tests once.")
            files[file] = joined or merge(files[file], text).text
    return dict(sorted(files.items()))
