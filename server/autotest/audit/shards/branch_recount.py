"""Counts branches exactly across shards.

JaCoCo's XML says how many of a line's branches ran, not which. So each shard also keeps its execution data and the
classes that it covered in part, and the merge has JaCoCo count those again.
"""

import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from autotest.build import jacoco
from autotest.build.coverage import MeasuredCoverage
from autotest.build.jdk_choice import choose_jdk
from autotest.build.jdks import installed_jdks
from autotest.build.opener import open_jar_fetcher
from autotest.build.source_locations import SourceLocation
from autotest.build.verification import Verification
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild
from autotest.report.coverage import Lines
from autotest.system.cache_folder import cache_folder, scratch_folder
from autotest.system.safe_files import write_file
from autotest.workspace.coverage_lines import lines_of

ARCHIVE = "shard/branches.zip"  # holds N.exec, and SOURCE_FILE/CLASS.class


def shard_attachments(
    verification: Verification, own_tests: Verification | None, modules: Iterable[ModuleBuild]
) -> Iterator[tuple[str, bytes]]:
    """Yields the name and the content of the archive that a shard keeps for the merge, if coverage was measured."""
    if verification.coverage is None:
        return
    files: dict[str, Path] = {}
    for number, run in enumerate((verification, own_tests)):
        if run and run.exec_file:
            files[f"{number}.exec"] = run.exec_file
    class_folders = list(dict.fromkeys(folder for module in modules for folder in module.class_folders))
    files |= _partly_covered_classes(verification.coverage, class_folders)

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, path in files.items():
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
    yield ARCHIVE, content.getvalue()


def recount(report_folders: Sequence[Path], files: Collection[str], build_arguments: Sequence[str]) -> Lines:
    """Counts the lines of `files` under all the shards' tests together. Needs a JDK, and fetches JaCoCo once."""
    jdk = choose_jdk(installed_jdks())
    with scratch_folder(cache_folder("merging")) as scratch:
        (cli,) = open_jar_fetcher(scratch, jdk, build_arguments).jars([jacoco.CLI])
        file_by_source: dict[str, str] = {}
        for number, folder in enumerate(report_folders):
            file_by_source |= _unpack(folder / ARCHIVE, number, files, scratch)
        report = scratch / "jacoco.xml"
        jacoco.write_report(jdk, cli, sorted(scratch.glob("*.exec")), [scratch / "classes"], report)

        def locate(source: str) -> SourceLocation:
            return SourceLocation(module="", file=file_by_source.get(source, source))

        return lines_of(MeasuredCoverage(jacoco.read_report(report, locate)))


def _partly_covered_classes(coverage: MeasuredCoverage, class_folders: Sequence[Path]) -> dict[str, Path]:
    """Returns the class files of the sources that have a partly covered line, by their names in the archive."""
    files = {}
    for source, file in sorted(coverage.files.items()):
        if not any(line.has_some_branches_covered for line in file.lines.values()):
            continue
        for covered_class in file.classes:
            candidates = (folder / f"{covered_class.name.replace('.', '/')}.class" for folder in class_folders)
            if path := next(filter(Path.is_file, candidates), None):
                files[f"{source}/{covered_class.name}.class"] = path
    return files


def _unpack(path: Path, shard_number: int, files: Collection[str], scratch: Path) -> dict[str, str]:
    """Unpacks one shard's execution data and the classes of `files`. Returns those files by JaCoCo's name for each."""
    file_by_source = {}
    try:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                file, _, class_file = name.rpartition("/")
                if re.fullmatch(r"\d\.exec", name):
                    write_file(scratch, f"{shard_number}-{name}", archive.read(name))
                elif file in files:
                    write_file(scratch, f"classes/{class_file}", archive.read(name))
                    package = class_file.split(".")[:-2]
                    file_by_source["/".join([*package, file.rpartition("/")[2]])] = file
    except (OSError, zipfile.BadZipFile):
        raise AutotestError("report-unreadable", f"{path} is missing or damaged.", "Pass whole folders.") from None
    return file_by_source
