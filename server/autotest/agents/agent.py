"""One agent's turn: ask the model, run the tools that it calls, and ask again, up to the cap on steps."""

from collections.abc import Callable, Mapping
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

MAX_CALLS_PER_STEP = 10
_NO_CLASS = "That is no whole file. Answer with a whole class, with its imports, in a ```java block."


@dataclass(frozen=True, slots=True)
class Agent:
    role: Role
    toolbox: Toolbox
    model: Model
    trace: Trace
    redactor: Redactor
    own_tools: Mapping[str, tuple[str, Callable[[], str]]] = field(default_factory=dict)  # description, function
    is_done: Callable[[], bool] = lambda: False

    def work(self, task: str) -> str:
        """Returns the last refusal that it met. What the model says of its own work decides nothing."""
        messages = [Message("system", self.role.instructions), Message("user", self.redactor.text(task))]
        tools = self.toolbox.descriptions
        tools += [Tool(name, text, {"type": "object", "properties": {}}) for name, (text, _) in self.own_tools.items()]
        refusals: list[str] = []
        for _ in range(self.role.max_steps):
            self.trace.waiting_for(self.role.name, f"waiting for {self.role.model}")
            try:
                reply = self.model.ask(Request(self.role.model, messages, 0, tools))
            except (PromptTooLong, UnusableReply) as error:
                self.trace.step(self.role.name, "failed", str(error), is_warning=True)
                break
            answers = self._act_on(reply, refusals, has_used_tools=any(m.tool_calls for m in messages))
            if not answers or self.is_done():
                break
            messages += [reply, *answers]
        else:
            self.trace.step(self.role.name, "capped", f"used all {self.role.max_steps} steps")
        return refusals[-1] if refusals else ""

    def _act_on(self, reply: Message, refusals: list[str], has_used_tools: bool) -> list[Message]:
        """The answers to the reply; none where the agent has finished."""
        if reply.text:
            first_line = reply.text.splitlines()[0][:100]
            self.trace.step(self.role.name, "said", f'says "{first_line}"', text=reply.text)
        if reply.tool_calls:
            calls = reply.tool_calls
            answers = [self._answer(call, refusals) for call in calls[:MAX_CALLS_PER_STEP]]
            answers += ["Not run: too many calls at once."] * (len(calls) - len(answers))
            return [Message("tool", text, call_id=call.id) for call, text in zip(calls, answers, strict=True)]
        if calls_as_text := _calls_in(reply.text):
            return [Message("user", "\n".join(self._answer(call, refusals) for call in calls_as_text))]
        # Code in the closing words of a model that can call tools is a quotation.
        return [] if has_used_tools else self._save_blocks(reply.text, refusals)

    def _save_blocks(self, text: str, refusals: list[str]) -> list[Message]:
        """For models that cannot call tools."""
        blocks = java_blocks(text)[:MAX_CALLS_PER_STEP]
        files = {types[0].replace(".", "/"): block for block in blocks if (types := qualified_types(block))}
        if not files:
            return [Message("user", _NO_CLASS)] if blocks else []
        known_refusals = len(refusals)
        answers = [
            self._answer(ToolCall("", "write_file", {"path": self.toolbox.path_of(name), "content": block}), refusals)
            for name, block in files.items()
        ]
        if len(refusals) == known_refusals:
            answers = [self._answer(ToolCall("", name, {}), refusals) for name in self.own_tools]
        return [Message("user", "\n".join(answers))] if answers else []

    def _answer(self, call: ToolCall, refusals: list[str]) -> str:
        summary = f"{call.name} {(call.arguments or {}).get('path', '')}".strip()
        try:
            if call.arguments is None:
                raise ToolRefusal("The arguments are no JSON object.")
            own = self.own_tools.get(call.name)
            answer = own[1]() if own else self.toolbox.call(call.name, call.arguments)
        except ToolRefusal as refusal:
            answer = f"Refused. {refusal}"
            refusals.append(f"{summary}: {refusal}")
            summary = f"{summary} was refused. {refusal}"
            self.trace.step(self.role.name, "refused", summary, is_warning=True, arguments=call.arguments)
        else:
            if not own:
                self.trace.step(self.role.name, "tool", summary, arguments=call.arguments, answer=answer)
        answer, longest = self.redactor.text(answer), self.model.settings.context_tokens * BYTES_PER_TOKEN
        return answer if len(answer) <= longest else f"{answer[:longest]}\n[The rest is cut off.]"


def _calls_in(text: str) -> list[ToolCall]:
    """Some local servers leave a call in the reply's text."""
    values = [each for value in json_values(text) for each in (value if isinstance(value, list) else [value])]
    return [
        ToolCall("", value["name"], arguments)
        for value in values[:MAX_CALLS_PER_STEP]
        if isinstance(value, dict) and isinstance(value.get("name"), str)
        if isinstance(arguments := value.get("arguments", value.get("parameters")), dict)
    ]
