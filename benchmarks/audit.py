"""Runs `autotest audit` with the given arguments, and says where its time and memory went.

python benchmarks/audit.py PROJECT [AUDIT_FLAGS] [-- BUILD_ARGUMENTS]

The audit writes tests into PROJECT, so give it a copy.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter

import psutil

SAMPLE_SECONDS = 0.25
BUILD_MARKS = ("plexus.classworlds", "surefire", "org.gradle.", "KotlinCompileDaemon")


def main():
    if len(sys.argv) < 2 or sys.argv[1] in ("-h", "--help"):
        sys.exit(__doc__)
    with tempfile.TemporaryFile() as output:
        audit = psutil.Popen([sys.executable, "-m", "autotest", "audit", "--json", *sys.argv[1:]], stdout=output)
        seconds, peaks = watch(audit)
        output.seek(0)
        report = json.loads(output.read() or sys.exit(f"The audit ended with status {audit.returncode}."))
    outcomes = Counter(map(outcome_of, report["endpoints"]))
    total = outcomes.total()
    print(f"{report['status']}: {outcomes['tested']} of {total} endpoints tested, {report['tests']['run']} tests")
    print(f"not counted as tested: {outcomes['stubbed']} that succeed only with a stubbed service")
    ours = seconds["ours"]
    print(f"the build: {seconds['build']:.0f} s; the rest: {ours:.0f} s, {ours / total:.2f} s an endpoint")
    print(f"peak memory: {peaks['all'] >> 20} MB, without the build {peaks['ours'] >> 20} MB")
    print(f"load average: {os.getloadavg()[0]:.1f}")


def outcome_of(endpoint):
    is_stubbed = endpoint["outcome"] == "tested" and "service-stubbed" in (endpoint["limits"] or ())
    return "stubbed" if is_stubbed else endpoint["outcome"]


def watch(audit):
    """Seconds with and without a running Maven or Gradle, and the most resident memory of all processes together."""
    seconds, peaks, last = Counter(), Counter(), time.monotonic()
    while audit.poll() is None:
        with contextlib.suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
            audit.wait(SAMPLE_SECONDS)
        memory = Counter()
        with contextlib.suppress(psutil.Error):
            for process in (audit, *audit.children(recursive=True)):
                memory["build" if is_of_the_build(process) else "ours"] += process.memory_info().rss
        peaks |= Counter(all=memory.total(), ours=memory["ours"])
        seconds["build" if memory["build"] else "ours"] += time.monotonic() - last
        last = time.monotonic()
    return seconds, peaks


def is_of_the_build(process):
    command = " ".join(process.cmdline())
    return any(each in command for each in BUILD_MARKS) and "autotest.jvm" not in command


if __name__ == "__main__":
    main()
