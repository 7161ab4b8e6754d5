"""Names an endpoint by what a client sees of it, so that both revisions name it alike."""

from collections import Counter
from collections.abc import Iterable

from autotest.model.endpoint import Endpoint
from autotest.search.inputs.request import PATH_VARIABLE

Route = Endpoint  # one with no class, file or line, and with the base's names for the variables in its path
Routes = dict[Route, Endpoint]


def routes_of(base: Iterable[Endpoint], head: Iterable[Endpoint]) -> tuple[Routes, Routes]:
    """A mapping's conditions count only where they tell two endpoints apart. Any other change of one is to be run."""
    sides = [[each for each in side if each.in_build] for side in (base, head)]
    shared = {address for side in sides for address, count in Counter(map(_address, side)).items() if count > 1}
    paths = {_address(each): each.path for side in reversed(sides) for each in side}

    def route(endpoint: Endpoint) -> Route:
        address = _address(endpoint)
        conditions = _conditions(endpoint) if address in shared else ()
        return Endpoint(endpoint.verb, paths[address], "", "", endpoint.module, "", 0, conditions=conditions)

    before, after = ({route(each): each for each in side} for side in sides)
    return before, after


def _address(endpoint: Endpoint) -> tuple[str, str, str]:
    return endpoint.module, endpoint.verb, PATH_VARIABLE.sub("{}", endpoint.path)


def _conditions(endpoint: Endpoint) -> tuple[str, ...]:
    patterns = [match[2] or "" for match in PATH_VARIABLE.finditer(endpoint.path)]
    of_mapping = (*endpoint.params, *endpoint.headers, *endpoint.consumes, *endpoint.produces, endpoint.version)
    return (*patterns, *of_mapping, *endpoint.conditions)
