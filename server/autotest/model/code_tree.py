"""Method bodies, initializers and annotation values as small trees, in a form that every source language shares.

A tree keeps only what the code graph needs to follow calls and to evaluate constants.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from autotest.model.source_facts import Span, TypeName

Kind = Literal[
    "string",  # text: the value
    "literal",  # text: a number, true, false or null, as written
    "name",  # text: a variable, a class, `this` or `super`
    "field",  # target.text
    "call",  # target.text(parts); text is <init> for this(...) and super(...)
    "reference",  # target::text
    "new",  # new type(parts), with an anonymous class's methods as target
    "lambda",  # parts: the parameters as locals; target: the body
    "class",  # type.class
    "cast",  # (type) target
    "index",  # target[parts]
    "array",  # {parts}
    "operation",  # parts joined by the operator in text
    "choice",  # target ? parts
    "local",  # type text = target
    "assignment",  # target = parts, in a language where that can call a setter
    "each",  # type text : target
    "block",  # parts, in a scope of their own
    "try",  # target, then parts: the catch and finally blocks
    "catch",  # catch (parts text) target
    "throw",
    "return",
    "annotation",  # @text(parts), each part a local
    "unread",  # nested beyond the limit
]


class Chain(NamedTuple):
    """`a.b().c()` as the root `a` and the links `b()` and `c()`."""

    root: "Code | None"  # None where the first call has no receiver
    links: list["Code"]


@dataclass(slots=True)
class Code:
    """One node of a tree. `Kind` says what its fields hold."""

    kind: Kind
    text: str = ""
    target: "Code | None" = None
    parts: tuple["Code", ...] = ()
    type: TypeName | None = None
    span: Span | None = None  # of the name, for calls, references, creations and throws
    argument_name: str = ""  # where it is passed as `name = value`

    @property
    def line(self) -> int:
        return self.span.line if self.span else 0

    @property
    def is_function(self) -> bool:
        """Whether it is a lambda or a method reference."""
        return self.kind in ("lambda", "reference")

    @property
    def declares_type(self) -> bool:
        """Whether a variable's type is written out, rather than inferred."""
        return self.type is not None and self.type.name != "var"

    @property
    def dotted(self) -> str | None:
        """`a.b.c` where the code is nothing but names."""
        root, links = self.chain()
        if root is None or root.kind != "name" or any(link.kind != "field" for link in links):
            return None
        return ".".join(part.text for part in (root, *links))

    def chain(self) -> Chain:
        """`a.b().c()` as `a` and `[b(), c()]`. Builder chains are too long to recurse over."""
        links = []
        code: Code | None = self
        while code is not None and code.kind in ("call", "field"):
            links.append(code)
            code = code.target
        return Chain(code, links[::-1])

    def walk(self) -> Iterator["Code"]:
        """Everything inside, in the order it is written; a call comes after its receiver and arguments."""
        found, pending = [], [self]
        while pending:
            code = pending.pop()
            found.append(code)
            pending += [code.target, *code.parts] if code.target else code.parts
        return reversed(found)

    def __str__(self) -> str:
        root, links = self.chain()
        if links:
            steps = [
                f"{link.text}({'…' if link.parts else ''})" if link.kind == "call" else link.text for link in links
            ]
            return ".".join([str(root), *steps] if root else steps)
        if self.kind == "operation":
            return f" {self.text} ".join(map(str, self.parts))
        return f'"{self.text}"' if self.kind == "string" else self.text or "…"
