"""Finds the entities that code tells apart by identity. JPA gives one object for one row, so mocks must too."""

from collections.abc import Iterator

from autotest.jvm import kotlin
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import InstructionKind
from autotest.spring.reach import Reach


def compared_rows(catalog: Catalog, reach: Reach) -> Iterator[str]:
    """The classes without an `equals` of their own that a call returns on a line which calls `equals`."""
    for method in reach.methods:
        calls = [each for each in method.instructions if each.kind is InstructionKind.CALL]
        lines = {each.line for each in calls if each.name == "equals"}
        for call in (each for each in calls if each.line in lines):
            returned = call.descriptor.rpartition(")L")[2].removesuffix(";").replace("/", ".")
            info = catalog.find(returned) if catalog.owns(returned) else None
            if info is None or not info.annotations.has("Entity") or kotlin.is_kotlin(info):
                continue
            if not any(catalog.owns(each.owner) for each in info.methods_named("equals", 1)):
                yield info.name
