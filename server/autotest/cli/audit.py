"""`autotest [audit] PROJECT`: turns the flags into `AuditOptions`, runs the audit and prints its result."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from autotest.cli.build_flags import PROJECT_HELP, add_timeout_flag, add_tool_flag
from autotest.cli.model_flags import add_model_flags, model_choices
from autotest.cli.values import percent, positive, seconds, shard
from autotest.model.depths import DEPTHS
from autotest.model.errors import AutotestError

if TYPE_CHECKING:
    from autotest.audit.options import AuditOptions
    from autotest.cli import Subparsers

RUN_MAVEN_VARIABLE = "AUTOTEST_RUN_MAVEN"
EXAMPLES = """\
examples:
  autotest audit .                                   every endpoint
  autotest audit . --api "POST /orders"              one endpoint
  autotest audit . --depth=application               the whole application, on a throw-away database
  autotest audit . --repair                          mend the tests after a refactoring
  autotest audit . --update                          accept changed behaviour
  autotest audit . --changed=origin/main --fail-on-findings
  autotest audit . --shard=1/3 --report-dir=shard-1
  autotest audit . -- -Pci --offline                 what follows -- goes to Maven or Gradle
"""


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "audit",
        help="write tests, verify them with the build and report (the default command)",
        usage="autotest [audit] [PROJECT] [FLAG ...] [-- BUILD_ARGUMENT ...]",
        description="Writes tests for a Spring project's endpoints, verifies them with its build, and reports.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("project", nargs="?", type=Path, metavar="PROJECT", help=f"{PROJECT_HELP} (default: .)")
    _add_selection_flags(parser.add_argument_group("what to audit").add_argument)
    _add_generation_flags(parser.add_argument_group("generating").add_argument)
    _add_verification_flags(parser.add_argument_group("verifying").add_argument)
    _add_verdict_flags(parser.add_argument_group("verdict and report").add_argument)
    add_model_flags(parser)
    parser.set_defaults(run=run)


def _add_selection_flags(add: Callable[..., object]) -> None:
    add("--api", action="append", default=[], metavar='"VERB /PATH"', help="only this endpoint; may be repeated")
    add("--module", action="append", default=[], metavar="DIR", help="only this module; may be repeated")
    add("--changed", nargs="?", const="HEAD", metavar="REF", help="only what the changes since REF can affect")
    add("--shard", type=shard, metavar="I/N", help="only part I of N; 'autotest merge' joins the reports")


def _add_generation_flags(add: Callable[..., object]) -> None:
    add("--analyze-only", action="store_true", help="write each endpoint's context and prompt files; no JVM")
    add("--depth", choices=DEPTHS, help="what runs for real (default: as in autotest.toml, else services)")
    add("--max-iterations", type=positive, metavar="N", help="rounds while a target is missed (default: 3)")
    add("--budget", type=seconds, metavar="SECONDS", help="cap on the search, over the whole audit")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same tests (default: 0)")
    add("--update", action="store_true", help="accept changed behaviour: record failing generated tests anew")
    add("--repair", action="store_true", help="mend generated tests after a refactoring; accepts no changed behaviour")
    add("--only-gaps", action="store_true", help="run the project's own tests, and write only what adds to them")
    add("--skip-runtime", action="store_true", help="no shared support classes: each test class stands alone")
    add("--jobs", type=positive, metavar="N", help="JVMs that search at once (default: by cores and memory)")
    add("--no-cache", action="store_true", help="search and verify again what has not changed")


def _add_verification_flags(add: Callable[..., object]) -> None:
    add("--run-maven", "--run-build", action="store_true", default=None, help=f"the default; also {RUN_MAVEN_VARIABLE}")
    add(
        "--generate-only",
        "--no-run-maven",
        "--no-run-build",
        dest="run_maven",
        action="store_false",
        help="no test run by the build",
    )
    add("--with-jacoco", action="store_true", default=True, help="measure coverage (the default)")
    add("--no-jacoco", dest="with_jacoco", action="store_false", help="do not measure coverage")
    add("--measure-own-tests", action="store_true", help="run the project's own tests too, for before and after")
    add("--mutation", action="store_true", help="judge the tests with PIT, and aim at the survivors")
    add("--add-test-deps", action="store_true", help="allow adding missing test dependencies to the build files")
    add_tool_flag(add)
    add_timeout_flag(add)


def _add_verdict_flags(add: Callable[..., object]) -> None:
    add("--line-target", type=percent, default=80, metavar="PERCENT", help="default: 80")
    add("--branch-target", type=percent, default=70, metavar="PERCENT", help="default: 70")
    add("--scope", choices=("reachable", "controllers", "module"), default="reachable", help="of the targets")
    add("--allow-unmeasured-pass", action="store_true", help="passing tests without coverage count as PASSED")
    add("--fail-on-findings", action="store_true", help="a finding that is not accepted fails the audit")
    add("--report-dir", type=Path, metavar="DIR", help="default: src/test/report in the project")
    add("--json", action="store_true", help="print report.json instead of the summary")


def run(arguments: argparse.Namespace) -> int:
    from autotest.build.opener import can_open_build

    # In `--changed PROJECT`, argparse takes the project for the revision.
    if arguments.project is None and arguments.changed and can_open_build(Path(arguments.changed)):
        arguments.project = Path(arguments.changed)
        arguments.changed = "HEAD"
    project = (arguments.project or Path()).expanduser()
    if arguments.init_ai_config:
        from autotest.llm.settings import init_settings_file

        print(f"Wrote {init_settings_file(project)}")
        return 0
    options = _options(arguments)
    if arguments.analyze_only:
        return _analyze(project, options, arguments.json)
    return _audit(project, options, arguments.json)


def _audit(project: Path, options: "AuditOptions", as_json: bool) -> int:
    from autotest.audit.pipeline import run_audit
    from autotest.cli.progress import show_progress
    from autotest.cli.summary import print_report

    with show_progress() as listener:
        result = run_audit(project, options, listener)
    return print_report(result.report, result.report_folder, result.written, as_json)


def _analyze(project: Path, options: "AuditOptions", as_json: bool) -> int:
    from autotest.audit.pipeline import run_analysis
    from autotest.cli.progress import show_progress
    from autotest.cli.summary import print_analysis

    with show_progress() as listener:
        analysis = run_analysis(project, options, listener)
    print_analysis(analysis.endpoint_count, analysis.folder, analysis.files, as_json)
    return 0


def _options(arguments: argparse.Namespace) -> "AuditOptions":
    from autotest.audit.options import AuditOptions
    from autotest.report.model import Shard, Targets

    return AuditOptions(
        apis=tuple(arguments.api),
        modules=tuple(arguments.module),
        changed_since=arguments.changed,
        shard=Shard(*arguments.shard) if arguments.shard else None,
        depth=arguments.depth,
        seed=arguments.seed,
        budget_seconds=arguments.budget,
        max_iterations=arguments.max_iterations,
        update=arguments.update,
        repair=arguments.repair,
        skip_runtime=arguments.skip_runtime,
        only_gaps=arguments.only_gaps,
        model=model_choices(arguments),
        run_maven=_run_maven_by_default() if arguments.run_maven is None else arguments.run_maven,
        with_jacoco=arguments.with_jacoco,
        measure_own_tests=arguments.measure_own_tests,
        mutation=arguments.mutation,
        add_test_dependencies=arguments.add_test_deps,
        maven_timeout_seconds=arguments.maven_timeout_ms / 1000,
        maven_arguments=arguments.maven_arguments,
        build_tool=arguments.build,
        targets=Targets(
            float(arguments.line_target),
            float(arguments.branch_target),
            scope=arguments.scope,
            allow_unmeasured=arguments.allow_unmeasured_pass,
            fail_on_findings=arguments.fail_on_findings,
        ),
        report_folder=arguments.report_dir.expanduser() if arguments.report_dir else None,
        jobs=arguments.jobs,
        use_cache=not arguments.no_cache,
    )


def _run_maven_by_default() -> bool:
    value = os.environ.get(RUN_MAVEN_VARIABLE, "").strip().lower()
    if value in ("", "true", "1", "yes", "on"):
        return True
    if value in ("false", "0", "no", "off"):
        return False
    raise AutotestError("bad-option", f"{RUN_MAVEN_VARIABLE} is '{value}'.", "Set it to true or false.")
