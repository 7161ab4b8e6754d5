"""One agent's turn: ask the model, run the tools that it calls, and ask again, up to the limit on steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from autotest.agents.file_tools import ToolRefusal
from autotest.agents.roles import Role
from autotest.agents.toolbox import Toolbox
from autotest.agents.trace import Trace
from autotest.llm.budget import BYTES_PER_TOKEN
from autotest.llm.java_tree import qualified_types
from autotest.llm.model import Model
from autotest.llm.provider import Message, PromptTooLong, Request, Tool, ToolCall, UnusableReply
from autotest.llm.replies import java_blocks, json_values
from autotest.system.redaction import Redactor

_MAX_CALLS_PER_STEP = 10  # so that one reply cannot get around the limit on steps
_QUOTED_CHARACTERS = 100  # of a reply, in the log; the trace file has all of it
_NO_CLASS = "That is no whole file. Answer with a whole class, with its imports, in a ```java block."


@dataclass(frozen=True, slots=True)
class ExtraTool:
    """A tool that takes no arguments, and that the loop provides beside the file tools."""

    description: str
    run: Callable[[], str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Agent:
    """A model in a role, with the tools that it may call."""

    role: Role
    toolbox: Toolbox
    model: Model
    trace: Trace
    redactor: Redactor
    extra_tools: Mapping[str, ExtraTool] = field(default_factory=dict)
    is_done: Callable[[], bool] = lambda: False

    def work(self, task: str) -> str:
        """Works on a task, and returns the last refusal that it met. What the model says of its work is ignored."""
        messages = [Message("system", self.role.instructions), Message("user", self.redactor.text(task))]
        tools = self.toolbox.descriptions
        for name, tool in self.extra_tools.items():
            tools.append(Tool(name, tool.description, {"type": "object", "properties": {}}))

        refusals: list[str] = []
        for _ in range(self.role.max_steps):
            self.trace.waiting_for(self.role.name, f"waiting for {self.role.model}")
            try:
                reply = self.model.ask(Request(self.role.model, messages, temperature=0, tools=tools))
            except (PromptTooLong, UnusableReply) as error:
                self.trace.step(self.role.name, "failed", str(error), is_warning=True)
                break
            has_called_tools = any(message.tool_calls for message in messages)
            answers = self._act_on(reply, refusals, has_called_tools)
            if not answers or self.is_done():
                break
            messages += [reply, *answers]
        else:
            self.trace.step(self.role.name, "capped", f"used all {self.role.max_steps} steps")
        return refusals[-1] if refusals else ""

    def _act_on(self, reply: Message, refusals: list[str], has_called_tools: bool) -> list[Message]:
        """Gives the messages that answer the reply, or none if the agent has finished."""
        if reply.text:
            first_line = reply.text.splitlines()[0][:_QUOTED_CHARACTERS]
            self.trace.step(self.role.name, "said", f'says "{first_line}"', text=reply.text)
        if reply.tool_calls:
            return self._answer_calls(reply.tool_calls, refusals)
        if calls := _calls_in_text(reply.text):
            answers = [self._answer(call, refusals) for call in calls]
            return [Message("user", "\n".join(answers))]
        if has_called_tools:  # code in the closing words of a model that can call tools is only a quotation
            return []
        return self._save_code_blocks(reply.text, refusals)

    def _answer_calls(self, calls: Sequence[ToolCall], refusals: list[str]) -> list[Message]:
        messages = []
        for number, call in enumerate(calls):
            is_allowed = number < _MAX_CALLS_PER_STEP
            answer = self._answer(call, refusals) if is_allowed else "Not run: too many calls at once."
            messages.append(Message("tool", answer, call_id=call.id))
        return messages

    def _save_code_blocks(self, text: str, refusals: list[str]) -> list[Message]:
        """Does for a model that cannot call tools what it would have done: writes its classes, then runs the tests."""
        blocks = java_blocks(text)[:_MAX_CALLS_PER_STEP]
        sources = {}
        for block in blocks:
            if types := qualified_types(block):
                sources[types[0]] = block
        if not sources:
            return [Message("user", _NO_CLASS)] if blocks else []

        refusals_before = len(refusals)
        answers = []
        for class_name, source in sources.items():
            arguments = {"path": self.toolbox.path_of(class_name), "content": source}
            answers.append(self._answer(ToolCall("", "write_file", arguments), refusals))
        if len(refusals) == refusals_before:
            answers = [self._answer(ToolCall("", name, {}), refusals) for name in self.extra_tools]
        return [Message("user", "\n".join(answers))] if answers else []

    def _answer(self, call: ToolCall, refusals: list[str]) -> str:
        """Runs one tool call and traces it. A refusal is added to `refusals`, and is the answer."""
        path = (call.arguments or {}).get("path", "")
        summary = f"{call.name} {path}".strip()
        extra_tool = self.extra_tools.get(call.name)
        try:
            if call.arguments is None:
                raise ToolRefusal("The arguments are no JSON object.")
            answer = extra_tool.run() if extra_tool else self.toolbox.call(call.name, call.arguments)
        except ToolRefusal as refusal:
            answer = f"Refused. {refusal}"
            refusals.append(f"{summary}: {refusal}")
            summary = f"{summary} was refused. {refusal}"
            self.trace.step(self.role.name, "refused", summary, is_warning=True, arguments=call.arguments)
        else:
            if not extra_tool:  # an extra tool writes its own trace
                self.trace.step(self.role.name, "tool", summary, arguments=call.arguments, answer=answer)
        return self._fit_for_model(answer)

    def _fit_for_model(self, answer: str) -> str:
        answer = self.redactor.text(answer)
        max_length = self.model.settings.context_tokens * BYTES_PER_TOKEN
        if len(answer) <= max_length:
            return answer
        return f"{answer[:max_length]}\n[The rest is cut off.]"


def _calls_in_text(text: str) -> list[ToolCall]:
    """Finds the tool calls that some local model servers leave as JSON in the reply's text."""
    values = []
    for value in json_values(text):
        values += value if isinstance(value, list) else [value]
    calls = []
    for value in values[:_MAX_CALLS_PER_STEP]:
        if not isinstance(value, dict) or not isinstance(value.get("name"), str):
            continue
        arguments = value.get("arguments", value.get("parameters"))
        if isinstance(arguments, dict):
            calls.append(ToolCall("", value["name"], arguments))
    return calls
