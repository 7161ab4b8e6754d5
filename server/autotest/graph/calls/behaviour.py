"""Finds the methods that a method calls, the I/O that it asks for, and what it throws."""

from functools import partial

from autotest.graph.calls.body_walker import BodyWalker
from autotest.graph.calls.kotlin_walker import KotlinWalker
from autotest.graph.calls.methods import Behaviour, MethodRef, member_at, receiver_at
from autotest.graph.index.store import Index, cached_across_edits, cached_until_edit
from autotest.graph.languages import is_kotlin
from autotest.graph.types.resolved import UNKNOWN, Type

_MAX_INFERENCE_DEPTH = 3  # functions in a row that do not write out their return type


@cached_across_edits
def behaviour_of(index: Index, reference: MethodRef) -> Behaviour:
    """What the method does. The code in its lambdas and anonymous classes counts as its own."""
    return _walk(index, reference, 0).behaviour()


def inferred_result(index: Index, reference: MethodRef) -> Type:
    """What a method returns that does not write out its return type."""
    return _inferred_result(index, 0, reference)


def _walk(index: Index, reference: MethodRef, depth: int) -> BodyWalker:
    member = member_at(index, reference)
    kind = KotlinWalker if is_kotlin(reference.file) else BodyWalker
    walker = kind(index, member, receiver_at(index, reference), partial(_inferred_result, index, depth + 1))
    walker.visit(index.body_of(member.owner.file, member.method))
    return walker


@cached_until_edit
def _inferred_result(index: Index, depth: int, reference: MethodRef) -> Type:
    try:
        return _walk(index, reference, depth).returned if depth <= _MAX_INFERENCE_DEPTH else UNKNOWN
    except RecursionError:  # each of the bodies may be nested up to the limit
        return UNKNOWN
