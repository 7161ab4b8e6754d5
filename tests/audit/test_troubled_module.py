"""One module's trouble never holds back another's tests."""

from types import SimpleNamespace

import pytest

from autotest.audit.compiling import compile_planned
from autotest.audit.delivery_gate import deliver_if_safe
from autotest.audit.options import AuditOptions
from autotest.audit.plan import make_plan
from autotest.audit.report_assembly import base_report
from autotest.audit.upkeep import BrokenFiles
from autotest.build.junit_xml import TestCase
from autotest.build.verification import Rejection, Verification
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout, Module
from autotest.render.merge.merging import merge
from autotest.system.redaction import Redactor
from autotest.workspace.draft_verifier import DraftVerifier
from autotest.workspace.drafts import Drafts, listed_tests
from tests.graph.projects import MAIN, controller, graph_of, pom

BAD, GOOD = (f"{module}/src/test/java/{module}/AGeneratedTest.java" for module in ("bad", "good"))
METHODS = "    @Test\n    void passes() {\n    }\n\n    @Test\n    void fails() {\n    }\n"


class TroubledBuild:
    """Plays a build in which the module `bad` comes first."""

    missing_dependencies = ()

    def __init__(self, root, trouble):
        self.root, self.trouble = root, trouble

    def verify(self, files, with_coverage):
        trouble = self.trouble if BAD in files else None
        if trouble == "hangs":
            raise AutotestError("maven-timeout", "Maven did not finish.", "")
        if trouble == "crashes":
            return Verification(crash="The test JVM ran out of memory.")
        outcomes = {"passes": "passed", "fails": "failed"}
        tests = listed_tests(files.get(GOOD))
        return Verification(
            cases=tuple(TestCase("good", "good.AGeneratedTest", name, outcomes[name]) for name in tests),
            not_run=("bad.AGeneratedTest",) if trouble == "is not run" else (),
            rejections=(Rejection(BAD, "checkstyle", "no"),) if trouble == "is rejected" else (),
        )

    def format(self, files):
        return files

    def edited_since_sync(self):
        return []


def audit(root, trouble, files):
    layout = Layout(root, "maven", (Module("bad", ()), Module("good", ())))
    drafts, build = Drafts(layout), TroubledBuild(root, trouble)
    for file in files:
        package = file.partition("/")[0]
        drafts.put(file, merge(None, f"package {package};\n\nclass AGeneratedTest {{\n\n{METHODS}}}\n").text)
    verification = DraftVerifier(build, drafts, Redactor([])).verify(with_coverage=False)
    plan = SimpleNamespace(graph=SimpleNamespace(layout=layout))
    generator = SimpleNamespace(drafts=drafts, plan=plan, options=SimpleNamespace(add_test_dependencies=False))
    rounds = SimpleNamespace(build=build, generator=generator, failure=None, verification=verification)
    return verification, deliver_if_safe(rounds, BrokenFiles())


@pytest.mark.parametrize(
    ("trouble", "code"),
    [("hangs", "not-run"), ("crashes", "not-run"), ("is not run", "not-run"), ("is rejected", "rejected-by-build")],
)
def test_the_other_module_gets_its_passing_tests(tmp_path, trouble, code):
    _, delivery = audit(tmp_path, trouble, [BAD, GOOD])
    assert (delivery.written, delivery.held, [each.code for each in delivery.notices]) == ([GOOD], [BAD], [code])
    assert listed_tests((tmp_path / GOOD).read_text()) == {"passes"}


def test_a_module_that_is_set_aside_is_named_and_is_no_pass(tmp_path):
    verification, _ = audit(tmp_path, "crashes", [BAD, GOOD])
    assert not verification.passed
    assert verification.warnings == ("The tests of bad were left out: The test JVM ran out of memory.",)


def test_a_crash_of_the_only_module_holds_its_tests(tmp_path):
    verification, delivery = audit(tmp_path, "crashes", [BAD])
    assert (bool(verification.crash), delivery.written, delivery.held) == (True, [], [BAD])


def compiled_plan(root, broken):
    def compile_modules(modules):
        if set(modules) & set(broken):
            raise AutotestError("compile-failed", "C.java:1: cannot find symbol", "Correct it.")
        return dict.fromkeys(modules)

    files = {"pom.xml": pom(body="<modules><module>bad</module><module>good</module></modules>")}
    for name in ("bad", "good"):
        files |= {f"{name}/pom.xml": pom(name), f"{name}/{MAIN}/C.java": controller("C", f'"/{name}"')}
    plan = make_plan(graph_of(root, files=files), AuditOptions())
    return compile_planned(SimpleNamespace(compile=compile_modules), plan)


def test_a_module_that_does_not_compile_blocks_only_its_own_endpoints(tmp_path):
    plan, modules = compiled_plan(tmp_path, ["bad"])
    assert plan.modules == list(modules) == ["good"]
    [result] = base_report(plan, AuditOptions(), [], {}).endpoints
    assert (result.endpoint.path, result.outcome, result.reason.code) == ("/bad", "blocked", "module-not-compiled")
    assert "cannot find symbol" in result.reason.message


def test_the_audit_stops_if_no_module_compiles(tmp_path):
    with pytest.raises(AutotestError, match="cannot find symbol"):
        compiled_plan(tmp_path, ["bad", "good"])
