"""What a class that wraps one text, such as `PhoneNumber`, demands of it in its constructor."""

import itertools
import weakref

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import STATIC, InstructionKind
from autotest.model.java_types import STRING, simple_name
from autotest.search.examples import names_the_user
from autotest.search.inputs.constraint_annotations import patterns_in
from autotest.search.inputs.constraints import Constraints
from autotest.search.inputs.patterns import matches
from autotest.search.name_guesses import is_identifier
from autotest.search.words import words_of

_LARGEST_MINIMUM = 12  # a larger number beside `length()` is more likely the most that is allowed
_BY_MODULE: weakref.WeakKeyDictionary[Catalog, dict[str, str]] = weakref.WeakKeyDictionary()


def wrapper_constraints(catalog: Catalog, name: str) -> Constraints:
    """Those of the class that is named like the property. A text of that name is likely to end up in it."""
    if catalog not in _BY_MODULE:
        _BY_MODULE[catalog] = {words_of(simple_name(each)): each for each in catalog.headers}
    wrapper = _BY_MODULE[catalog].get(words_of(name))
    info = catalog.find(wrapper) if wrapper else None
    if info is None or info.is_enum or [each.type for each in info.fields if not each.modifiers & STATIC] != [STRING]:
        return Constraints()
    # A pattern that a blank matches is one to refuse by.
    patterns = [each for each in patterns_in(catalog, info.name) if not matches(each, " ")]
    lengths = [
        int(number.name)
        for code in catalog.code(info.name)
        for call, number in itertools.pairwise(code.instructions)
        if call.name == "length" and number.kind is InstructionKind.NUMBER and number.name.isdecimal()
    ]
    # These must equal the caller's name and other ids, so they are not padded on a guess.
    shortest = 0 if names_the_user(name) or is_identifier(name) else min(lengths, default=0)
    return Constraints(patterns=patterns[:1], min_size=shortest if shortest <= _LARGEST_MINIMUM else 0)
