import dataclasses
import itertools
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from autotest.model.errors import AutotestError
from autotest.model.results import HttpRequest
from autotest.report.accepted import ACCEPTED_FILE, accepting_line, read_accepted
from autotest.report.findings import curl_command, merge_findings, reproducer_path
from tests.report.examples import finding


@pytest.fixture
def send(tmp_path):
    """Runs a request's curl command in a real shell, against a server of the test's own; gives what arrived."""
    arrived = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            arrived.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])).decode()))
            self.send_response(204)
            self.end_headers()

    def run(request):
        environment = {"PATH": os.environ["PATH"], "BASE_URL": f"http://127.0.0.1:{server.server_port}"}
        subprocess.run(["sh", "-c", curl_command(request)], env=environment, cwd=tmp_path, check=True, timeout=30)
        assert not list(tmp_path.iterdir())
        return arrived.pop()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield run
        server.shutdown()


@pytest.mark.parametrize("body", ["@notes.txt", 'it\'s "$(touch a)" `touch b`; \\ é\nnext', ""])
def test_curl_sends_the_request_as_it_is(send, body):
    path, headers, sent = send(
        HttpRequest("POST", "/a?ids[0]=1&q='$x'", (("X-Note", "it's $HOME"), ("X-Empty", "")), body)
    )
    assert (path, headers["X-Note"], headers["X-Empty"], sent) == ("/a?ids[0]=1&q='$x'", "it's $HOME", "", body)


def test_curl_uploads_without_reading_a_file(send):
    headers = (("Content-Type", "multipart/form-data"),)
    _, arrived, body = send(HttpRequest("POST", "/a", headers, "title=%40notes.txt", (("photo", "a;b.png"),)))
    assert "boundary=" in arrived["Content-Type"]
    assert 'name="photo"; filename="a;b.png"' in body
    assert "@notes.txt" in body


def test_one_cause_is_one_finding_in_any_order_and_grouping():
    found = [finding("k", "/long/path"), finding("k", "/b"), finding("k", "/other", also_at=("GET /x",))]
    for first, *rest in itertools.permutations(found):
        (merged,) = merge_findings([first, *merge_findings(rest)])
        assert (merged.path, merged.also_at) == ("/b", ("GET /x", "POST /long/path", "POST /other"))


def test_a_reproducer_stays_in_its_folder():
    assert ".." not in reproducer_path(finding("../../k", reproducer_file="../../..\\x/...java"))


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_accepted_findings_as_people_save_them(tmp_path, encoding, newline):
    lines = ["# ours", "version = 1", "[findings]", accepting_line(finding('a.b:"é"').key)]
    (tmp_path / ACCEPTED_FILE).write_bytes(newline.join(lines).encode(encoding))
    assert read_accepted(tmp_path) == {'a.b:"é"': "why this is accepted"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[findings", "not valid TOML"),
        ('"k" = "why"', "unknown entry 'k'"),
        ('[findings]\na.b = "x"', "needs quotes"),
        ("version = 2", "later version"),
    ],
)
def test_a_wrong_accepted_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / ACCEPTED_FILE).write_text(text)
    with pytest.raises(AutotestError, match=cause):
        read_accepted(tmp_path)


def test_the_gravest_finding_comes_first():
    findings = [
        finding(key="a", is_bad_input=True),
        finding(key="b"),
        dataclasses.replace(finding(key="c"), kind="missing-authorization"),
    ]
    assert [each.key for each in merge_findings(findings)] == ["c", "b", "a"]


def test_one_handlers_finding_has_the_exceptions_of_all_endpoints():
    alike = [finding(path="/a", exceptions=("B", "C")), finding(path="/b", exceptions=("A", "B"))]
    assert [each.exceptions for each in merge_findings(alike)] == [("A", "B", "C")]
