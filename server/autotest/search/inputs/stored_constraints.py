"""The constraints of the entity that a request's value is likely to end up in. JPA checks them when it stores it."""

from autotest.jvm.catalog import Catalog
from autotest.model.java_types import simple_name
from autotest.search.example_ids import subject_of
from autotest.search.inputs.constraint_annotations import DEFAULT_GROUP, read_constraints
from autotest.search.inputs.constraints import Constraints


def stored_constraints(catalog: Catalog, owner: str, name: str) -> Constraints:
    """Those of the field of this name in the entity that `owner` is about, or else in the only one that has it."""
    by_subject = {
        subject_of(simple_name(entity.name)): read_constraints(catalog, field.annotations, (DEFAULT_GROUP,))
        for entity in catalog.entities
        for field in entity.fields
        if field.name == name
    }
    only = next(iter(by_subject.values())) if len(by_subject) == 1 else Constraints()
    return by_subject.get(subject_of(owner), only)
