"""Writes verified tests into the user's tree, or holds them back where that could do harm."""

import contextlib
import hashlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from autotest.model.errors import AutotestError
from autotest.report.model import Notice
from autotest.system.cache_folder import cache_folder
from autotest.system.safe_files import confined, explaining_write_errors, write_files
from autotest.workspace.drafts import Drafts, is_test_class

HELD_FOLDER = "tests"  # where held-back tests go, below the report folder


@dataclass(slots=True)
class Delivery:
    """Which files went into the project, which were held back for the report folder, and why."""

    written: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


@contextlib.contextmanager
def writing_lock(folder: Path) -> Iterator[None]:
    """Keeps two audits from interleaving their writes to one project or report folder."""
    name = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]
    with FileLock(cache_folder("locks") / f"{name}.lock"):
        yield


def deliver(root: Path, drafts: Drafts, held_modules: Mapping[str, Notice]) -> Delivery:
    """Writes the changed drafts, except into `held_modules`. A module's files need each other: it gets all or none."""
    by_module: dict[str, list[str]] = {}
    for file in drafts.changed:
        by_module.setdefault(drafts.module_of(file), []).append(file)
    delivery = Delivery()
    with writing_lock(root):
        for module, files in by_module.items():
            pending = [file for file in files if not drafts.is_on_disk(file)]  # another audit may have been faster
            replaced = [former for former, file in drafts.replaced.items() if file in files]
            must_be_unedited = [*pending, *replaced, *_unchanged_support(drafts, module)] if pending else []
            notice = held_modules.get(module) or _edited_meanwhile(drafts, must_be_unedited)
            if notice is None:
                notice = _write(root, drafts, pending, replaced)
            if notice is None:
                delivery.written += pending
                continue
            delivery.held += files
            if notice not in delivery.notices:
                delivery.notices.append(notice)
    return delivery


def _unchanged_support(drafts: Drafts, module: str) -> list[str]:
    """Lists the support classes that the new tests were compiled against as they are on disk."""
    unchanged = sorted(drafts.files.keys() - drafts.changed.keys())
    return [file for file in unchanged if not is_test_class(file) and drafts.module_of(file) == module]


def _is_edited(drafts: Drafts, file: str) -> bool:
    try:
        return drafts.on_disk(file) != drafts.original(file)
    except AutotestError:  # saved in another encoding since
        return True


def _edited_meanwhile(drafts: Drafts, files: list[str]) -> Notice | None:
    edited = [file for file in files if _is_edited(drafts, file)]
    if not edited:
        return None
    message = f"{', '.join(edited)} changed during the audit, so its module's new tests were not written."
    return Notice("edited-meanwhile", message, "Run the audit again: it keeps your edits.")


def _write(root: Path, drafts: Drafts, files: list[str], replaced: list[str]) -> Notice | None:
    """Support classes go first, so that the project compiles even if we are killed between two files."""
    try:
        in_order = sorted(files, key=lambda file: (is_test_class(file), file))
        write_files(root, {file: drafts.encoded(file) for file in in_order})
        for file in replaced:
            with explaining_write_errors(root / file):
                confined(root, file).unlink(missing_ok=True)
    except AutotestError as error:
        return Notice(error.code, f"{error.message} The tests are in the report folder instead.", error.remedy)
    return None
