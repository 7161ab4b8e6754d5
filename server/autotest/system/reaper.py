"""The process that outlives ours just long enough to kill our children.

Each line on stdin lists the live process groups. It runs without site-packages, so it imports none.
"""

import contextlib
import os
import signal
import subprocess
import sys


def kill_group(leader: int) -> None:
    if sys.platform == "win32":
        # By its whole path: Windows looks in the current folder first, which may be the project's.
        taskkill = os.environ.get("SYSTEMROOT", r"C:\Windows") + r"\System32\taskkill.exe"
        command = [taskkill, "/F", "/T", "/PID", str(leader)]
        with contextlib.suppress(OSError):
            subprocess.run(command, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    leaders: list[str] = []
    for line in sys.stdin:
        leaders = line.split()
    for leader in leaders:
        kill_group(int(leader))


if __name__ == "__main__":
    main()
