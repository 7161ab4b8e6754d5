"""Threads that each keep one warm module, as many as the machine has room for."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Self, TypeVar

import psutil

from autotest.engine.session import ModuleSession
from autotest.model.events import Listener
from autotest.workspace.job_control import JobControl
from autotest.workspace.warm_module import ModuleInputs, WarmModule

_BYTES_PER_JVM = 700 << 20
_ENDPOINTS_PER_JVM = 6  # fewer do not repay its start
_MAX_JVMS = 2  # keeps an audit under 2 GB, unless the user asks for more
_WAKE_SECONDS = 0.2

Result = TypeVar("Result")


def most_jvms() -> int:
    """How many the cores and the free memory have room for."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    memory = int(psutil.virtual_memory().available)
    return max(1, min(_MAX_JVMS, cores, memory // _BYTES_PER_JVM))


def fitting_jobs(endpoints: Sequence[int]) -> int:
    """Chooses how many JVMs to search with, given each task's number of endpoints."""
    beside_the_largest = sum(endpoints) - max(endpoints, default=0)
    return min(most_jvms(), 1 + beside_the_largest // _ENDPOINTS_PER_JVM)


def result_of(work: Future[Result]) -> Result:
    """Wakes up now and then: a signal that another thread receives does not end an endless wait."""
    while not wait([work], _WAKE_SECONDS).done:
        pass
    return work.result()


class SearchThreads:
    """Runs work on a module's session. Leaving the block ends every JVM, and leaving it by an error sets `stop`."""

    def __init__(
        self, jobs: int, inputs_for: Callable[[str], ModuleInputs], listener: Listener, stop: threading.Event
    ) -> None:
        self._executor = ThreadPoolExecutor(jobs, "search")
        self._inputs_for = inputs_for
        self._listener = listener
        self._stop = stop
        self._lock = threading.Lock()
        self._warm_modules: dict[int, WarmModule] = {}  # by thread

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type:
            self._stop.set()
            self._executor.shutdown(wait=False, cancel_futures=True)
            self._close_modules()  # interrupts the work that is under way
        self._executor.shutdown(cancel_futures=True)
        self._close_modules()

    def submit(self, module: str, work: Callable[[ModuleSession], Result]) -> Future[Result]:
        """Queues `work`, which must watch `stop`. A thread restarts its JVM when it moves on to another module."""
        return self._executor.submit(self._run, module, work)

    def _run(self, module: str, work: Callable[[ModuleSession], Result]) -> Result:
        with self._lock:
            warm = self._warm_modules.setdefault(threading.get_ident(), WarmModule())
        job = JobControl(self._listener, self._stop)
        with warm.use(self._inputs_for(module), job, watches_stop=True) as session:
            return work(session)

    def _close_modules(self) -> None:
        with self._lock:
            for warm in self._warm_modules.values():
                warm.close()
