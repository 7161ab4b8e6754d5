"""The manual names only what exists, and everything that exists."""

import argparse
import os
import re
import shlex
import subprocess
import sys

import pytest
import yaml

from autotest.cli import COMMANDS, build_parser, parse_arguments
from autotest.report.json_report import report_json
from tests.conftest import REPOSITORY
from tests.report.examples import full_report

PAGES = {path: path.read_text("utf-8") for path in [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
OTHER_PROGRAMS_FLAGS = {"--add-opens", "--also-make", "--enable-preview", "--offline", "--projects", "--settings"}


def parsers():
    (commands,) = (each for each in build_parser()._actions if isinstance(each, argparse._SubParsersAction))
    return commands.choices


def flags_of(parser):
    return {flag for action in parser._actions if action.help != argparse.SUPPRESS for flag in action.option_strings}


def blocks(text, language=r"\w*"):
    return [body for found, body in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL) if re.fullmatch(language, found)]


def spans(text):
    return re.findall(r"`([^`\n]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))


def commands_in(text):
    lines = text.replace("\\\n", " ").splitlines()
    found = (re.match(r"[\s$-]*(?:\w+=\S+ )*autotest (.+?)(?: {3,}.*| [|>].*)?$", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match and " [" not in match[1]]


def assert_understood(words):
    try:
        parse_arguments(words)
    except SystemExit as exit:
        assert exit.code == 0, words


@each_page
def test_its_commands_are_understood(page):
    for words in commands_in("\n".join(blocks(PAGES[page], "sh|console|yaml"))):
        assert_understood(words)
    for span in spans(PAGES[page]):
        if named := re.match(r"autotest ([a-z]+)( |$)", span):
            assert named[1] in COMMANDS


def test_the_examples_in_the_help_are_understood():
    examples = [words for parser in (build_parser(), *parsers().values()) for words in commands_in(parser.epilog or "")]
    assert len(examples) > 10
    for words in examples:
        assert_understood(words)


@each_page
def test_its_flags_exist(page):
    known = {flag for parser in (build_parser(), *parsers().values()) for flag in flags_of(parser)}
    known |= {
        flag
        for script in REPOSITORY.glob("benchmarks/*.py")
        for flag in re.findall(r'"(--[\w-]+)"', script.read_text())
    }
    ours = [span.partition(" -- ")[0] for span in spans(PAGES[page]) if span.startswith(("--", "autotest "))]
    named = {flag for span in ours if not span.startswith("-- ") for flag in re.findall(r"--[a-z][\w-]*", span)}
    assert named - known - OTHER_PROGRAMS_FLAGS <= {"--flag"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_flag_is_documented(command):
    manual = "\n".join(PAGES.values())
    assert re.search(rf"autotest \[?{command}\b", manual)
    assert {flag for flag in flags_of(parsers()[command]) if not re.search(rf"{flag}(?![\w-])", manual)} <= {
        "-h",
        "--help",
    }


@each_page
def test_its_links_and_scripts_exist(page):
    prose = re.sub(r"```.*?```", "", PAGES[page], flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w-]", "", each.lower().replace(" ", "-")) for each in headings]
    for script in re.findall(r"(?<![\w/])scripts/[\w-]+", PAGES[page]):
        assert os.access(REPOSITORY / script, os.X_OK), script


def test_the_readme_links_every_page():
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in PAGES[REPOSITORY / "README.md"]] == [
        "README.md"
    ]


def test_every_code_is_explained():
    source = "\n".join(path.read_text("utf-8") for path in REPOSITORY.glob("server/**/*.py"))
    codes = set(re.findall(r'(?:AutotestError|ModelError|Notice|Problem|Reason)\(\s*"([a-z-]+)",', source))
    assert len(codes) > 50
    assert codes - {span for text in PAGES.values() for span in spans(text)} == set()


def test_every_field_of_the_report_is_documented():
    report = report_json(full_report())
    documented = set(spans(PAGES[REPOSITORY / "docs/reports.md"]))
    assert {*report, *report["endpoints"][0], *report["findings"][0]} <= documented


def test_the_workflows_use_the_actions_inputs():
    inputs = yaml.safe_load((REPOSITORY / "action.yml").read_text())["inputs"]
    workflows = [yaml.safe_load(block) for block in blocks(PAGES[REPOSITORY / "docs/ci.md"], "yaml")]
    steps = [step for workflow in workflows for job in workflow.get("jobs", {}).values() for step in job["steps"]]
    used = {name for step in steps if "spring-autotest" in step["uses"] for name in step["with"]}
    assert used
    assert used <= inputs.keys()


def test_the_graph_example_runs():
    example = blocks(PAGES[REPOSITORY / "docs/python-api.md"], "python")[0]
    printed = subprocess.run(
        [sys.executable, "-c", example], cwd=REPOSITORY, capture_output=True, text=True, check=True
    )
    assert "DELETE /products/{id} ['delete'" in printed.stdout
