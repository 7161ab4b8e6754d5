"""The conventions by which Spring Data REST makes endpoints for a repository."""

from typing import NamedTuple

from autotest.model.java_types import decapitalized
from autotest.model.wording import regular_plural

ARTIFACTS = ("spring-boot-starter-data-rest", "spring-data-rest-webmvc")
EXPORTING = ("RepositoryRestResource", "RestResource")
ITEM = "/{id}"


class Operation(NamedTuple):
    verb: str
    path: str  # below the repository's
    method: str  # of the repository, without which the endpoint is not there


OPERATIONS = (
    Operation("GET", "", "findAll"),
    Operation("POST", "", "save"),
    Operation("GET", ITEM, "findById"),
    Operation("PUT", ITEM, "save"),
    Operation("PATCH", ITEM, "save"),
    Operation("DELETE", ITEM, "deleteById"),
)


def default_path(entity: str) -> str:
    """For the entity's simple name: `/orderLines`."""
    return "/" + regular_plural(decapitalized(entity))
