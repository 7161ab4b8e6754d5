"""Writes a controller's tests into its class, and repairs the class first if its old tests need that."""

from collections.abc import Callable
from dataclasses import replace

from autotest.engine.repair.repairing import ClassRepair
from autotest.engine.test_files import MergedTests, TestFiles


def write_repaired(repair: ClassRepair, files: TestFiles, write: Callable[[TestFiles], MergedTests]) -> MergedTests:
    """A class whose tests all pass costs no further run. Repairs are kept only if the class then compiles."""
    written = MergedTests() if repair.former_file else write(files)
    if not (repair.former_file or written.changed):
        return written
    done = repair.run()
    if done.files:
        written = write(files.reading(done.files, is_repaired=True))
        if written.files:
            written.repaired, written.moved = done.files, done.moved
    file = files.file if written.files else repair.former_file or files.file
    for index, change in enumerate(written.changed):
        message = "\n".join(filter(None, (change.message, done.doubts.get(change.method))))
        written.changed[index] = replace(change, message=message, file=file)
    return written
