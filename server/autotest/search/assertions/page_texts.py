"""Checks of what a rendered page says, for where its model tells nothing, as when a handler sets request attributes."""

from collections.abc import Iterable, Sequence

from lxml import etree

from autotest.jvm.protocol import walk_snapshots
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.core.trial import Trial
from autotest.search.examples import is_password_hash

_MOST_STORED_TEXTS = 3
_LENGTHS = range(4, 61)  # a shorter text is on any page, and a longer one is prose that someone will reword


def stored_texts_shown(literals: LiteralWriter, replays: Sequence[Trial]) -> list[Check]:
    """That the page shows texts of the rows which the mocks gave."""
    rows = walk_snapshots([row.before for row in replays[0].observation.rows])
    texts = (each.text for each in rows if each and each.text and each.type == "java.lang.String")
    readable = " ".join(_pieces(replays[0].response.html))
    shown = [text for text in _assertable(literals, texts) if text in readable and _is_on_all(text, replays)]
    return [Check(CheckKind.PAGE_SHOWS, expected=text) for text in shown[:_MOST_STORED_TEXTS]]


def page_difference(literals: LiteralWriter, replays: Sequence[Trial], usual: Sequence[Trial]) -> list[Check]:
    """One text that this page has and the usual one lacks, or else the other way round."""
    for kind, having, lacking in ((CheckKind.PAGE_SHOWS, replays, usual), (CheckKind.PAGE_LACKS, usual, replays)):
        for text in _assertable(literals, _pieces(having[0].response.html)):
            is_lacking = all(trial.response.html and text not in trial.response.html for trial in lacking)
            if is_lacking and _is_on_all(text, having):
                return [Check(kind, expected=text)]
    return []


def _pieces(html: str) -> list[str]:
    """The page's texts and the values in its forms."""
    page = etree.fromstring(f"<html>{html}".encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
    etree.strip_elements(page, "script", "style", etree.Comment, with_tail=False)
    values = (each.get("value", "") for each in page.iter("*"))
    return [str(piece).strip() for piece in (*page.itertext(), *values)]


def _assertable(literals: LiteralWriter, texts: Iterable[str]) -> list[str]:
    plain = (text for text in dict.fromkeys(texts) if len(text) in _LENGTHS and text.isprintable())
    return [text for text in plain if literals.is_stable(text) and not is_password_hash(text)]


def _is_on_all(text: str, replays: Sequence[Trial]) -> bool:
    return all(text in trial.response.html for trial in replays)
