"""The usual value of an id. Requests, tokens and mocks all take it from here, and so agree with each other."""

import weakref

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Variable
from autotest.model.java_types import STRING, JavaType, simple_name
from autotest.search import example_ids, examples, name_guesses
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.scalars import fits

_IDS_BY_MODULE: weakref.WeakKeyDictionary[Catalog, list[tuple[int | None, Variable]]] = weakref.WeakKeyDictionary()


def usual_id(catalog: Catalog, name: str, owner: str, java_type: JavaType, kind: ValueKind) -> str | int | None:
    """None for a value that is no id. `owner` is the class or the word that says what a bare `id` is the id of."""
    if kind is ValueKind.UUID:
        return example_ids.example_uuid(name, owner)
    is_person = kind is ValueKind.INTEGER and example_ids.names_a_person(name)
    number = example_ids.example_id("userId" if is_person else name, owner)
    if number is None:
        return None
    if kind is ValueKind.INTEGER:
        return number if fits(java_type, kind, number) else None
    if kind is not ValueKind.TEXT:
        return None
    example = examples.example_text(name, is_stored=True)
    if example == example_ids.UUID or (name_guesses.is_identifier(name) and _stands_for_uuid(catalog, number)):
        return example_ids.example_uuid(name, owner)
    return str(number) if name_guesses.is_identifier(name) else None


def subject_of_path(catalog: Catalog, path: str, controller: str) -> str:
    """What a bare `id` among an endpoint's parameters is the id of: the nearest word that names a class."""
    subjects = {
        example_ids.subject_of(simple_name(name)) for name in catalog.headers if not name.endswith("Controller")
    }
    segments = [segment for segment in path.partition("{id")[0].split("/") if segment and "{" not in segment]
    candidates = [*reversed(segments), simple_name(controller)]
    return next((word for word in candidates if example_ids.subject_of(word) in subjects), candidates[-1])


def _stands_for_uuid(catalog: Catalog, example_id: int) -> bool:
    """Whether the entities' ids are UUIDs that are kept as strings, or the entity with this example id has a UUID."""
    if catalog not in _IDS_BY_MODULE:
        _IDS_BY_MODULE[catalog] = [
            (example_ids.example_id("id", simple_name(entity.name)), field)
            for entity in catalog.entities
            for field in entity.fields
            if field.annotations.has("Id")
        ]
    return any(
        "uuid" in repr(field.annotations).lower()
        if field.type == STRING
        else field.type.simple_name == "UUID" and of_entity == example_id
        for of_entity, field in _IDS_BY_MODULE[catalog]
    )
