"""Finds the inputs whose made-up example is none of the words that the code expects there."""

from collections import Counter

from autotest.search.core.runner import CaseRunner
from autotest.search.examples import is_placeholder


def unknown_words(runner: CaseRunner) -> set[str]:
    """The examples that some case has seen compared with several of the code's texts, such as `Inbox` and `Sent`."""
    literals = {text for text in runner.handler.hints.texts if text.strip()}
    pairs = {(each.left, each.right) for trial in runner.tried.values() for each in trial.observation.comparisons}
    both_ways = pairs | {(right, left) for left, right in pairs}
    rivals = Counter(word for word, other in both_ways if word and other in literals and is_placeholder(word))
    return {word for word, count in rivals.items() if count > 1}
