"""Decides whether a method that the code calls today asks what the method in an old stub asked.

Spring Data derives a query from a method's name, so two such names can be compared condition by condition.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from autotest.engine.repair.java_names import likeness
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ClassInfo, Method
from autotest.search.derived_queries import Condition, conditions_in

_QUERY = re.compile(
    r"(?:find|get|read|query|search|select|stream|exists|count)"
    r"(?:(?P<subject>\w*?)By(?P<conditions>[A-Z]\w*?)?|All)(?:OrderBy(?P<order>\w+))?"
)
_LIMIT = re.compile(r"(?:Top|First)\d+|Distinct")


@dataclass(frozen=True, slots=True)
class Successor:
    """The method to stub in place of another."""

    method: Method
    arguments: tuple[int, ...]  # the positions of the old call's arguments that it takes
    dropped: tuple[Condition, ...] = ()  # the code must now check these itself


@dataclass(frozen=True, slots=True)
class _Query:
    conditions: dict[str, Condition]
    shape: tuple[str, ...]  # its order and its limit


def entity_of(catalog: Catalog, repository: ClassInfo) -> ClassInfo | None:
    """The class that a repository or a mapper stores."""
    names = (each.arguments[0].name for each in repository.supertypes.values() if each.arguments)
    return next((catalog.find(name) for name in names if catalog.owns(name)), None)


def successor_of(
    catalog: Catalog, mock: ClassInfo, old: str, arity: int, called: Iterable[Method], stubbed: Collection[str]
) -> Successor | None:
    """Chooses among the methods that are `called` today. `stubbed` has the names that the old tests know."""
    entity = entity_of(catalog, mock)
    properties = {each.name for each in entity.fields} if entity else set()
    is_gone = not mock.methods_named(old)
    query = _read_query(old)
    ranked = []
    for method in called:
        new_query = _read_query(method.name)
        same_arguments = Successor(method, tuple(range(arity))) if len(method.parameters) == arity else None
        if method.name == old:
            continue
        if method.name.removesuffix("AndFlush") == old.removesuffix("AndFlush"):
            found, rank = same_arguments, 2
        elif query and new_query and (asked := _asking_no_more(query, new_query, arity, method)):
            found, rank = asked, 1
        elif query and new_query and _is_still_valid(query, properties):
            continue  # it asks something else
        elif is_gone and catalog.owns(method.owner) and method.name not in stubbed:
            found, rank = same_arguments, 0
        else:
            continue
        if found and (not found.dropped or _is_still_valid(query, properties)):
            ranked.append(((rank, -len(found.dropped), likeness(old, method.name)), found))
    return max(ranked, key=lambda each: each[0])[1] if ranked else None


def _is_still_valid(query: _Query | None, properties: Collection[str]) -> bool:
    """A query about a property that is gone was renamed with it. `customerId` may be the id of a `customer`."""
    conditions = query.conditions.values() if query else ()
    return all(any(each.subject.startswith(name) for name in properties) for each in conditions)


def _asking_no_more(old: _Query, new: _Query, arity: int, method: Method) -> Successor | None:
    if old.shape != new.shape or not new.conditions.keys() <= old.conditions.keys():
        return None
    taken = sum(len(each.arguments) for each in old.conditions.values())
    arguments = [index for words in new.conditions for index in old.conditions[words].arguments]
    arguments += range(taken, arity)  # such as a Pageable
    dropped = tuple(each for words, each in old.conditions.items() if words not in new.conditions)
    if taken > arity or len(arguments) != len(method.parameters):
        return None
    return Successor(method, tuple(arguments), dropped)


def _read_query(name: str) -> _Query | None:
    match = _QUERY.fullmatch(name)
    if match is None:
        return None
    words, order = match["conditions"] or "", match["order"] or ""
    if words.startswith("OrderBy"):
        words, order = "", words.removeprefix("OrderBy")
    return _Query(conditions_in(words), (order, *_LIMIT.findall(match["subject"] or "")))
