"""The folder in which a JVM runs the project's code."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autotest.model.module_build import ModuleBuild
from autotest.secrecy.made_up import Purpose
from autotest.secrecy.module_settings import ModuleSettings
from autotest.system.cache_folder import cache_folder


@contextlib.contextmanager
def folder_without_secrets(build: ModuleBuild, purpose: Purpose) -> Iterator[Path]:
    """The module's own folder or, if a settings file there has a secret, a twin in which that file has made-up ones."""
    files = ModuleSettings.of(build).working_files
    scrubbed = {file.name: content for file in files if (content := file.scrubbed(purpose))}
    if not scrubbed:
        yield build.directory
        return
    with tempfile.TemporaryDirectory(dir=cache_folder("scratch"), ignore_cleanup_errors=True) as parent:
        twin = Path(parent, build.directory.name)
        shutil.copytree(build.directory, twin, copy_function=os.link, ignore_dangling_symlinks=True)
        for name, content in scrubbed.items():
            (twin / name).unlink()  # it is a link to the original, which must stay as it is
            (twin / name).write_bytes(content)
        yield twin
