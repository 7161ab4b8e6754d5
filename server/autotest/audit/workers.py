"""Threads that each keep one warm JVM, as many as the machine has room for."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self, TypeVar

import psutil

from autotest.engine.session import ModuleSession
from autotest.model.errors import Cancelled

CORES_PER_JVM = 2  # its compiler and collector threads keep the second one busy
BYTES_PER_JVM = 700 << 20
ENDPOINTS_PER_JVM = 15  # fewer do not repay its start
MOST_JVMS = 2  # keeps an audit under 2 GB, unless the user asks for more

Result = TypeVar("Result")


def fitting_jobs(endpoints: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    memory = int(psutil.virtual_memory().available)
    return max(1, min(MOST_JVMS, cores // CORES_PER_JVM, memory // BYTES_PER_JVM, endpoints // ENDPOINTS_PER_JVM))


class Workers:
    """Leaving the block ends every JVM. Leaving it by an error also sets `stop`."""

    def __init__(self, jobs: int, open_session: Callable[[str], ModuleSession], stop: threading.Event) -> None:
        self._executor = ThreadPoolExecutor(jobs, "search")
        self._open_session = open_session
        self._stop = stop
        self._lock = threading.Lock()
        self._sessions: dict[int, tuple[str, ModuleSession]] = {}  # by thread

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type:
            self._stop.set()
        self._executor.shutdown(wait=not error_type, cancel_futures=True)
        with self._lock:
            for _module, session in self._sessions.values():
                session.close()
        self._executor.shutdown()

    def submit(self, module: str, work: Callable[[ModuleSession], Result]) -> Future[Result]:
        return self._executor.submit(lambda: work(self._session_for(module)))

    def _session_for(self, module: str) -> ModuleSession:
        thread = threading.get_ident()
        with self._lock:
            if self._stop.is_set():
                raise Cancelled
            if thread in self._sessions and self._sessions[thread][0] != module:
                self._sessions.pop(thread)[1].close()
            if thread not in self._sessions:
                self._sessions[thread] = module, self._open_session(module)
            return self._sessions[thread][1]
