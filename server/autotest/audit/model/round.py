"""Asks a model about what the search left uncovered. Its answers count only once they have run."""

import threading
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from autotest.audit.model.candidates import CandidateClass, ProposalRefused, candidate_for
from autotest.audit.model.covered import Covered
from autotest.engine.session import ModuleSession
from autotest.graph.project import ProjectGraph
from autotest.jvm.client import JvmLost
from autotest.llm.context import EndpointContext, Line, gaps_of
from autotest.llm.model import Model
from autotest.llm.prompts import Prompt, cases_in, cases_prompt, cases_schema, file_stem, java_prompt, transcript
from autotest.llm.provider import Message, ModelError, PromptTooLong, Request, UnusableReply
from autotest.llm.settings import ModelSettings
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.events import Listener, Noted, Progressed, ignore
from autotest.system.redaction import Redactor

_MIN_PROMPT_TOKENS = 500  # a prompt that is too long is halved, but not below this
_MAX_OUTCOME_LENGTH = 400  # characters of the usual request and its response, in a prompt
_MOST_QUESTIONS_FOR_CASES = 3  # about one endpoint
_COUNTS = ("cases_proposed", "cases_kept", "tests_proposed", "tests_kept", "tests_for_review")
_FOR_REVIEW = "// Written by a model; neither compiled nor run. Read it, or pass --allow-llm-execution.\n"


