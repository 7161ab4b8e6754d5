"""Exact branch counts across shards.

JaCoCo's XML says how many of a line's branches ran, not which. So each shard also keeps its execution data and the
classes that it covered in part, and the merge has JaCoCo count those again.
"""

import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from autotest.build import jacoco
from autotest.build.coverage import Coverage
from autotest.build.jdk_choice import choose_jdk
from autotest.build.jdks import installed_jdks
from autotest.build.opener import open_jar_fetcher
from autotest.build.verification import Verification
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild
from autotest.report.coverage import Lines
from autotest.system.cache_folder import cache_folder, scratch_folder
from autotest.system.safe_files import write_file
from autotest.workspace.coverage_lines import lines_of

ARCHIVE = "shard/branches.zip"  # holds N.exec, and SOURCE_FILE/CLASS.class


def shard_attachments(
    verification: Verification, own: Verification | None, modules: Iterable[ModuleBuild]
) -> Iterator[tuple[str, bytes]]:
    if verification.coverage is None:
        return
    folders = list(dict.fromkeys(folder for module in modules for folder in module.class_folders))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:

        def add(name: str, path: Path) -> None:
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)

        for number, run in enumerate((verification, own)):
            if run and run.exec_file:
                add(f"{number}.exec", run.exec_file)
        for name, file in sorted(verification.coverage.files.items()):
            if any(0 < line.branches.covered < line.branches.total for line in file.lines.values()):
                for each in file.classes:
                    paths = (folder / f"{each.name.replace('.', '/')}.class" for folder in folders)
                    if path := next((path for path in paths if path.is_file()), None):
                        add(f"{name}/{each.name}.class", path)
    yield ARCHIVE, content.getvalue()


def recount(report_folders: Sequence[Path], files: Collection[str], maven_arguments: Sequence[str]) -> Lines:
    """The lines of `files` under all the shards' tests together. Needs a JDK, and Maven to fetch JaCoCo once."""
    jdk = choose_jdk(installed_jdks(), [])
    with scratch_folder(cache_folder("merging")) as scratch:
        (cli,) = open_jar_fetcher(scratch, jdk, maven_arguments, None).jars([jacoco.CLI])
        sources = _unpack(report_folders, files, scratch)
        report = scratch / "jacoco.xml"
        jacoco.write_report(jdk, cli, sorted(scratch.glob("*.exec")), [scratch / "classes"], report)
        return lines_of(Coverage(jacoco.read_report(report, lambda source: ("", sources.get(source, source)))))


def _unpack(report_folders: Sequence[Path], files: Collection[str], scratch: Path) -> dict[str, str]:
    """Gives each source file by the name that JaCoCo has for it."""
    sources = {}
    for number, path in enumerate(folder / ARCHIVE for folder in report_folders):
        try:
            with zipfile.ZipFile(path) as archive:
                for name in archive.namelist():
                    file, _, leaf = name.rpartition("/")
                    if re.fullmatch(r"\d\.exec", name):
                        write_file(scratch, f"{number}-{name}", archive.read(name))
                    elif file in files:
                        write_file(scratch, f"classes/{leaf}", archive.read(name))
                        sources["/".join([*leaf.split(".")[:-2], file.rpartition("/")[2]])] = file
        except (OSError, zipfile.BadZipFile):
            raise AutotestError("report-unreadable", f"{path} is missing or damaged.", "Pass whole folders.") from None
    return sources
