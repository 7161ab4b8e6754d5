"""Findings as a user meets them: one per cause, with a command that shows it."""

import hashlib
import re
import shlex
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import parse_qsl

from autotest.model.results import Finding, HttpRequest
from autotest.model.test_naming import suffix_of
from autotest.system.safe_files import as_utf8

REPRODUCER_FOLDER = "reproducers"
BASE_URL = "${BASE_URL:-http://localhost:8080}"
KINDS = {
    "server-error": "A request that a client can send ends in an unhandled exception or a server error.",
    "invalid-input-accepted": "A declared constraint is not enforced.",
    "missing-authorization": "A changing endpoint is open while its siblings are guarded, or a rule has no effect.",
    "hang": "A request does not come back.",
}
_RANKS = ("missing-authorization", "invalid-input-accepted", "hang", "server-error")


def merge_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Keeps the smallest request for each key, gravest first. The result is the same in any order and grouping."""
    by_key: dict[str, list[Finding]] = {}
    for finding in findings:
        by_key.setdefault(finding.key, []).append(finding)
    merged = []
    for alike in by_key.values():
        best = min(alike, key=_simplest_first)
        labels = set()
        for finding in alike:
            labels.add(_label(finding))
            labels.update(finding.also_at)
        labels.remove(_label(best))
        exceptions = {name for finding in alike for name in finding.exceptions}
        merged.append(replace(best, also_at=tuple(sorted(labels)), exceptions=tuple(sorted(exceptions))))
    return sorted(merged, key=_gravest_first)


def grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Joins those in which the same bad input gets the same wrong answer, so that they crowd out no graver one."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.message if finding.is_bad_input else finding.key, []).append(finding)
    return list(groups.values())


def _gravest_first(finding: Finding) -> tuple[bool, int, str, int, str]:
    """Wrong access and wrong data, then crashes on valid input, then bad input that gets the wrong answer."""
    rank = _RANKS.index(finding.kind) if finding.kind in _RANKS else len(_RANKS)
    return finding.is_bad_input, rank, finding.file, finding.line, finding.key


def _label(finding: Finding) -> str:
    return f"{finding.verb} {finding.path}"


def _simplest_first(finding: Finding) -> tuple[bool, bool, bool, int, int, str, str]:
    """What a flow has shown comes before what mocks have."""
    command = curl_command(finding.request)
    is_mocked = finding.script is None
    return (
        is_mocked,
        finding.is_bad_input,
        finding.reproducer is None,
        len(finding.state),
        len(command),
        command,
        _label(finding),
    )


def curl_command(request: HttpRequest) -> str:
    """Writes a request for a POSIX shell. No value can make the shell run, or curl read, anything."""
    words = ["curl"]
    if re.search(r"[\[\]{}]", request.url):
        words.append("--globoff")
    if request.verb == "HEAD":
        words.append("--head")
    elif request.verb != "GET" or request.body is not None or request.files:
        words += ["-X", shlex.quote(request.verb)]
    words.append(_quoted_url(request))
    words += _header_words(request)
    if request.files:
        words += _multipart_words(request)
    elif request.body is not None:
        words += ["--data-raw", shlex.quote(request.body)]
    return " ".join(words)


def _quoted_url(request: HttpRequest) -> str:
    url = "/" + request.url.removeprefix("/")
    is_unsafe_in_double_quotes = re.search(r'[$`\\"!\s]', url)
    if is_unsafe_in_double_quotes:
        return f'"{BASE_URL}"{shlex.quote(url)}'
    return f'"{BASE_URL}{url}"'


def _header_words(request: HttpRequest) -> list[str]:
    words = []
    for name, value in request.headers:
        if request.files and name.lower() == "content-type":
            continue  # curl must choose the boundary
        safe_name = name.lstrip("@")  # curl would read `@name` as a file
        header = f"{safe_name}: {value}" if value else f"{safe_name};"
        words += ["-H", shlex.quote(header)]
    return words


def _multipart_words(request: HttpRequest) -> list[str]:
    words = []
    for name, value in parse_qsl(request.body or "", keep_blank_values=True):
        words += ["--form-string", shlex.quote(f"{name.replace('=', '%3D')}={value}")]
    for name, file_name in request.files:
        quoted = file_name.replace("\\", "\\\\").replace('"', '\\"')
        words += ["-F", shlex.quote(f'{name.replace("=", "%3D")}=example;filename="{quoted}"')]
    return words


def reproducer_path(finding: Finding) -> str | None:
    """Gives a path below the report folder. Each has its own folder, since two may share a class name."""
    if finding.reproducer is None:
        return None
    name = re.sub(r"[^\w$]", "_", PurePosixPath(finding.reproducer_file or "ReproducerTest").stem)
    return f"{_folder_of(finding)}/{name}{suffix_of(finding.reproducer_file or '')}"


def script_path(finding: Finding) -> str | None:
    """Gives a path below the report folder, beside the reproducer."""
    return None if finding.script is None else f"{_folder_of(finding)}/reproduce.sh"


def _folder_of(finding: Finding) -> str:
    return f"{REPRODUCER_FOLDER}/{hashlib.sha256(as_utf8(finding.key)).hexdigest()[:10]}"
