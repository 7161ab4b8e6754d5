"""What the editor offers on the finding of an earlier audit, and says after a request. No JVM starts."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from autotest.api import Report, open_graph
from autotest.lsp.generation_message import tell_outcome
from autotest.model.errors import AutotestError
from autotest.model.results import Access, ChangedBehaviour, Generation, Replacement, Rewrite
from autotest.report.accepted import ACCEPTED_FILE, read_accepted, with_accepted
from autotest.report.folder import write_report
from autotest.workspace.editor.generating import GenerationRequest
from benchmarks.lsp_client import Editor, path_of
from tests.audit.commands import REPORT
from tests.lsp.shop import PRICING, WARNING, act, actions_at, shown
from tests.report.examples import finding

DIVISION = "return new InstalmentPlan("
REPRODUCER = "src/test/java/com/example/shop/order/generated/OrderControllerBug1Test.java"


@pytest.fixture
def editor(shop):
    line = (shop / PRICING).read_text().partition(DIVISION)[0].count("\n") + 1
    found = replace(finding("a1b2", reproducer_file=REPRODUCER, reproducer="class Bug {}\n"), file=PRICING, line=line)
    digests = {name: file.summary.digest for name, file in open_graph(shop).index.files.items()}
    access = [Access(open_graph(shop).endpoints[0], "a stranger", 403, is_allowed=False)]
    write_report(shop / REPORT, Report("shop", findings=[found], access=access, source_digests=digests), {})
    with Editor([shop]) as editor:
        editor.open(shop / PRICING)
        editor.until(lambda: editor.status().get("findings"))
        yield editor


def test_a_comment_leaves_the_finding_a_warning(editor, shop):
    editor.replace(shop / PRICING, DIVISION, f"// Look at this.\n{DIVISION}")
    (shown_finding,) = shown(editor, shop / PRICING, "server-error").values()
    assert shown_finding["severity"] == WARNING


def test_a_finding_stays_a_warning_until_it_is_tried_again_even_without_its_line(editor, shop):
    division = next(line for line in editor.buffers[shop / PRICING].split("\n") if DIVISION in line)
    for old, new in ((division, "return null;"), ("return null;\n", "")):
        editor.replace(shop / PRICING, old, new)
        (shown_finding,) = shown(editor, shop / PRICING, "server-error").values()
        assert (shown_finding["severity"], "not been tried again" in shown_finding["message"]) == (WARNING, True)


def test_the_report_counts_the_finding_in_its_header_and_has_the_access_table(editor, shop):
    header, _, body = editor.request("autotest/report", uri=shop.as_uri())["html"].partition("</header>")
    assert ">1 finding<" in header and "badge passed" not in header
    assert re.search(r'id="access".*a stranger.*/orders.*403.*id="endpoints"', body, re.DOTALL)


def test_the_reports_links_open_its_places_and_reproducers_and_nothing_outside(editor, shop):
    html = editor.request("autotest/report", uri=shop.as_uri())["html"]
    [attachment] = re.findall(r'class="attachment" href="([^"]+)"', html)

    def opened(**link):
        before = len(editor.sent("window/showDocument"))
        editor.execute("autotest.openFromReport", {"uri": shop.as_uri(), **link})
        return editor.sent("window/showDocument")[before:]

    assert path_of(opened(attachment=attachment)[0]["uri"]).read_text() == "class Bug {}\n"
    assert opened(file=PRICING, line=9)[0]["selection"]["start"] == editor.at(shop / PRICING, "public class")
    (shop.parent / "outside.txt").touch()
    assert opened(file="../outside.txt") == opened(file="absent.java") == opened(attachment="../..") == []


def test_the_reproducer_is_added_once_and_then_opened(editor, shop):
    act(editor, shop / PRICING, DIVISION, "Add a test that reproduces")
    assert editor.buffers[shop / REPRODUCER] == "class Bug {}\n"
    editor.replace(shop / REPRODUCER, "Bug", "Mine")
    act(editor, shop / PRICING, DIVISION, "Open the test that reproduces")
    assert editor.buffers[shop / REPRODUCER] == "class Mine {}\n"
    assert editor.sent("window/showDocument")[-1]["uri"] == (shop / REPRODUCER).as_uri()


def test_an_accepted_finding_is_no_longer_shown(editor, shop):
    act(editor, shop / PRICING, DIVISION, "Accept this finding")
    assert editor.sent("window/showDocument")[-1]["selection"]["start"] == editor.at(shop / ACCEPTED_FILE, '"a1b2"')
    editor.save(shop / ACCEPTED_FILE)
    editor.until(lambda: editor.status()["findings"] == 0)
    assert list(read_accepted(shop)) == ["a1b2"]
    assert "Accept this finding" not in actions_at(editor, shop / PRICING, DIVISION)


@pytest.mark.parametrize("before", ["version = 1 # ours", '[findings]\r\n"old" = "a batch job"\r\n'])
def test_accepting_keeps_what_the_file_has(tmp_path, before):
    text = with_accepted(before, 'a "key"')
    (tmp_path / ACCEPTED_FILE).write_text(text)
    assert text.startswith(before.rstrip()) and 'a "key"' in read_accepted(tmp_path)
    assert with_accepted(text, 'a "key"') == text


@pytest.mark.parametrize("before", ["[findings", 'findings = {old = "a batch job"}'])
def test_a_file_that_cannot_take_the_line_is_named(before):
    with pytest.raises(AutotestError, match=ACCEPTED_FILE):
        with_accepted(before, "key")


def said_after_accepting(changes, tests=(), new_tests=(), rewrites=()):
    generation = Generation(changed=changes)
    delivered = SimpleNamespace(generation=generation, tests=tests, new_tests=new_tests, warnings=[], rewrites=rewrites)
    said = []
    editor = SimpleNamespace(tell=lambda text, _: said.append(text), log=lambda text: None)
    tell_outcome(editor, GenerationRequest("Accept", [], is_update=True), delivered)
    return said


def test_tests_that_come_back_under_new_names_are_not_called_added():
    changes = [ChangedBehaviour("T", name, "T.java", "", is_updated=name != "edited") for name in ("old", "edited")]
    tests = [SimpleNamespace(id="T#renamed"), SimpleNamespace(id="T#edited")]
    assert said_after_accepting(changes, tests, new_tests=tests[:1]) == [
        "Recorded 1 test anew. Kept 1 failing test that you edited, or that could not be recorded anew."
    ]


def test_accepting_leads_with_the_part_of_an_assertion_that_changed():
    old, new = (f'.andExpect(content().string("{"." * 100}{word}"))' for word in ("old", "new"))
    rewrites = [
        Rewrite("T", "gone", "T.java", "removed", (Replacement("given()", None),)),
        Rewrite("T", "kept", "T.java", "rewritten", (Replacement(old, new),)),
    ]
    changes = [ChangedBehaviour("T", each.method, "T.java", "", is_updated=True) for each in rewrites]
    dots = "." * 40
    assert said_after_accepting(changes, rewrites=rewrites) == [
        f'Recorded 2 tests anew: …{dots}old") → …{dots}new") in kept. gone was removed.'
    ]
