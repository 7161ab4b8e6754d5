"""The job behind `autotest merge`: makes the whole audit's report and tests from the report folders of its shards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autotest.audit.delivery import HELD_FOLDER
from autotest.audit.shards.branch_recount import recount
from autotest.model.errors import AutotestError
from autotest.render.merge.merging import merge
from autotest.report.coverage import Lines
from autotest.report.folder import read_report, write_report
from autotest.report.model import Report
from autotest.report.shards import check_shards, join_reports, shared_partly
from autotest.workspace.drafts import joined_support


@dataclass(frozen=True, slots=True)
class _ShardResult:
    folder: Path
    report: Report


def merge_shards(
    folders: Sequence[Path], out: Path, *, fail_on_findings: bool = False, maven_arguments: Sequence[str] = ()
) -> Report:
    """Joins the reports of all the shards of one audit, writes the result to `out` and returns it."""
    if out.resolve() in [folder.resolve() for folder in folders]:
        raise AutotestError("shards-mismatch", f"{out} holds one of the shards.", "Name another --report-dir.")
    shards = [_ShardResult(folder, read_report(folder)) for folder in folders]
    check_shards([shard.report for shard in shards])
    shards.sort(key=lambda shard: shard.report.shard.index if shard.report.shard else 0)
    reports = [shard.report for shard in shards]

    recounted: Lines = {}
    warnings = []
    if files := shared_partly(reports):
        measured_folders = [shard.folder for shard in shards if shard.report.coverage]
        try:
            recounted = recount(measured_folders, files, maven_arguments)
        except AutotestError as error:
            warnings.append(f"Branches that several shards share may be counted too low. {error}")
    joined = join_reports(reports, recounted)
    joined.test_files = _joined_tests(reports, warnings)
    joined.warnings += warnings
    if fail_on_findings:
        joined.targets = replace(joined.targets, fail_on_findings=True)
    write_report(out, joined, _attachments(joined, shards))
    return joined


def _attachments(joined: Report, shards: Sequence[_ShardResult]) -> dict[str, str | bytes]:
    attachments: dict[str, str | bytes] = {f"{HELD_FOLDER}/{file}": text for file, text in joined.test_files.items()}
    for number, shard in enumerate(shards, 1):
        for path in (*shard.folder.glob("jacoco*.xml"), *shard.folder.glob("maven-*.log")):
            attachments[f"{path.stem}-shard-{number}{path.suffix}"] = path.read_bytes()
    return attachments


def _joined_tests(reports: Sequence[Report], warnings: list[str]) -> dict[str, str]:
    """Several shards may have added to one support class. Where they disagree, this adds to `warnings`."""
    files: dict[str, str] = {}
    for report in reports:
        for file, text in report.test_files.items():
            earlier = files.setdefault(file, text)
            if earlier == text:
                continue
            joined = joined_support(earlier, text)
            if joined is None:
                warnings.append(f"Shard {report.shard} disagrees with another about {file}; run the merged tests once.")
            files[file] = joined or merge(earlier, text).text
    return dict(sorted(files.items()))
