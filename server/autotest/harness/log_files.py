"""Keeps the written tests from opening the application's log files, whose folder a developer's machine may lack."""

from autotest.maven.module_build import ModuleBuild
from autotest.worker.assembly import library_version

# Boot's own fragment, which defines no appender. Logback takes a fragment as a whole configuration from 1.3 on.
_NO_APPENDERS = "classpath:org/springframework/boot/logging/logback/defaults.xml"


def logging_properties(build: ModuleBuild) -> dict[str, str]:
    version = library_version(build.libraries, "logback-classic")
    if version is None or version.startswith(("1.0.", "1.1.", "1.2.")) or any(build.test_class_folder.glob("logback*")):
        return {}
    configurations = (file for folder in build.class_folders for file in folder.glob("logback*.xml"))
    writes_files = any(b"FileAppender" in file.read_bytes() for file in configurations)
    return {"logging.config": _NO_APPENDERS} if writes_files else {}
