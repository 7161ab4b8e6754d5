"""What particular servers send, and need back."""

import threading
from dataclasses import replace

import pytest

from autotest.llm.model import Model
from autotest.llm.provider import Message, ModelError, PromptTooLong, Request
from autotest.system.redaction import Redactor
from tests.llm.scripted_server import Answer, refuses, says

QUESTION = Request("m", [Message("user", "Read a file.")], 0.2)


def model_of(server, **changes):
    return Model(server.settings(retries=0, **changes), Redactor([]), threading.Event())


@pytest.mark.parametrize("is_cached", [False, True])
def test_a_thought_signature_goes_back_with_its_call(server, home, is_cached):
    call = {
        "id": "c1",
        "type": "function",
        "function": {"name": "read_file", "arguments": "{}"},
        "extra_content": {"google": {"thought_signature": "CiQB0e2K+b/7=="}},
    }
    details = [{"type": "reasoning.encrypted", "data": "abc"}]
    server.script = [says(None, "tool_calls", tool_calls=[call], reasoning_details=details), says("done")]
    reply = model_of(server, use_cache=is_cached).ask(QUESTION)
    if is_cached:
        reply = model_of(server, use_cache=True).ask(QUESTION)
    model_of(server).ask(replace(QUESTION, messages=[*QUESTION.messages, reply, Message("tool", "", call_id="c1")]))
    sent = server.requests[1]["messages"][1]
    assert (sent["tool_calls"], sent["reasoning_details"]) == ([call], details)


@pytest.mark.parametrize(
    "answer",
    [
        refuses(400, "The input token count (34000) exceeds the maximum number of tokens allowed (32768)."),
        refuses(400, "The model is loaded with context length of only 4096 tokens, which is not enough."),
        refuses(400, "The number of tokens to keep from the initial prompt is greater than the context length"),
        refuses(400, "prompt is too long: 34000 tokens > 32768 maximum"),
        refuses(500, "the request exceeds the available context size, try increasing it"),
        refuses(400, "Range of input length should be [1, 32768]"),
        Answer("<html>Request Entity Too Large</html>", 413),
    ],
)
def test_a_prompt_that_is_too_long_is_recognised(server, answer):
    server.script = [answer]
    with pytest.raises(PromptTooLong):
        model_of(server).ask(QUESTION)


def test_a_quota_of_tokens_is_no_overflow_and_is_quoted_from_a_list(server):
    server.script = [Answer([{"error": {"message": "Quota exceeded for input token count."}}], 429)]
    with pytest.raises(ModelError, match="HTTP 429: Quota exceeded") as raised:
        model_of(server).ask(QUESTION)
    assert raised.value.code == "model-refused"
