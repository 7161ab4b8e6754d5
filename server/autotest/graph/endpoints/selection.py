"""Finds the endpoints that a request reaches, or that a flag such as `--api="POST /users/login"` means."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from autotest.graph.endpoints.paths import covers, vagueness, without_variable_names
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError

_MAX_SUGGESTIONS = 5
_MAX_COMPARED_LENGTH = 200  # difflib is slow on long text


def select_endpoints(endpoints: Sequence[Endpoint], apis: Iterable[str]) -> list[Endpoint]:
    """The endpoints that any of the `--api` values names, in their own order. All of them if there is no value."""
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
    """The endpoints that `VERB /path` or `/path` names. Raises if there are none."""
    words = api.split(maxsplit=1)
    verb = words[0].upper() if len(words) == 2 else None
    written_path = words[-1].strip() if words else ""
    path = "/" + written_path.removeprefix("/")
    found = _closest_match([each for each in endpoints if _takes(each, verb)], verb, path)
    if words and found:
        return found
    nearest = _nearest_labels(endpoints, f"{verb or ''} {path}")
    remedy = f"The nearest are: {', '.join(nearest)}." if nearest else "The project has none; see 'autotest doctor'."
    raise AutotestError("no-such-endpoint", f'No endpoint matches "{api}".', remedy)


def _closest_match(candidates: list[Endpoint], verb: str | None, path: str) -> list[Endpoint]:
    """Tries the path as it is written, then with any variable names, then as the URL of a request."""
    same_path = [each for each in candidates if each.path == path]
    if same_path:
        return [each for each in same_path if each.verb == verb] or same_path
    pattern = without_variable_names(path).rstrip("/")
    same_pattern = [each for each in candidates if without_variable_names(each.path).rstrip("/") == pattern]
    if same_pattern:
        return same_pattern
    without_query = path.partition("?")[0]
    answering = endpoints_answering(candidates, verb, without_query)
    return [each for each in answering if _fills_variables_with_digits(without_query, each)]


def _nearest_labels(endpoints: Sequence[Endpoint], wanted: str) -> list[str]:
    def similarity(label: str) -> float:
        return SequenceMatcher(None, wanted.lower()[:_MAX_COMPARED_LENGTH], label.lower()).ratio()

    labels = sorted({endpoint.label for endpoint in endpoints})
    return sorted(labels, key=similarity, reverse=True)[:_MAX_SUGGESTIONS]


def _fills_variables_with_digits(path: str, endpoint: Endpoint) -> bool:
    """A typing mistake must not slip into a {variable}, so only a value with a digit stands for one."""
    values = set(path.split("/")) - set(endpoint.path.split("/"))
    return all(any(character.isdigit() for character in value) for value in values)
