"""JDK 8 ignores a JAVA_TOOL_OPTIONS of 1024 bytes or more."""

import sys
from pathlib import Path

import pytest

from autotest.build.jacoco import agent_option
from autotest.build.maven.launcher import Maven
from autotest.build.tool_options import within_limit
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk

JDK_8 = Jdk(Path("jdk8"), 8)
AGENT = f'"-javaagent:/my cache/{"ü" * 300}.jar"'
USERS = f"-Dtrust={'x' * 600}"


def test_short_options_stay_as_they_are():
    assert within_limit({"JAVA_TOOL_OPTIONS": f"-Da=b  {AGENT}"}, JDK_8) == {"JAVA_TOOL_OPTIONS": f"-Da=b  {AGENT}"}


def test_maven_gets_an_agent_that_does_not_fit_in_the_second_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("_JAVA_OPTIONS", "-Xmx1g")
    script = "import os; print(os.environ['JAVA_TOOL_OPTIONS'], os.environ['_JAVA_OPTIONS'], sep='|', end='')"
    maven = Maven([sys.executable, "-c", script], (), timeout_seconds=60)
    assert maven.run(tmp_path, JDK_8, [], {"JAVA_TOOL_OPTIONS": f"{USERS} {AGENT}"}).log == f"{USERS}|-Xmx1g {AGENT}"


def test_options_that_cannot_fit_are_an_error_only_on_jdk_8():
    environment = {"JAVA_TOOL_OPTIONS": f"{USERS} {USERS}"}
    assert within_limit(environment, Jdk(Path("jdk11"), 11)) == environment
    with pytest.raises(AutotestError, match="1023 bytes"):
        within_limit(environment, JDK_8)


@pytest.mark.parametrize(("count", "includes"), [(2, "com.shop.part0*:com.shop.part1*"), (90, "com.shop*")])
def test_many_packages_are_named_by_what_they_share(write_tree, count, includes):
    classes = write_tree({f"com/shop/part{number}/web/A.class": "" for number in range(count)})
    assert f",includes={includes}," in agent_option(Path("agent.jar"), Path("run.exec"), [classes], "Loader")
