"""Reads what the names of the tests in users' files say about those tests.

A file keeps no other note of which endpoint a test is for, or whether it shows a success. So its names are a stored
format, written by `names` in this or an earlier release, and this is the one place that reads them:

- A display name starts with the endpoint's label and a space.
- A method name is `STEM[_whenCONDITIONS]_OUTCOME[_SUFFIX]`.
"""

import re
from collections.abc import Mapping, Sequence

from autotest.model.endpoint import Endpoint
from autotest.render.merge.merging import ListedTest

_SUCCESSFUL = re.compile(r".*_(returns(Ok|Created|Accepted|NoContent|20\d)|redirects|shows\w*|still[A-Z]\w*)(_\w+)?")


def names_a_success(method_name: str) -> bool:
    """Whether the name says that the test's request succeeds."""
    return bool(_SUCCESSFUL.fullmatch(method_name))


def describes_endpoint(display_name: str, endpoint: Endpoint) -> bool:
    """Whether the display name is about this verb and path, which several endpoints may share."""
    return display_name.startswith(f"{endpoint.label} ")


def has_stem(method_name: str, stem: str) -> bool:
    """Whether the test's name is the stem, or goes on from it with further parts."""
    return f"{method_name}_".startswith(f"{stem}_")


def endpoint_of(test: ListedTest, endpoints: Sequence[Endpoint], stems: Mapping[Endpoint, str]) -> Endpoint | None:
    """The endpoint that a test is for. Where several have its verb and path, the stem of its name decides."""
    described = [each for each in endpoints if describes_endpoint(test.display_name or "", each)]
    named = [each for each in described if test.name.startswith(f"{stems[each]}_")]
    return next(iter(named or described), None)
