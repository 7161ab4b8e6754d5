"""The chat completions API, with the departures from it that servers are known to make."""

import json
import re
import threading
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from autotest.llm.provider import Message, ModelError, PromptTooLong, Reply, Request, ToolCall
from autotest.llm.settings import ModelSettings
from autotest.llm.transport import HttpTransport, Response, Transport, post_with_retries
from autotest.system.redaction import Redactor

QUOTED_ERROR_LENGTH = 300
# Servers agree on no code for a prompt that is too long. Their sentences name the context or the input, and a limit.
_OVERFLOW = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input)( is)? too long|(prompt|input) (length|token count)"
    r"|exceeded model token limit",
    re.IGNORECASE,
)
_OVERFLOW_STATUSES = (400, 422, 500)  # not 429, whose limits of tokens pass with time
# A reply's reasoning and its signatures, without which a server refuses the tool calls in the history.
_REASONING_FIELDS = ("reasoning_content", "reasoning_details", "extra_content")
_REBUILT_CALL_FIELDS = ("id", "type", "function", "index")
# What a refusal may name, and the change to the request that answers it. None removes the field.
_WORKAROUNDS: tuple[tuple[str, str, Any], ...] = (
    ("temperature", "temperature", None),
    ("response_format|json_schema", "response_format", None),
    ("reasoning_effort", "reasoning_effort", "none"),
    ("enable_thinking", "enable_thinking", False),
    (r"\btools\b|tool.choice|--jinja", "tools", None),
)
_REMEDIES = {
    401: "Check the key in AUTOTEST_LLM_KEY or the settings file.",
    402: "Check the balance of your account.",
    403: "Check that the key may use this model.",
    404: "Check the model's name and URL; most URLs end in /v1.",
    429: "Check your quota, or raise --llm-retries.",
}


class OpenAiCompatible:
    """The default provider. When a server refuses a field, it changes that field and tries again."""

    def __init__(self, settings: ModelSettings, transport: Transport | None = None) -> None:
        self._settings = settings
        self._transport = transport or HttpTransport(settings)
        parts = urlsplit(settings.url)
        base = parts.path.rstrip("/").removesuffix("/chat/completions")
        self._url = parts._replace(path=f"{base}/chat/completions").geturl()
        self._headers = {"Content-Type": "application/json"}
        if settings.key:
            self._headers["Authorization"] = f"Bearer {settings.key}"
        self._workarounds: dict[str, dict[str, Any]] = {}  # by model

    def complete(self, request: Request, stop: threading.Event) -> Reply:
        workarounds = self._workarounds.setdefault(request.model, {})
        while True:
            wanted = _body(request) | dict(self._settings.extra_body) | workarounds
            body = {name: value for name, value in wanted.items() if value is not None}
            response = post_with_retries(self._transport, self._settings, self._url, self._headers, body, stop)
            if response.status == 200:
                return self._read(response)
            if _is_overflow(response):
                raise PromptTooLong("prompt-too-long", "The prompt is too long for the model.", "Lower contextTokens.")
            workaround = _workaround_for(response, body)
            if not workaround:
                raise self._refusal(response)
            workarounds.update(workaround)

    def close(self) -> None:
        self._transport.close()

    def _read(self, response: Response) -> Reply:
        try:
            # Keep-alive comments may precede the JSON.
            answer = json.loads(response.text[response.text.index("{") :])
            choice = answer["choices"][0]
            usage = answer.get("usage") or {}
            return Reply(
                _message(choice["message"]),
                is_cut_off=choice.get("finish_reason") == "length",
                prompt_tokens=_token_count(usage, "prompt_tokens"),
                completion_tokens=_token_count(usage, "completion_tokens"),
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            cause = f"The server's answer is no chat completion: {self._quote(response)}"
            raise ModelError("model-protocol", cause, _REMEDIES[404]) from None

    def _refusal(self, response: Response) -> ModelError:
        if 300 <= response.status < 400:
            cause = f"The server redirects (HTTP {response.status}), and neither your key nor your code follows."
            return ModelError("model-redirect", cause, "Set the model's URL to the final address.")
        cause = f"The server answered HTTP {response.status}: {self._quote(response)}"
        return ModelError("model-refused", cause, _REMEDIES.get(response.status, "Check the server, or retry later."))

    def _quote(self, response: Response) -> str:
        text = response.text
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            answer = json.loads(text)
            text = str((answer[0] if isinstance(answer, list) else answer)["error"]["message"])  # Gemini sends a list
        text = Redactor(self._settings.secrets).values(text)  # before the cut, which could leave half a key
        return " ".join(text.split())[:QUOTED_ERROR_LENGTH] or "(nothing)"


def _is_overflow(response: Response) -> bool:
    if response.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return True
    return response.status in _OVERFLOW_STATUSES and _OVERFLOW.search(response.text) is not None


def _token_count(usage: dict[str, Any], name: str) -> int | None:
    count = usage.get(name)
    return count if isinstance(count, int) else None


def _workaround_for(response: Response, body: dict[str, Any]) -> dict[str, Any]:
    if response.status in (400, 422, 500):
        for pattern, name, value in _WORKAROUNDS:
            if body.get(name) != value and re.search(pattern, response.text):
                return {name: value}
    return {}


def _body(request: Request) -> dict[str, Any]:
    """No limit on the reply's length is sent: its name differs from server to server."""
    body: dict[str, Any] = {
        "model": request.model,
        "messages": [_wire_message(message) for message in request.messages],
        "temperature": request.temperature,
    }
    if request.tools:
        body["tools"] = []
        for tool in request.tools:
            function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
            body["tools"].append({"type": "function", "function": function})
    if request.reply_schema:
        schema = {"name": "reply", "schema": request.reply_schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body


def _wire_message(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {**message.replay, "role": message.role, "content": message.text}
    if message.call_id:
        wire["tool_call_id"] = message.call_id
    if message.tool_calls:
        wire["tool_calls"] = [_wire_tool_call(call) for call in message.tool_calls]
    return wire


def _wire_tool_call(call: ToolCall) -> dict[str, Any]:
    # Arguments that did not parse go back as {}: some servers reject a history with broken JSON.
    arguments = json.dumps(call.arguments or {})
    return {**call.replay, "id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}


def _message(wire: dict[str, Any]) -> Message:
    content = wire.get("content") or ""
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content)
    calls = []
    for number, call in enumerate(wire.get("tool_calls") or ()):
        call_id = str(call.get("id") or f"call_{number}")
        function = call["function"]
        others = {name: value for name, value in call.items() if name not in _REBUILT_CALL_FIELDS and value is not None}
        calls.append(ToolCall(call_id, str(function["name"]), _arguments(function), others))
    replay = {name: wire[name] for name in _REASONING_FIELDS if calls and name in wire}
    return Message("assistant", str(content), tuple(calls), replay=replay)


def _arguments(function: dict[str, Any]) -> dict[str, Any] | None:
    arguments = function.get("arguments") or {}
    if isinstance(arguments, str):
        with suppress(ValueError):
            arguments = json.loads(arguments, strict=False)
    return arguments if isinstance(arguments, dict) else None
