"""Every call to a model goes through here, to be capped, counted, cached and cleared of secrets."""

import json
import threading
from dataclasses import dataclass, replace
from importlib.metadata import entry_points
from typing import Any, Self

from autotest.llm.budget import estimate_tokens
from autotest.llm.openai_compatible import OpenAiCompatible
from autotest.llm.provider import Message, ModelError, Provider, ProviderFactory, Reply, Request, UnusableReply
from autotest.llm.replies import without_thinking
from autotest.llm.reply_cache import ReplyCache
from autotest.llm.settings import DEFAULT_PROVIDER, ModelSettings
from autotest.model.errors import AutotestError
from autotest.system.redaction import Redactor

PROVIDER_GROUP = "autotest.providers"
_ASK_AGAIN = Message("user", "Your reply was empty or cut off. Answer again, as briefly as you can.")


@dataclass(slots=True)
class Usage:
    """The calls and tokens that a run has spent."""

    calls: int = 0
    cached_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    tokens_are_estimated: bool = False


class Model:
    """A configured model, which any thread may ask."""

    def __init__(self, settings: ModelSettings, redactor: Redactor, stop: threading.Event | None = None) -> None:
        self.settings = settings
        self.usage = Usage()
        self._redactor = redactor
        self._keys = Redactor(settings.secrets)
        self._stop = stop or threading.Event()
        self._provider = _create_provider(settings)
        self._cache = ReplyCache(settings) if settings.use_cache else None
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._provider.close()

    def ask(self, request: Request) -> Message:
        """A whole reply that is not empty. Raises ModelError."""
        messages = [replace(message, text=self._redactor.values(message.text)) for message in request.messages]
        request = replace(request, messages=messages)
        if self._cache and (cached := self._cache.get(request)):
            with self._lock:
                self.usage.cached_calls += 1
            return cached
        for attempt in (request, replace(request, messages=[*messages, _ASK_AGAIN])):
            reply = self._call(attempt)
            message = self._cleaned(reply.message)
            if not reply.is_cut_off and (message.text or message.tool_calls):
                if self._cache:
                    self._cache.put(request, message)
                return message
        cause = f"The model's reply was {'cut off' if reply.is_cut_off else 'empty'} twice."
        raise UnusableReply("model-reply-unusable", cause, "Try another model, or give this one a longer context.")

    def _call(self, request: Request) -> Reply:
        estimate = sum(_size(message) for message in request.messages)
        with self._lock:
            self._check_caps(estimate)
            self.usage.calls += 1
        reply = self._provider.complete(request, self._stop)
        with self._lock:
            self.usage.prompt_tokens += reply.prompt_tokens or estimate
            self.usage.completion_tokens += reply.completion_tokens or _size(reply.message)
            self.usage.tokens_are_estimated |= reply.prompt_tokens is None or reply.completion_tokens is None
        return reply

    def _check_caps(self, next_tokens: int) -> None:
        if self.usage.calls >= self.settings.max_calls:
            cause = f"The cap of {self.settings.max_calls} model calls is reached."
            raise ModelError("model-cap", cause, "Raise --llm-max-calls to go further.")
        if self.usage.prompt_tokens + self.usage.completion_tokens + next_tokens > self.settings.max_tokens:
            cause = f"The next call would pass the cap of {self.settings.max_tokens} tokens."
            raise ModelError("model-cap", cause, "Raise --llm-max-tokens to go further.")

    def _cleaned(self, message: Message) -> Message:
        calls = tuple(
            replace(call, arguments=self._masked(call.arguments), replay=self._masked(call.replay))
            for call in message.tool_calls
        )
        text = self._masked(without_thinking(message.text))
        return replace(message, text=text, tool_calls=calls, replay=self._masked(message.replay))

    def _masked(self, value: Any) -> Any:
        """A gateway may echo the key, and half a surrogate pair could not be saved."""
        if isinstance(value, str):
            text = value.encode(errors="replace").decode()
            return self._keys.values(text) if self._keys.holds_secret(text) else text
        if isinstance(value, dict):
            return {self._masked(name): self._masked(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self._masked(item) for item in value]
        return value


def _size(message: Message) -> int:
    return estimate_tokens(message.text + "".join(json.dumps(call.arguments) for call in message.tool_calls))


def _create_provider(settings: ModelSettings) -> Provider:
    if settings.provider == DEFAULT_PROVIDER:
        return OpenAiCompatible(settings)
    installed = entry_points(group=PROVIDER_GROUP)
    if settings.provider not in installed.names:
        names = ", ".join([DEFAULT_PROVIDER, *sorted(installed.names)])
        raise AutotestError("model-settings", f"There is no provider '{settings.provider}'.", f"Use one of: {names}.")
    factory: ProviderFactory = installed[settings.provider].load()
    return factory(settings)