class ModelRound:
    """Holds one audit's questions to the model. Any thread may call it. A model that failed is not asked again."""

    def __init__(
        self,
        settings: ModelSettings,
        redactor: Redactor,
        listener: Listener = ignore,
        stop: threading.Event | None = None,
    ) -> None:
        self.review_files: dict[str, str] = {}  # by name in the report folder
        self._settings = settings
        self._redactor = redactor
        self._listener = listener
        self._model = Model(settings, redactor, stop)
        self._prompt_tokens = settings.context_tokens
        self._lock = threading.Lock()
        self._asked: set[tuple[str, Line]] = set()
        self._counts = Counter[str]()
        self._failure: str | None = None

    def close(self) -> None:
        self._model.close()

    def summary(self) -> dict[str, Any]:
        """Gives the `model` section of report.json."""
        counts = {name: self._counts[name] for name in _COUNTS}
        return {"name": self._settings.model, **asdict(self._model.usage), **counts, "failure": self._failure}

    def propose_cases(
        self, session: ModuleSession, graph: ProjectGraph, endpoints: Sequence[Endpoint], uncovered: Collection[Line]
    ) -> None:
        """Asks for inputs. The session keeps the cases that cover something new, and its next `generate` uses them."""
        for endpoint, gaps in self._unasked_gaps("cases", graph, endpoints, uncovered):
            # For a blocked endpoint, which the report explains.
            with suppress(AutotestError, JvmLost):
                self._ask_for_cases(session, graph, endpoint, gaps)

    def count_kept_cases(self, session: ModuleSession, endpoints: Sequence[Endpoint]) -> None:
        """Counts the proposed cases that `generate` has since written as tests."""
        self._count(cases_kept=sum(session.tests_of_proposals.pop(endpoint, 0) for endpoint in endpoints))

    def _ask_for_cases(self, session: ModuleSession, graph: ProjectGraph, endpoint: Endpoint, gaps: set[Line]) -> None:
        """Asks again as long as its cases lead to mocks whose answers it could not set before."""
        listed: set[str] = set()
        nearest = session.nearest_case(graph, endpoint)
        for _ in range(_MOST_QUESTIONS_FOR_CASES):
            if not gaps or listed.issuperset(nearest.inputs):
                return
            listed.update(nearest.inputs)
            tried = nearest.outcome
            outcome = f"{tried.request.verb} {tried.request.url}\n{tried.status} {tried.exception or tried.body or ''}"
            context = EndpointContext(graph, endpoint, gaps, nearest.lines_run)
            prompt = cases_prompt(endpoint, context, nearest.inputs, outcome[:_MAX_OUTCOME_LENGTH])
            exchange = self._ask(prompt, [], cases_schema(nearest.inputs))
            if not exchange:
                return
            self._append_transcript(f"{file_stem(endpoint)}.cases.md", exchange)
            for case in cases_in(exchange[-1].text):
                self._count(cases_proposed=1)
                try:
                    session.try_case(graph, endpoint, case, nearest.case)
                except (AutotestError, JvmLost) as error:  # such as a name that is no input
                    self._note(f"A case of the model's for {endpoint.label} is dropped: {error}")
            run_before = nearest.lines_run
            nearest = session.nearest_case(graph, endpoint)
            gaps = gaps - (nearest.lines_run - run_before)

    def propose_tests(
        self,
        session: ModuleSession,
        graph: ProjectGraph,
        endpoints: Sequence[Endpoint],
        uncovered: Collection[Line],
        files: Mapping[str, str],
    ) -> dict[str, str]:
        """Asks for Java tests, and gives the new files. They share the context of the generated `files`."""
        kept: dict[str, str] = {}
        covered = Covered()  # the last measurement is older than these files
        measured: set[str] = set()
        for endpoint, gaps in self._unasked_gaps("tests", graph, endpoints, uncovered):
            candidate = candidate_for(session, graph, endpoint, {**files, **kept})
            if candidate is None:
                continue
            try:
                if candidate.base_file not in measured:
                    measured.add(candidate.base_file)
                    covered.add(candidate.run_base())
                open_gaps = gaps - covered.whole_lines
                if not open_gaps:
                    continue
                context = EndpointContext(graph, endpoint, open_gaps, covered.lines)
                if source := self._write_tests(endpoint, context, candidate, open_gaps, covered):
                    kept[candidate.file] = source
                for name, why in candidate.dropped.items():
                    self._note(f"The model's test {name} for {endpoint.label} is dropped: {why}")
            except AutotestError as error:  # a test took the JVM down; the session starts another
                self._listener(Noted(f"The model's tests for {endpoint.label} are dropped: {error.message}"))
        return kept

    def _write_tests(
        self, endpoint: Endpoint, context: EndpointContext, candidate: CandidateClass, gaps: set[Line], covered: Covered
    ) -> str:
        prompt = java_prompt(
            endpoint, context, candidate.skeleton, candidate.nearest_test(context), candidate.factories()
        )
        repair: list[Message] = []
        history: list[Message] = []
        source = ""
        for _ in range(self._settings.compile_retries + 1):
            exchange = self._ask(prompt, repair)
            if not exchange:
                break
            history += exchange[-1:] if history else exchange
            try:
                source = self._try_tests(candidate, exchange[-1].text, gaps, covered)
                break
            except ProposalRefused as refusal:
                repair = [exchange[-1], Message("user", self._redactor.text(f"{refusal}\nSend the whole block again."))]
                history.append(repair[-1])
        self._count(tests_proposed=candidate.proposed)
        if history:
            self._append_transcript(f"{file_stem(endpoint)}.tests.md", history)
        return source

    def _try_tests(self, candidate: CandidateClass, reply: str, gaps: set[Line], covered: Covered) -> str:
        source = candidate.checked(reply)
        if not self._settings.allow_execution:
            self._count(tests_for_review=candidate.proposed)
            with self._lock:
                self.review_files[f"model/{candidate.class_name}.java.txt"] = self._redactor.values(
                    _FOR_REVIEW + source
                )
            return ""
        source, count = candidate.proven(source, gaps, covered)
        self._count(tests_kept=count)
        return source

    def _unasked_gaps(
        self, question: str, graph: ProjectGraph, endpoints: Sequence[Endpoint], uncovered: Collection[Line]
    ) -> Iterator[tuple[Endpoint, set[Line]]]:
        """A gap that several endpoints reach is asked about once, through the one with the least code."""
        lines = set(uncovered)
        for endpoint in sorted(endpoints, key=lambda endpoint: len(graph.reachable_methods(endpoint))):
            reached = gaps_of(graph, endpoint, lines)
            with self._lock:
                gaps = {gap for gap in reached if (question, gap) not in self._asked}
                self._asked.update((question, gap) for gap in gaps)
            if gaps and not self._failure:
                self._listener(Progressed(f"Asking the model for {question}", endpoint.label))
                yield endpoint, gaps

    def _ask(self, prompt: Prompt, repair: list[Message], schema: Mapping[str, Any] | None = None) -> list[Message]:
        """Gives the messages of the question followed by the reply, or nothing if no usable reply came."""
        settings = self._settings
        while not self._failure:
            messages = [*prompt.messages(self._prompt_tokens, self._redactor), *repair]
            request = Request(settings.model, messages, settings.temperature, reply_schema=schema)
            try:
                return [*messages, self._model.ask(request)]
            except UnusableReply as error:
                self._listener(Noted(error.message, is_warning=True))
                break
            except ModelError as error:
                if isinstance(error, PromptTooLong) and self._prompt_tokens >= 2 * _MIN_PROMPT_TOKENS:
                    self._prompt_tokens //= 2
                    continue
                self._failure = self._redactor.text(str(error))
                self._listener(Noted(f"Going on without the model. {self._failure}", is_warning=True))
        return []

    def _note(self, text: str) -> None:
        self._listener(Noted(self._redactor.text(text)))

    def _append_transcript(self, name: str, messages: list[Message]) -> None:
        with self._lock:
            self.review_files[name] = self.review_files.get(name, "") + self._redactor.values(transcript(messages))

    def _count(self, **counts: int) -> None:
        with self._lock:
            self._counts.update({name: int(count) for name, count in counts.items()})
