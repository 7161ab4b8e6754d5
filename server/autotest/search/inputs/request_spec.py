"""What is known about a value in a request before its node is made."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Annotation, Annotations
from autotest.model.java_types import JavaType
from autotest.search.inputs.code_hints import CodeHints
from autotest.search.inputs.wire_format import WireFormat
from autotest.system.project_settings import Example

VALID = Annotations([Annotation("Valid")])


@dataclass(frozen=True, slots=True, kw_only=True)
class BindingRules:
    """How Spring binds and validates one handler parameter. They hold for every value inside it."""

    catalog: Catalog
    wire: WireFormat
    hints: CodeHints
    examples: Mapping[str, Example]  # from the project's settings
    converted_types: frozenset[str]  # bound from one word by the project's converters
    verb: str
    is_json: bool
    groups: tuple[str, ...]  # the simple names of the validation groups in force
    has_database: bool = False
    subject: str = ""  # what a bare `id` among the endpoint's parameters is the id of
    item_links: Mapping[str, tuple[str, JavaType]] = field(default_factory=dict)  # see the function of that name


@dataclass(frozen=True, slots=True, kw_only=True)
class RequestValueSpec:
    """Where a value stands in a request, and what is asked of it there."""

    path: tuple[str, ...]
    name: str
    type: JavaType
    annotations: Annotations = Annotations()
    element_annotations: Annotations = Annotations()  # on its type argument, as in `List<@Email String>`
    is_enforced: bool = False  # whether validation reaches it
    is_sent: bool = True  # in the valid request
    is_read: bool = True  # by the endpoint's code or by a constraint
    is_required: bool = False  # by Spring's binding, whatever the constraints say
    made_into: str = ""  # the class that Spring or Jackson makes from this one word
    ancestors: tuple[str, ...] = ()  # the classes of the objects around it, outermost first
    step: int = 0  # moves its example away from those of the same object's other values
    link_start: str = ""  # for a key that is sent as a link, what comes before it
