"""A refusal that became a redirect is lost only if the request goes where a successful one does."""

import pytest

from autotest.engine.lost_refusals import lost_refusals
from autotest.engine.partial_runs import PartialRun
from autotest.engine.worker_tests import WorkerTestRun
from autotest.jvm.thrown import Thrown
from autotest.jvm.workbench import TestResult as Result
from autotest.render.merge import merging
from tests.repair.sources import generated

REFUSAL = "edit_whenCallerIsAnotherUser_returnsForbidden"
FORBIDDEN_BUT_FOUND = "Status expected:<403> but was:<302>"
SENDS = 'mvc.perform(post("/owners/7/edit")).andExpect({});'


def outcome(message):
    failure = (Thrown(("java.lang.AssertionError",), message, ()),)
    return PartialRun(WorkerTestRun(results=(Result("T", "edit_redirects", ()), Result("T", REFUSAL, failure))))


def lost(expectation, location, failure=FORBIDDEN_BUT_FOUND):
    def run(text, only):
        assert only == {REFUSAL} and 'redirectedUrl("?")).andExpect(status().isForbidden())' in text
        return outcome(f"Redirected URL expected:<?> but was:<{location}>")

    text = generated(edit_redirects=SENDS.format(expectation), **{REFUSAL: SENDS.format("status().isForbidden()")})
    found = lost_refusals(text, {"endpoint": merging.test_methods(text)}, outcome(failure), run)
    return [each.failure[0].message for each in found.values()]


@pytest.mark.parametrize(
    "expectation",
    ['redirectedUrl("/owners/7")', 'redirectedUrlPattern("/owners/*")', 'redirectedUrl("/owners/" + ownerId)'],
)
def test_the_target_of_a_success_is_a_success_and_the_sign_in_page_is_none(expectation):
    assert lost(expectation, "/owners/8") == [FORBIDDEN_BUT_FOUND]
    assert lost(expectation, "http://localhost/login") == []


def test_a_stranger_who_was_sent_to_sign_in_and_now_gets_through():
    failure = "Redirected URL expected:<http://localhost/login> but was:</owners/7>"

    assert lost('redirectedUrl("/owners/7")', "/owners/7", failure) == [failure]
