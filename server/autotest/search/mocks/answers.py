"""The answers of all the mocks around one endpoint."""

from collections.abc import Callable, Iterator, Sequence

from autotest.jvm.protocol import CallKey, MockQuestion, Observation, Snapshot
from autotest.model.expressions import Expression
from autotest.search.core.case import AnswerRoot, Case, LaterCalls, Shape, Slot, call_of
from autotest.search.core.context import SearchContext
from autotest.search.mocks.agreement import with_agreeing_counts
from autotest.search.mocks.answer import Answer
from autotest.search.mocks.asked_rows import AskedValue, asked_values
from autotest.search.mocks.mock_call import read_mock_call
from autotest.search.mocks.mock_values import MockValueFactory


class Answers:
    """Keeps an `Answer` for each call. It learns of a call when the worker first asks about it."""

    def __init__(self, values: MockValueFactory, context: SearchContext) -> None:
        self._values = values
        self._context = context
        self._questions: dict[CallKey, MockQuestion] = {}
        self._answers: dict[AnswerRoot, Answer] = {}
        self._asked: dict[AnswerRoot, list[AskedValue]] = {}

    def learn(self, question: MockQuestion) -> list[Expression]:
        """Takes note of a call, and gives its usual answers."""
        self._questions.setdefault(question.key, question)
        return self._sequence(question.key, Case())

    def follow_arguments(self, case: Case, observation: Observation, slots: Callable[[], Sequence[Slot]]) -> bool:
        """From now on, the observed look-ups find what they ask for. Says whether that changes this case's answers."""
        new = {root: arguments for root, arguments in self._arguments(observation) if root not in self._asked}
        before = self.as_asked(case) if new else case
        for root, arguments in new.items():
            asked = asked_values(self._context.catalog, self.answer(root), arguments, self.as_asked(case), slots())
            self._asked[root] = list(asked)
        return bool(new) and self.as_asked(case) != before

    def is_asked_for(self, slot: Slot) -> bool:
        """Whether the slot's value follows from an argument of its look-up."""
        root = slot.path[0]
        return not isinstance(root, str) and any(each.slot.path == slot.path for each in self._asked.get(root, ()))

    def sources_of(self, root: AnswerRoot) -> list[Slot]:
        """Where the arguments of a look-up come from, going by their values."""
        return [each.source for each in self._asked.get(root, ()) if each.source]

    def answer(self, root: AnswerRoot) -> Answer:
        """The answer of a call that was learned before."""
        if root not in self._answers:
            question = self._questions[root.call if isinstance(root, LaterCalls) else root]
            call = read_mock_call(self._context, question)
            counts = {each.call.key for each in self._answers.values() if each.call.is_count} - {call.key}
            step = len(counts) if call.is_count else 0  # so that a test tells two counts apart
            self._answers[root] = Answer(self._values, call, root, question, step)
        return self._answers[root]

    def slots(self, case: Case, calls: Sequence[CallKey]) -> Iterator[Slot]:
        """What a case can change about the answers to these calls. A repeated call can answer differently later."""
        return (slot for slot in self._all_slots(case, calls) if not self.is_asked_for(slot))

    def _all_slots(self, case: Case, calls: Sequence[CallKey]) -> Iterator[Slot]:
        for key in dict.fromkeys(calls):
            yield from self.answer(key).slots(case)
            if calls.count(key) > 1:
                later = self.answer(LaterCalls(key))
                if self._has_later_answer(key, self.as_asked(case)):
                    yield from later.slots(case)
                else:
                    yield later.slot

    def sequence(self, key: CallKey, case: Case) -> list[Expression]:
        """What consecutive calls answer. The last answer repeats."""
        return self._sequence(key, self.as_asked(case))

    def _sequence(self, key: CallKey, case: Case) -> list[Expression]:
        answers = [self.answer(key).build(case)]
        if self._has_later_answer(key, case):
            answers.append(self.answer(LaterCalls(key)).build(case))
        return answers

    def changed(self, case: Case) -> dict[CallKey, list[Expression]]:
        """The answers of the calls that the case changes. The worker remembers the usual ones."""
        case = self.as_asked(case)
        touched = {call_of(path[0]) for path in case}
        keys = sorted(key for key in self._questions if key in touched)
        return {key: self._sequence(key, case) for key in keys if not self._runs_real_method(key, case)}

    def _arguments(self, observation: Observation) -> Iterator[tuple[AnswerRoot, Sequence[Snapshot | None]]]:
        """Of each first call, and of a second one that asks for something else. Only a run in detail shows that."""
        for key in dict.fromkeys(observation.calls):
            yield key, self._questions[key].arguments
            passed = [each for call, each in zip(observation.calls, observation.arguments, strict=False) if call == key]
            if len(passed) > 1 and passed[1] != passed[0]:
                yield LaterCalls(key), passed[1]

    def as_asked(self, case: Case) -> Case:
        """The case with what follows from the arguments of its look-ups."""
        for root, values in self._asked.items():
            answer = self.answer(root)
            for asked in values:
                case = asked.applied_to(case)
                if asked.is_blank_in(case) and answer.not_found and answer.slot.path not in case:
                    case = case.changed(answer.slot, answer.not_found)
        return with_agreeing_counts([self.answer(key) for key in self._questions], case)

    def _has_later_answer(self, key: CallKey, case: Case) -> bool:
        """After a filter's call, which finds nothing, the handler's own calls need the usual answer."""
        return case.touches((LaterCalls(key),)) or self.answer(key).call.is_from_filter

    def _runs_real_method(self, key: CallKey, case: Case) -> bool:
        answer = self.answer(key)
        return answer.call.is_on_spy and case.value_of(answer.slot) is Shape.UNSTUBBED
