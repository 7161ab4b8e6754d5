"""Which endpoints `--api="POST /users/login"` means."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from autotest.graph.endpoints.paths import covers, vagueness, without_variable_names
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError


def select_endpoints(endpoints: Sequence[Endpoint], apis: Iterable[str]) -> list[Endpoint]:
    """In the order of `endpoints`; all of them where `apis` is empty."""
    chosen = {endpoint for api in apis for endpoint in _matching(endpoints, api)}
    return [endpoint for endpoint in endpoints if not chosen or endpoint in chosen]


def endpoints_answering(endpoints: Iterable[Endpoint], verb: str | None, path: str) -> list[Endpoint]:
    """Where Spring would send a request. Several where only parameters or headers tell them apart."""
    matching = [each for each in endpoints if _takes(each, verb) and covers(each.path, path)]
    best = min((vagueness(each.path) for each in matching), default=None)
    return [each for each in matching if vagueness(each.path) == best]


def _takes(endpoint: Endpoint, verb: str | None) -> bool:
    return verb is None or endpoint.verb in (verb, "ANY")


def _matching(endpoints: Sequence[Endpoint], api: str) -> list[Endpoint]:
    words = api.split(maxsplit=1)
    verb = words[0].upper() if len(words) == 2 else None
    path = "/" + "".join(words[-1:]).strip().removeprefix("/")
    candidates = [endpoint for endpoint in endpoints if _takes(endpoint, verb)]
    plain = without_variable_names(path).rstrip("/")
    found = (
        [each for each in candidates if each.path == path and each.verb == verb]
        or [each for each in candidates if each.path == path]
        or [each for each in candidates if without_variable_names(each.path).rstrip("/") == plain]
        # A typing mistake must not slip into a {variable}, so only a value with a digit stands for one.
        or [each for each in endpoints_answering(candidates, verb, path.partition("?")[0]) if _has_value(path, each)]
    )
    if found and words:
        return found
    wanted = f"{verb or ''} {path}".lower()
    labels = sorted({endpoint.label for endpoint in endpoints})
    nearest = sorted(labels, key=lambda label: -SequenceMatcher(None, wanted[:200], label.lower()).ratio())[:5]
    remedy = f"The nearest are: {', '.join(nearest)}." if nearest else "The project has none; see 'autotest doctor'."
    raise AutotestError("no-such-endpoint", f'No endpoint matches "{api}".', remedy)


def _has_value(path: str, endpoint: Endpoint) -> bool:
    values = set(path.partition("?")[0].split("/")) - set(endpoint.path.split("/"))
    return all(any(character.isdigit() for character in value) for value in values)
