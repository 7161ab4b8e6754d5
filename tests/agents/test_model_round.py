"""An audit with a scripted model, and everything else real."""

from tests.audit.commands import REPORT
from tests.llm.scripted_server import KEY

GENERATED = "src/test/java/com/example/shop/voucher/generated"


def test_a_proposed_case_becomes_an_ordinary_test(audited_with_model):
    assert "Test generation: LLM (model=gpt-4o-mini)" in audited_with_model.log
    generated = (audited_with_model.root / GENERATED / "VoucherControllerGeneratedTest.java").read_text()
    assert "GOLD-7731" in generated and '"gold"' in generated
    model = audited_with_model.report["model"]
    assert (model["cases_proposed"], model["cases_kept"], model["failure"]) == (3, 1, None)
    assert model["prompt_tokens"] == 100 * model["calls"] > 0


def test_only_the_java_test_that_passes_asserts_and_adds_coverage_is_kept(audited_with_model):
    kept = (audited_with_model.root / GENERATED / "VoucherControllerCheckModelGeneratedTest.java").read_text()
    assert kept.count("@Test") == 1 and "answersSilver" in kept
    report = audited_with_model.report
    assert report["tests"]["failed"] == 0
    lines = report["coverage"]["reachable"]["lines"]
    assert lines["covered"] == lines["total"]


def test_the_model_is_asked_about_what_is_left_and_told_what_was_wrong(audited_with_model):
    talk = (
        audited_with_model.root / REPORT / "model/VoucherController-GET-products-vouchers-code.tests.md"
    ).read_text()
    assert 'return "silver";  // NOT COVERED' in talk and 'return "gold";\n' in talk
    assert "System.getenv\nSend the whole" in talk and "cannot find symbol" in talk


def test_the_key_is_in_no_file_and_no_log(audited_with_model, private_cache):
    files = [path for top in (audited_with_model.root, private_cache) for path in top.rglob("*") if path.is_file()]
    assert KEY not in audited_with_model.log
    assert [path for path in files if KEY.encode() in path.read_bytes()] == []
