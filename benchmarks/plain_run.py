"""Times a plain run of some test classes, as a user would start it with Maven or Gradle."""

import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import psutil

_MARK = "AUTOTEST_BENCHMARK_DAEMONS"


@contextlib.contextmanager
def plain_runs(root: Path, classes: Sequence[str], arguments: Sequence[str]) -> Iterator[Callable[[], float]]:
    """Lends a function that runs the classes and gives the seconds. Gradle keeps a daemon of its own until the end."""
    with tempfile.TemporaryDirectory() as daemons:
        if (root / "pom.xml").is_file():
            command = ["mvn", "-B", "-q", "test", f"-Dtest={','.join(classes)}", "-DskipTests=false"]
            command.append("-Dsurefire.failIfNoSpecifiedTests=false")
        else:
            command = ["./gradlew" if (root / "gradlew").is_file() else "gradle", "-q", "--no-build-cache"]
            command += [
                f"-Dorg.gradle.daemon.registry.base={daemons}",
                "-Pkotlin.compiler.execution.strategy=in-process",
            ]
            command += ["cleanTest", "test", *(f"--tests=*{name}" for name in classes)]

        def run() -> float:
            started, variables = time.perf_counter(), {**os.environ, _MARK: daemons}
            subprocess.run([*command, *arguments], cwd=root, env=variables, check=True, stdout=subprocess.DEVNULL)
            return time.perf_counter() - started

        try:
            yield run
        finally:
            for process in psutil.process_iter():
                with contextlib.suppress(psutil.Error):
                    if process.environ().get(_MARK) == daemons:
                        process.kill()
