"""What a model provider must do. Another package adds one through the entry point group `autotest.providers`."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from autotest.llm.settings import ModelSettings
from autotest.model.errors import AutotestError


@dataclass(frozen=True, slots=True)
class Tool:
    """A function that the model may ask us to call."""

    name: str
    description: str
    parameters: Mapping[str, Any]  # a JSON schema


@dataclass(frozen=True, slots=True)
class ToolCall:
    """The model's request to call a tool."""

    id: str
    name: str
    arguments: Mapping[str, Any] | None  # None where the model sent something that is no JSON object
    replay: Mapping[str, Any] = field(default_factory=dict)  # fields that the provider needs back with the call


@dataclass(frozen=True, slots=True)
class Message:
    """One turn of a conversation."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    call_id: str = ""  # of the call that a tool message answers
    replay: Mapping[str, Any] = field(default_factory=dict)  # fields that the provider needs back in the history


@dataclass(frozen=True, slots=True)
class Request:
    """One question to a model, with the conversation so far."""

    model: str
    messages: Sequence[Message]
    temperature: float
    tools: Sequence[Tool] = ()
    reply_schema: Mapping[str, Any] | None = None  # optional: a provider may ignore it


@dataclass(frozen=True, slots=True)
class Reply:
    """The model's answer, and what it cost."""

    message: Message
    is_cut_off: bool = False
    prompt_tokens: int | None = None  # None where the server does not say
    completion_tokens: int | None = None


class ModelError(AutotestError):
    """The model cannot be used any further in this run."""


class PromptTooLong(ModelError):
    """The prompt exceeds the model's context. A shorter one may still work."""


class UnusableReply(ModelError):
    """Empty or cut off. Another question may still work."""


class Provider(Protocol):
    """Sends requests to one kind of model server."""

    def complete(self, request: Request, stop: threading.Event) -> Reply:
        """Called from several threads. Raises ModelError, or Cancelled once `stop` is set."""

    def close(self) -> None: ...


ProviderFactory = Callable[[ModelSettings], Provider]
