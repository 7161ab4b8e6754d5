"""Reads Bean Validation's annotations, and Hibernate Validator's, into `Constraints`."""

import itertools
from collections.abc import Collection, Iterator

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Annotation, Annotations, InstructionKind
from autotest.model.java_types import simple_name
from autotest.search.inputs.constraints import FORMAT_EXAMPLES, Constraints

DEFAULT_GROUP = "Default"
# The default of `max` is the largest int or long, and stands for no limit.
_UNLIMITED_SIZE = 2**31 - 1
_UNLIMITED_RANGE = 2**62


def read_constraints(catalog: Catalog, annotations: Annotations, groups: Collection[str]) -> Constraints:
    """Joins the constraints among the annotations. `groups` are the simple names of the validation groups in force."""
    constraints = Constraints()
    for annotation in _with_repeated(annotations):
        if not _is_constraint_in(annotation, groups):
            continue
        constraints.count += 1
        if catalog.owns(annotation.name):
            constraints.custom.append(annotation.name)
            constraints.likely_patterns += _validators_patterns(catalog, annotation.name)
            for part in catalog.expanded(Annotations([annotation])):
                _apply(constraints, part)
        else:
            _apply(constraints, annotation)
    return constraints


def _validators_patterns(catalog: Catalog, annotation: str) -> Iterator[str]:
    """The constant patterns with which the validators of one of the project's own constraints work."""
    for validator in catalog.composition(annotation).attribute("Constraint", "validatedBy", ()):
        yield from patterns_in(catalog, validator)


def patterns_in(catalog: Catalog, class_name: str) -> Iterator[str]:
    """The constant patterns with which one of the project's classes works."""
    for code in catalog.code(class_name):
        for constant, call in itertools.pairwise(code.instructions):
            if constant.kind is InstructionKind.TEXT and call.name in ("compile", "matches"):
                yield constant.name


def pattern_annotation(regexp: str) -> Annotation:
    """A @Pattern, for a value that must match a pattern for another reason than validation."""
    attributes = {"regexp": regexp, "flags": [], "groups": [], "message": ""}
    return Annotation("jakarta.validation.constraints.Pattern", attributes)


def _with_repeated(annotations: Annotations) -> Iterator[Annotation]:
    """The compiler puts repeated constraints into a nested `List` annotation."""
    for annotation in annotations:
        repeated = annotation.get("value") if annotation.name.endswith("$List") else None
        yield from repeated or [annotation]


def _is_constraint_in(annotation: Annotation, groups: Collection[str]) -> bool:
    if "groups" not in annotation or "message" not in annotation:
        return False
    own_groups = annotation["groups"] or [DEFAULT_GROUP]
    return any(simple_name(group) in groups for group in own_groups)


def _apply(constraints: Constraints, annotation: Annotation) -> None:
    is_standard = ".validation." in annotation.name or ".validator." in annotation.name
    if not is_standard or "message" not in annotation:
        return
    name = annotation.simple_name
    match name:
        case "NotNull" | "NotEmpty" | "NotBlank":
            constraints.required_count += 1
            if constraints.required in ("", "NotNull"):  # the other two ask for more
                constraints.required = name
        case "Null":
            constraints.must_be_null = True
        case "Size" | "Length":
            constraints.min_size = annotation["min"]
            constraints.max_size = annotation["max"] if annotation["max"] < _UNLIMITED_SIZE else None
        case "Min" | "DecimalMin":
            constraints.raise_low(float(annotation["value"]), is_excluded=not annotation.get("inclusive", True))
        case "Max" | "DecimalMax":
            constraints.lower_high(float(annotation["value"]), is_excluded=not annotation.get("inclusive", True))
        case "Range":
            constraints.raise_low(annotation["min"], is_excluded=False)
            if annotation["max"] < _UNLIMITED_RANGE:
                constraints.lower_high(annotation["max"], is_excluded=False)
        case "Positive" | "PositiveOrZero":
            constraints.raise_low(0, is_excluded=name == "Positive")
        case "Negative" | "NegativeOrZero":
            constraints.lower_high(0, is_excluded=name == "Negative")
        case "Digits":
            constraints.integer_digits = annotation["integer"]
        case "Pattern":
            flags = "(?i)" if "CASE_INSENSITIVE" in annotation["flags"] else ""
            constraints.patterns.append(flags + annotation["regexp"])
        case "AssertTrue" | "AssertFalse":
            constraints.truth = name == "AssertTrue"
        case _ if name in FORMAT_EXAMPLES:
            constraints.text_format = name
        case _ if name.startswith(("Past", "Future")):
            constraints.time = name.removesuffix("OrPresent")
