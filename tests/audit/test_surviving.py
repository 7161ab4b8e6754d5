"""Whatever happens to an audit: the user's files stay whole, no process is left, and the next run works."""

import contextlib
import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest

from autotest.system.safe_files import write_files
from tests.audit.commands import AUTOTEST, PRODUCT_SERVICE, REPORT, assert_all_end, autotest, edit, report_of, snapshot

ONE_ENDPOINT = "--api=DELETE /products/{id}"
# Permissions do not bind root until it gives up the right to overrule them.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []


@pytest.fixture(scope="module")
def shop(copy_project):
    """The tests take it through the stages in order; each finds the work of the earlier ones in the cache."""
    return copy_project("samples/demo-springboot")


@contextlib.contextmanager
def audit_at(stage, shop):
    """A running audit and its descendants, once it has said `stage` and has a JVM."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits SIG_IGN
    with subprocess.Popen([*AUTOTEST, shop, ONE_ENDPOINT], **options) as audit:
        try:
            assert any(line.startswith(stage) for line in audit.stderr), f"The audit never said '{stage}'."
            while not has_jvm(children := psutil.Process(audit.pid).children(recursive=True)):
                assert audit.poll() is None
                time.sleep(0.02)
            yield audit, children
        finally:
            audit.kill()


def has_jvm(processes):
    with contextlib.suppress(psutil.NoSuchProcess):
        return any(process.name() == "java" for process in processes)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
@pytest.mark.parametrize("stage", ["Compiling", "Searching", "Running Maven"])
@pytest.mark.jvm
def test_a_signal(shop, stage, number):
    before = snapshot(shop)
    with audit_at(stage, shop) as (audit, children):
        audit.send_signal(number)
        said, status = audit.stderr.read(), audit.wait(60)
    assert_all_end(children)
    assert snapshot(shop) == before
    if number != signal.SIGKILL:
        assert (status, said.splitlines()[-1][:11]) == (130, "Interrupted")
        assert "Traceback" not in said


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_a_signal_between_the_drafts_of_a_delivery(tmp_path, number):
    """Too short a stage to hit from outside, so the process signals itself once its second draft is written."""
    script = f"""import os, pathlib, shutil, signal, sys
from autotest.system.safe_files import write_files
for each in (signal.SIGINT, signal.SIGTERM):
    signal.signal(each, signal.default_int_handler)
shutil.copymode = lambda file, draft: file.name == "B.java" and os.kill(os.getpid(), {number})
write_files(pathlib.Path(sys.argv[1]), dict.fromkeys(["A.java", "B.java"], "new"))"""
    write_files(tmp_path, dict.fromkeys(["A.java", "B.java"], "old"))
    assert subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True).returncode < 0
    assert [file.read_text() for file in tmp_path.glob("*.java")] == ["old", "old"]
    assert len(list(tmp_path.iterdir())) == (4 if number == signal.SIGKILL else 2)  # a later write removes those


@pytest.mark.jvm
def test_a_maven_that_does_not_finish_gives_no_verdict(shop):
    assert autotest(shop, ONE_ENDPOINT, "--maven-timeout-ms=300").returncode == 3
    (endpoint,) = report_of(shop / REPORT)["endpoints"]
    assert (endpoint["outcome"], endpoint["reason"]["code"]) == ("unverified", "maven-timeout")
    assert [path.is_relative_to(shop / REPORT) for path in shop.rglob("*GeneratedTest.java")] == [True]


@pytest.mark.jvm
def test_a_source_edited_during_the_run_keeps_the_tests_out(shop):
    with audit_at("Running Maven", shop) as (audit, _):
        edit(shop / PRODUCT_SERVICE, "is still in stock", "has not sold out")
        audit.communicate(timeout=600)
    edit(shop / PRODUCT_SERVICE, "has not sold out", "is still in stock")
    assert [notice["code"] for notice in report_of(shop / REPORT)["notices"]] == ["edited-meanwhile"]
    assert not list((shop / "src/test/java").rglob("*GeneratedTest.java"))


@contextlib.contextmanager
def read_only(top):
    folders = [top, *(path for path in top.rglob("*") if path.is_dir())]
    for folder in folders:
        folder.chmod(0o555)
    try:
        yield
    finally:
        for folder in folders:
            folder.chmod(0o755)


@pytest.mark.jvm
def test_a_read_only_project_is_audited_into_another_folder(shop, tmp_path):
    before = snapshot(shop)
    with read_only(shop):
        refused = autotest(shop, ONE_ENDPOINT, prefix=AS_A_USER)
        done = autotest(shop, ONE_ENDPOINT, "--report-dir", tmp_path, prefix=AS_A_USER)
    assert (refused.returncode, "--report-dir" in refused.stderr) == (2, True)
    assert "Searching" not in done.stderr  # it resumed
    report = report_of(tmp_path)
    assert (report["status"], report["notices"][0]["code"]) == ("PASSED", "cannot-write")
    assert all((tmp_path / "tests" / file).is_file() for file in report["files"])
    assert snapshot(shop) == before


def test_a_read_only_cache_is_named(shop, tmp_path):
    with read_only(tmp_path):
        done = autotest(shop, ONE_ENDPOINT, prefix=AS_A_USER, env={"AUTOTEST_CACHE_DIR": str(tmp_path)})
    assert (done.returncode, "AUTOTEST_CACHE_DIR" in done.stderr) == (2, True)


@pytest.mark.jvm
def test_a_disk_without_room_leaves_no_half_file(audited):
    """A limit on file size stands in for a full disk, which only root can make."""
    page = audited.root / REPORT / "report.html"
    page.write_text("the earlier report")
    before = snapshot(audited.root)
    done = autotest(audited.root, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)))
    assert (done.returncode, "File too large" in done.stderr) == (2, True)
    assert snapshot(audited.root) == before
    assert autotest(audited.root).returncode == 0
    assert snapshot(audited.root) == audited.after
