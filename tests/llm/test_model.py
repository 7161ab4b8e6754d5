import threading

import pytest

from autotest.llm.model import Model
from autotest.llm.provider import Message, ModelError, PromptTooLong, Request, Tool, UnusableReply
from autotest.llm.replies import java_blocks, json_values
from autotest.model.errors import AutotestError, Cancelled
from autotest.system.redaction import Redactor
from tests.llm.scripted_server import KEY, Answer, ScriptedServer, refuses, says

QUESTION = Request("m", [Message("user", "The password is hunter2-hunter2.")], 0.2)


class RecordedWaits(threading.Event):
    def __init__(self):
        super().__init__()
        self.seconds = []

    def wait(self, timeout=None):
        self.seconds.append(timeout)
        return False


def model_of(server, stop=None, **changes):
    return Model(server.settings(**changes), Redactor(["hunter2-hunter2"]), stop or RecordedWaits())


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_sends_the_key_and_no_secret_of_the_project(server, ending):
    server.script = [says("yes")]
    assert model_of(server, url=server.url + ending).ask(QUESTION).text == "yes"
    assert server.paths == ["/v1/chat/completions"]
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert server.prompt(0) == "The password is [redacted]."


@pytest.mark.parametrize(
    "fault",
    [
        refuses(429, "slow down"),
        refuses(500, "oops"),
        Answer("<html>Bad gateway</html>", 502),
        Answer("", hangs_up=True),
        Answer("", drips=True),
        says(""),
        says(None),
        says("<think>never closed"),
        says("class Half {", "length"),
    ],
)
def test_survives(server, fault):
    server.script = [fault, says("<think>hm</think>yes")]
    assert model_of(server, read_timeout_ms=300 if fault.drips else 60_000).ask(QUESTION).text == "yes"


def test_waits_as_long_as_the_server_asks(server):
    past = "Wed, 21 Oct 2015 07:28:00 GMT"
    server.script = [refuses(429, "", Retry_After="7"), refuses(503, "", retry_after_ms="250", Retry_After="9")]
    server.script += [refuses(429, "", Retry_After=past), refuses(500, "", Retry_After="nan"), says("yes")]
    waits = RecordedWaits()
    model_of(server, waits, retries=4).ask(QUESTION)
    assert waits.seconds == [7, 0.25, 0, 4]


@pytest.mark.parametrize(
    ("fault", "requests"),
    [
        (refuses(500, f"bad {KEY}"), 3),
        (refuses(401, "x" * 290 + KEY), 1),
        (refuses(429, "insufficient_quota"), 1),
        (refuses(429, "tomorrow", Retry_After="86400"), 1),
        (Answer("<html>Sign in</html>"), 1),
        (Answer({"choices": []}), 1),
    ],
)
def test_gives_up_without_naming_the_key(server, fault, requests):
    server.script = [fault] * 5
    with pytest.raises(ModelError) as failure:
        model_of(server).ask(QUESTION)
    assert len(server.requests) == requests
    assert KEY[:8] not in str(failure.value)


def test_follows_no_redirect(server):
    with ScriptedServer() as other:
        server.script = [refuses(307, "", Location=f"{other.url}/chat/completions")]
        with pytest.raises(ModelError, match="redirects"):
            model_of(server).ask(QUESTION)
        assert other.requests == []


def test_remembers_that_a_model_refuses_temperature(server):
    server.script = [refuses(400, "Unsupported value: 'temperature'"), says("a"), says("b")]
    model = model_of(server)
    assert [model.ask(QUESTION).text, model.ask(QUESTION).text] == ["a", "b"]
    assert ["temperature" in request for request in server.requests] == [True, False, False]


def test_goes_on_without_tools_where_the_server_has_none(server):
    server.script = [refuses(400, "this model does not support tools"), says("a")]
    model_of(server).ask(Request("m", QUESTION.messages, 0, [Tool("t", "", {})]))
    assert ["tools" in request for request in server.requests] == [True, False]


def test_tells_a_long_prompt_and_a_useless_reply_from_a_dead_model(server):
    server.script = [refuses(400, "exceed_context_size_error"), says("a", "length"), says("b", "length")]
    with pytest.raises(PromptTooLong):
        model_of(server).ask(QUESTION)
    with pytest.raises(UnusableReply, match="cut off"):
        model_of(server).ask(QUESTION)


def test_replays_reasoning_and_repairs_broken_arguments(server):
    functions = [{"name": "t", "arguments": {"a": 1}}, {"name": "t", "arguments": '{"a": '}]
    server.script = [says(None, reasoning_content="hm", tool_calls=[{"function": f} for f in functions]), says("a")]
    model = model_of(server)
    reply = model.ask(QUESTION)
    assert [call.arguments for call in reply.tool_calls] == [{"a": 1}, None]
    model.ask(Request("m", [reply], 0))
    replayed = server.requests[1]["messages"][0]
    assert replayed["reasoning_content"] == "hm"
    assert [call["function"]["arguments"] for call in replayed["tool_calls"]] == ['{"a": 1}', "{}"]


@pytest.mark.parametrize("cap", [{"max_calls": 2}, {"max_tokens": 225}])
def test_stops_at_the_cap(server, cap):
    server.script = [says("a")] * 3
    model = model_of(server, **cap)
    model.ask(QUESTION), model.ask(QUESTION)
    with pytest.raises(ModelError, match="cap of"):
        model.ask(QUESTION)
    assert (model.usage.calls, model.usage.prompt_tokens, model.usage.completion_tokens) == (2, 200, 20)


def test_a_cached_reply_costs_no_call_and_holds_no_key(server, private_cache):
    server.script = [says(f"echo {KEY}"), says("anew")]
    first = model_of(server, use_cache=True).ask(QUESTION)
    later = model_of(server, use_cache=True)
    assert later.ask(QUESTION) == first
    assert (later.usage.calls, later.usage.cached_calls) == (0, 1)
    for entry in (private_cache / "model-replies").glob("*.json"):
        assert KEY not in entry.read_text()
        entry.write_text("{damaged")
    assert later.ask(QUESTION).text == "anew"


def test_stopping_ends_a_call_under_way(server):
    stop = threading.Event()
    server.script = [lambda request: stop.set() or Answer("", drips=True)]
    with model_of(server, stop) as model, pytest.raises(Cancelled):
        model.ask(QUESTION)


def test_another_package_can_add_a_provider(server, tmp_path, monkeypatch):
    with pytest.raises(AutotestError, match="no provider 'parrot'"):
        model_of(server, provider="parrot")
    info = tmp_path / "parrot-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: parrot\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[autotest.providers]\nparrot = parrot:Parrot\n")
    (tmp_path / "parrot.py").write_text(
        "from autotest.llm.provider import Message, Reply\n"
        "class Parrot:\n"
        "    def __init__(self, settings): ...\n"
        "    def complete(self, request, stop): return Reply(Message('assistant', request.model))\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    model = model_of(server, provider="parrot")
    assert model.ask(QUESTION).text == "m"
    assert model.usage.tokens_are_estimated


def test_finds_code_and_json_in_prose():
    reply = 'So {this}:\n```json\n{"a": [{"b": 1}]}\n```\nand\n```Java\nclass A {}\n```\n```java\nclass Unclosed {'
    assert java_blocks(reply) == ["class A {}\n"]
    assert java_blocks("public class B {}") == ["public class B {}\n"]
    assert list(json_values(reply)) == [{"a": [{"b": 1}]}]
