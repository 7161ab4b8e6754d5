"""What a text field may hold where its type does not say: the names of an enum's constants, or JSON."""

import re
import weakref
from collections.abc import Iterator

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import STATIC, Annotations
from autotest.model.java_types import simple_name
from autotest.search.example_ids import subject_of
from autotest.search.name_guesses import may_list_roles
from autotest.search.words import words_of

_ANY_OWNER = ""
_Index = dict[tuple[str, str], tuple[str, ...]]  # by what the owner is about, and the words of the field's name
_BY_MODULE: weakref.WeakKeyDictionary[Catalog, _Index] = weakref.WeakKeyDictionary()


def allowed_texts(catalog: Catalog, owner: str, name: str) -> tuple[str, ...]:
    """Those that the entity's column lists, or an enum named like the field: `OrderStatus` for an order's `status`."""
    if catalog not in _BY_MODULE:
        _BY_MODULE[catalog] = dict((*_of_enums(catalog), *_of_columns(catalog)))
    index, words = _BY_MODULE[catalog], words_of(name)
    return index.get((subject_of(owner), words)) or index.get((_ANY_OWNER, words), ())


def holds_json(annotations: Annotations) -> bool:
    return annotations.text("Column", "columnDefinition").lower().startswith("json")


def _of_enums(catalog: Catalog) -> Iterator[tuple[tuple[str, str], tuple[str, ...]]]:
    for name in catalog.subtypes("java.lang.Enum"):
        info = catalog.find(name)
        words = words_of(simple_name(name)).removesuffix(" enum")
        # An enum with fields is as likely to be stored by one of them. Callers bring their own roles.
        has_fields = info and any(each.owner == name and not each.modifiers & STATIC for each in info.fields)
        if info and not has_fields and not may_list_roles(words):
            yield (_ANY_OWNER, words), info.constants
            owner, _, last = words.rpartition(" ")
            if owner:
                yield (subject_of(owner), last), info.constants


def _of_columns(catalog: Catalog) -> Iterator[tuple[tuple[str, str], tuple[str, ...]]]:
    for entity in catalog.entities:
        for field in entity.fields:
            if listed := re.match(r"(?i)enum\s*\((.*?)\)", field.annotations.text("Column", "columnDefinition")):
                key = (subject_of(simple_name(entity.name)), words_of(field.name))
                yield key, tuple(re.findall("'([^']*)'", listed[1]))
