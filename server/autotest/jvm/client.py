"""The worker's process, and the JSON lines that pass to and from it."""

import contextlib
import json
import os
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from autotest.jvm.assembly import Assembly, find_library
from autotest.jvm.thrown import Causes, StopKind, read_causes
from autotest.model.expressions import to_wire
from autotest.model.module_build import Jdk
from autotest.system.cache_folder import cache_folder
from autotest.system.processes import kill_process, start_process

_JVM_OPTIONS = (
    "-XX:TieredStopAtLevel=1",  # the optimising compiler costs more than it saves in a process this short
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:ReservedCodeCacheSize=128m",
    "-Xms96m",
    "-Xmx700m",
    "-Djava.awt.headless=true",
    "-Dspring.test.mockmvc.print=none",
    # Spring would refuse to start a context again that has failed once.
    "-Dspring.test.context.failure.threshold=1000000",
    "-Dspring.test.context.cache.maxSize=4",
    "-Dspring.main.banner-mode=off",
    "-Dorg.springframework.boot.logging.LoggingSystem=none",
    "-Dio.netty.transport.noNative=true",  # native sockets would pass the guard
    "-Dnet.bytebuddy.experimental=true",  # lets an old Mockito run on a newer JDK
)
_SILENT_LOGBACK = '<configuration><root level="OFF"/></configuration>'
_SILENT_LOG4J = '<Configuration><Loggers><Root level="off"/></Loggers></Configuration>'
_WATCH_SECONDS = 0.2  # how often the deadline is checked
_KEPT_OUTPUT_BYTES = 600  # the end of what a JVM printed, which may say why it died
_ENCODER = json.JSONEncoder(separators=(",", ":"), default=to_wire, check_circular=False)

Answerer = Callable[[dict[str, Any]], object]  # replies to a question of the worker's


class JvmLost(Exception):
    """The JVM died, or was killed for taking too long."""

    def __init__(self, timed_out: bool, output: str) -> None:
        self.timed_out = timed_out
        if timed_out:
            self.kind = StopKind.HANG
            message = "The JVM did not answer in time."
        elif "OutOfMemoryError" in output:
            self.kind = StopKind.MEMORY
            message = "The JVM ran out of memory."
        else:
            self.kind = StopKind.CRASH
            message = f"The JVM ended. {output}".strip()
        super().__init__(message)


class OperationFailed(Exception):
    """An operation threw. The JVM is still usable."""

    def __init__(self, causes: Causes) -> None:
        super().__init__("; ".join(map(str, causes)))
        self.causes = causes


class AnsweringJvm:
    """A JVM that runs operations on request. Only `close` may be called from another thread."""

    def __init__(self, command: Sequence[str], class_path: Sequence[Path], scratch: Path, cwd: Path) -> None:
        self._log = scratch / "jvm.log"
        with self._log.open("wb") as log:
            self._process = start_process(
                command,
                cwd=cwd,
                env={"CLASSPATH": os.pathsep.join(map(str, class_path))},
                runs_project_code=True,
                stdin=subprocess.PIPE,
                stderr=log,
            )
        self._deadline: float | None = None
        self._timed_out = False
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return not self._closed.is_set() and self._process.poll() is None

    def request(self, operation: str, seconds: float, answer: Answerer | None = None, /, **arguments: object) -> Any:
        """Runs an operation and returns its raw result. The JVM is killed if that takes longer than `seconds`.

        `answer` replies to what the worker asks meanwhile. It may run operations of its own, whose time does not count
        against this one's.
        """
        enclosing_deadline = self._deadline
        started = time.monotonic()
        self._deadline = started + seconds
        try:
            message = self._exchange({"op": operation, **arguments})
            while "ask" in message and answer is not None:
                message = self._exchange({"answer": answer(message["ask"])})
            if "stuck" in message:  # in a loop that only the JVM's end can stop
                raise JvmLost(timed_out=True, output="")
        except BaseException:
            self.close()  # it is in the middle of an operation that nobody will finish
            raise
        finally:
            elapsed = time.monotonic() - started
            self._deadline = None if enclosing_deadline is None else enclosing_deadline + elapsed
        if "error" in message:
            raise OperationFailed(read_causes(message["error"]))
        return message["result"]

    def close(self) -> None:
        self._closed.set()
        kill_process(self._process)
        for pipe in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                if pipe is not None:
                    pipe.close()

    def _exchange(self, message: dict[str, object]) -> dict[str, Any]:
        """Sends a message and returns the next one from the worker. Raises `JvmLost` if none comes."""
        assert self._process.stdin is not None and self._process.stdout is not None
        encoded = _ENCODER.encode(message).encode("ascii") + b"\n"
        with contextlib.suppress(OSError, ValueError):  # ValueError: the pipe was closed under us
            self._process.stdin.write(encoded)
            self._process.stdin.flush()
        printed = b""
        with contextlib.suppress(OSError, ValueError):
            while line := self._process.stdout.readline():
                if line.startswith(b'{"'):  # the JVM prints its own warnings here too
                    reply: dict[str, Any] = json.loads(line)
                    return reply
                printed = (printed + line)[-_KEPT_OUTPUT_BYTES:]
        logged = self._log.read_bytes()[-_KEPT_OUTPUT_BYTES:] if self._log.exists() else b""
        lines = (printed + logged).decode(errors="replace").splitlines()
        raise JvmLost(self._timed_out, "\n".join(line for line in lines if "VM warning" not in line))

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            deadline = self._deadline
            if deadline is not None and time.monotonic() > deadline:
                self._timed_out = True
                self.close()


class Jvm(AnsweringJvm):
    """The worker's guarded JVM, which can write only below `scratch`."""

    def __init__(self, jdk: Jdk, assembly: Assembly, scratch: Path, cwd: Path, options: Sequence[str] = ()) -> None:
        command = _prepare_command(jdk, assembly, scratch, options)
        super().__init__(command, [assembly.classes, *assembly.libraries], scratch, cwd)


def _prepare_command(jdk: Jdk, assembly: Assembly, scratch: Path, options: Sequence[str]) -> list[str]:
    """Returns the command that starts the worker, and puts the files that it names into `scratch`."""
    temporary = scratch / "tmp"
    temporary.mkdir(parents=True, exist_ok=True)
    logback_settings = scratch / "logback.xml"
    logback_settings.write_text(_SILENT_LOGBACK)
    log4j_settings = scratch / "log4j2.xml"
    log4j_settings.write_text(_SILENT_LOG4J)
    agents = [assembly.agent]
    # Mockito would start a process to attach this agent, which the guard forbids.
    if mockito_agent := find_library(assembly.libraries, "byte-buddy-agent"):
        agents.append(mockito_agent)
    return [
        str(jdk.tool("java")),
        *_JVM_OPTIONS,
        *options,
        f"-Djava.io.tmpdir={temporary}",
        f"-Dtest.servers.folder={cache_folder('servers')}",  # where flow tests unpack their servers' programs
        f"-Dlogback.configurationFile={logback_settings}",
        f"-Dlog4j.configurationFile={log4j_settings}",
        *(f"-javaagent:{agent}" for agent in agents),
        "autotest.worker.Main",
        os.pathsep.join(map(str, [assembly.classes, *assembly.bytecode_tools])),
        str(scratch),
        *assembly.extensions,
    ]
