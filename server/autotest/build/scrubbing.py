"""The settings files with made-up secrets that the generated tests get when the build tool runs them."""

from collections.abc import Sequence
from pathlib import Path

from autotest.secrecy.made_up import Purpose
from autotest.secrecy.settings_files import in_working_folder, on_class_path


def without_secrets(
    directory: Path, test_folder: Path, class_folders: Sequence[Path], *, build_files: bytes, hiding_folder: Path
) -> dict[Path, bytes]:
    """Returns files that replace the settings in a module's `directory`, and that hide those in its `class_folders`.

    `hiding_folder` must come first on the class path. The tests' own resources, in `test_folder`, stay as they are.
    """
    files = {}
    class_path_files = on_class_path([test_folder, *class_folders])
    for file in class_path_files:
        if file.folder != test_folder and (content := file.scrubbed(Purpose.VERIFYING)):
            files[hiding_folder / file.name] = content
    for file in in_working_folder(directory, class_path_files):
        # A `.env` that a build file names may hold the password of a plugin, such as a code generator.
        if not (file.is_dotenv and file.name.encode() in build_files) and (content := file.scrubbed(Purpose.VERIFYING)):
            files[file.folder / file.name] = content
    return files
