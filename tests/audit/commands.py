"""Running the real command, and looking at what it left."""

import contextlib
import hashlib
import json
import os
import subprocess
import sys
import time

import psutil

AUTOTEST = [sys.executable, "-m", "autotest"]
REPORT = "src/test/report"
PRODUCT_SERVICE = "src/main/java/com/example/shop/product/ProductService.java"
PRICING = "src/main/java/com/example/shop/order/Pricing.java"


def autotest(*words, env=None, prefix=(), **options):
    command = [*prefix, *AUTOTEST, *map(str, words)]
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", env={**os.environ, **(env or {})}, timeout=900, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def report_of(folder):
    return json.loads((folder / "report.json").read_bytes())


def snapshot(root):
    """Every file's content, but for the graph's cache."""
    files = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    kept = (name for name in files if not name.startswith((".autotest/", ".git/")))
    return {name: hashlib.sha256(files[name].read_bytes()).hexdigest() for name in kept}


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def git(root, *words):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    subprocess.run(["git", *identity, *words], cwd=root, check=True, capture_output=True)


def commit_all(root):
    git(root, "init", "--quiet", "--initial-branch=main")
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message=start")


def assert_all_end(processes):
    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 30
    while alive := list(filter(is_alive, processes)):
        assert time.monotonic() < deadline, alive
        time.sleep(0.05)
