"""What we would ask of Maven on Windows. That Windows then does it, no test here can show."""

from pathlib import Path
from types import SimpleNamespace

from autotest.build.maven.failures import compile_errors
from autotest.build.maven.reactor import read_reactor
from autotest.build.maven.workspace import MavenWorkspace
from autotest.build.private_copy import PrivateCopy

CMD_LIMIT = 8191


def test_a_compile_error_on_a_drive():
    [error] = compile_errors("[ERROR] /C:/my app/src/A.java:[7,2] ';' expected\n", Path())
    assert (error.file, error.line) == ("C:/my app/src/A.java", 7)


def test_a_long_list_of_tests_goes_into_mavens_argument_file(tmp_path):
    (tmp_path / "app/.mvn").mkdir(parents=True)
    (tmp_path / "app/pom.xml").write_text("<project/>")
    (tmp_path / "app/.mvn/maven.config").write_bytes(b"-Pci\r\n")
    reactor = read_reactor(tmp_path / "app")
    copy = PrivateCopy(tmp_path / "cache/projects/slot", reactor.project_files)
    copy.sync({})
    maven = SimpleNamespace(run=lambda folder, jdk, goals, env: (goals, copy.read(".mvn/maven.config")))
    tests = "-Dtest=" + "a" * CMD_LIMIT
    seen = MavenWorkspace(tmp_path, reactor, copy, maven, print).run(None, ["test", tests], {})
    assert seen == (["test"], f"-Pci\n{tests}".encode())
    assert copy.read(".mvn/maven.config") == b"-Pci\r\n"
