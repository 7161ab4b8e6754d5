"""Has the build run the tests that a project has, while the search looks whether an edit calls for more."""

import contextlib
import dataclasses
import shutil
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autotest.audit.generating import AuditSearch
from autotest.audit.search_threads import most_jvms, result_of
from autotest.model.module_build import ModuleBuild
from autotest.secrecy.made_up import Purpose
from autotest.secrecy.module_settings import ModuleSettings
from autotest.system.safe_files import explaining_write_errors
from autotest.workspace.draft_verifier import DraftVerifier


def can_verify_early(modules: Mapping[str, ModuleBuild]) -> bool:
    """A test run replaces the settings files beside a build file if they hold secrets, and the search reads those."""
    files = (file for module in modules.values() for file in ModuleSettings.of(module).working_files)
    return most_jvms() > 1 and not any(file.scrubbed(Purpose.VERIFYING) for file in files)


@contextlib.contextmanager
def verifying_early(search: AuditSearch, checker: DraftVerifier, files: Mapping[str, str]) -> Iterator[None]:
    """The search runs on copies of the class folders meanwhile, since the build writes into them."""
    modules = search.modules
    with contextlib.ExitStack() as copies, ThreadPoolExecutor(1, "verify") as executor:
        folders = {folder for each in modules.values() for folder in (*each.class_folders, each.test_class_folder)}
        copy_of = {folder: copies.enter_context(_copied(folder)) for folder in folders}
        search.modules = {
            name: dataclasses.replace(
                module,
                class_folders=tuple(copy_of[folder] for folder in module.class_folders),
                test_class_folder=copy_of[module.test_class_folder],
            )
            for name, module in modules.items()
        }
        run = executor.submit(checker.runs.run_ahead, files, search.options.with_jacoco)
        try:
            yield
            result_of(run)
        except BaseException:
            search.stop.set()
            raise
        finally:
            search.modules = modules


@contextlib.contextmanager
def _copied(folder: Path) -> Iterator[Path]:
    """The copy lies beside the folder, since a module's sources are found from there."""
    copy = folder.with_name(f"{folder.name}-copy")
    shutil.rmtree(copy, ignore_errors=True)  # of a run that was killed
    try:
        if folder.is_dir():
            with explaining_write_errors(copy):
                shutil.copytree(folder, copy)
        yield copy
    finally:
        shutil.rmtree(copy, ignore_errors=True)
