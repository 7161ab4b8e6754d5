"""Spring Data REST: the base path of its controllers, and the repositories that it exports without any."""

from collections.abc import Iterator

from autotest.graph.index import keys
from autotest.graph.index.store import Index
from autotest.graph.settings import setting
from autotest.graph.types.annotations import on_class
from autotest.model.layout import Problem

_EXPORTING = "RepositoryRestResource"


def base_path(index: Index, module: str) -> str:
    return (setting(index, module, "spring.data.rest.base-path") or "").rstrip("/")


def exported_repositories(index: Index) -> Iterator[Problem]:
    """Their endpoints have no handler in the project, so they can only be named."""
    for repository in index.classes(keys.annotated_with(_EXPORTING)):
        annotation = on_class(index, repository, (_EXPORTING,))
        if annotation and annotation.text("exported") != "false":
            message = f"Spring Data REST makes endpoints for {repository.simple_name}, which are not listed or tested."
            remedy = "They run none of the project's handlers; write tests by hand for those that clients rely on."
            yield Problem(
                "exported-repository", message, remedy, repository.file.path, repository.declaration.name_span.line
            )
