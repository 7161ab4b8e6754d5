"""The projects whose generated tests and report are kept as golden files, and one audit of each."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.audit.commands import REPORT, edit, snapshot
from tests.engine.audits import Audit, Listener, audit

PROPERTIES = "src/main/resources/application.properties"
ONE_ROUND = "--max-iterations=1"


@dataclass(frozen=True)
class Surroundings:
    """What an audit must leave alone: a port that the project names as its server, and a folder of the user's."""

    listener: Listener
    folder: Path


def _leave_as_it_is(project, surroundings):
    pass


def _name_the_listener(project, surroundings):
    surroundings.listener.stand_in_for_the_servers_of(project)


def _name_the_listener_as_redis(project, surroundings):
    settings = project / "app/src/main/resources/application.yml"
    edit(settings, "${HELPDESK_REDIS_PORT:0}", str(surroundings.listener.port))


def _name_the_listener_and_the_folder(project, surroundings):
    _name_the_listener(project, surroundings)
    (surroundings.folder / "precious.txt").write_text("keep me")
    edit(project / PROPERTIES, "target/hazards", surroundings.folder.as_posix())


@dataclass(frozen=True)
class GoldenProject:
    source: str
    flags: tuple[str, ...] = ()
    prepare: Callable[[Path, Surroundings], None] = _leave_as_it_is


PROJECTS = {
    "shop": GoldenProject("samples/demo-springboot"),
    "shop-controllers": GoldenProject("samples/demo-springboot", ("--depth=controller", ONE_ROUND)),
    "helpdesk": GoldenProject("samples/multi-module", ("--add-test-deps", ONE_ROUND), _name_the_listener_as_redis),
    "rentals": GoldenProject("samples/rentals", (ONE_ROUND,)),
    "rentals-flows": GoldenProject("samples/rentals", ("--depth=application", "--add-test-deps", ONE_ROUND)),
    "boot2-junit4": GoldenProject("tests/fixtures/boot2-junit4", (ONE_ROUND,)),
    "boot4-webflux": GoldenProject("tests/fixtures/boot4-webflux", (ONE_ROUND,), _name_the_listener),
    "bugs": GoldenProject("tests/fixtures/bugs", (ONE_ROUND,)),
    "inputs": GoldenProject("tests/fixtures/inputs", (ONE_ROUND, "--jobs=2"), _name_the_listener_and_the_folder),
    "lockers": GoldenProject("tests/fixtures/lockers", (ONE_ROUND,)),
    "contexts": GoldenProject("tests/fixtures/contexts", (ONE_ROUND,)),
}


@dataclass(frozen=True)
class GoldenAudit:
    audit: Audit
    surroundings: Surroundings
    output: dict[str, bytes]  # the generated sources and report.json, by the names of their golden files


def run_golden_audit(golden, project, folder):
    surroundings = Surroundings(Listener(), folder)
    golden.prepare(project, surroundings)
    users_files = snapshot(project)
    done = audit(project, *golden.flags)
    output = {_short_name(file): text.encode() for file, text in done.files.items() if file not in users_files}
    output["report.json"] = _without_surroundings((project / REPORT / "report.json").read_bytes(), surroundings)
    return GoldenAudit(done, surroundings, output)


def _short_name(file):
    """Each file says its own package, so the module is all that its name needs."""
    module, _, path = file.rpartition("src/test/")
    return module + path.rpartition("/")[2]


def _without_surroundings(report, surroundings):
    report = report.replace(surroundings.folder.as_posix().encode(), b"FOLDER")
    report = re.sub(rb"\d{4}-\d\d-\d\d", b"DATE", report)  # some count from the day of the audit
    return report.replace(f":{surroundings.listener.port}".encode(), b":PORT")
