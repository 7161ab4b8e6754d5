"""A source file as the pieces that merging moves around. Joined again, they give back every character."""

import enum
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from autotest.render.merge.member_tokens import UsedNames

TEST_ANNOTATIONS = frozenset({"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"})
EXTENSION = "extension"  # among the modifiers of a Kotlin member that has a receiver


class NotJava(Exception):
    """The text is not a well-formed Java or Kotlin file with a class in it."""

    def __init__(self, line: int) -> None:
        super().__init__(f"syntax error at line {line}")
        self.line = line


class MemberKind(enum.StrEnum):
    """What a piece of a class is."""

    HEADER = "header"  # the class's own Javadoc, annotations and signature
    TEST = "test"
    METHOD = "method"
    FIELD = "field"
    TYPE = "type"
    INITIALIZER = "initializer"  # a constructor or an initializer block
    LOOSE = "loose"  # text that declares nothing, such as a comment that stands alone


@dataclass(frozen=True, slots=True)
class Member:
    """A declaration, with the comments that touch it."""

    kind: MemberKind
    name: str
    key: str  # tells overloads apart, and fields from methods; the record stores its hash, so its form is fixed
    gap: str  # the white space before the text
    text: str
    tokens: str  # the same whatever a formatter does to the text
    uses: UsedNames
    modifiers: frozenset[str] = frozenset()
    annotations: frozenset[str] = frozenset()
    description: str | None = None  # of a test: the literal of @DisplayName, else the Javadoc, as written

    @property
    def is_test(self) -> bool:
        return self.kind is MemberKind.TEST

    @property
    def is_loose(self) -> bool:
        return self.kind is MemberKind.LOOSE


@dataclass(frozen=True, slots=True)
class Import:
    """One import declaration."""

    name: str
    is_static: bool
    gap: str  # the white space before the text
    text: str  # with any comments between it and the line before
    alias: str = ""
    is_kotlin: bool = False

    @property
    def owner(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def simple_name(self) -> str:
        return self.alias or self.name.rpartition(".")[2]


class PlacedMember(NamedTuple):
    """A member with its first and last line, counted from 1."""

    member: Member
    first_line: int
    last_line: int


@dataclass(frozen=True, slots=True)
class ClassOutline:
    """A whole file, cut up around one top-level class."""

    opening: str  # up to the end of the package declaration
    imports: tuple[Import, ...]
    before: Member  # whatever stands between the imports and the class
    header: Member  # from the class's Javadoc to its opening brace, which Kotlin can leave out
    members: tuple[Member, ...]
    after: Member  # from the end of the last member to the end of the file

    @property
    def pieces(self) -> tuple[Member, ...]:
        """Everything after the imports, in the file's order."""
        return (self.before, self.header, *self.members, self.after)

    @property
    def declarations(self) -> tuple[Member, ...]:
        """The header and the members, without the comments that stand alone."""
        return tuple(member for member in (self.header, *self.members) if not member.is_loose)

    @property
    def text(self) -> str:
        return self._preamble + "".join(piece.gap + piece.text for piece in self.pieces)

    @property
    def indent(self) -> str | None:
        """One level of indentation, or None when no member shows it."""
        for member in self.members:
            _, line_break, margin = member.gap.rpartition("\n")
            if line_break and margin and not member.is_loose:
                return margin
        return None

    def with_lines(self) -> Iterator[PlacedMember]:
        """Each piece with the lines that it spans."""
        last_line = 1 + self._preamble.count("\n")
        for piece in self.pieces:
            first_line = last_line + piece.gap.count("\n")
            last_line = first_line + piece.text.count("\n")
            yield PlacedMember(piece, first_line, last_line)

    @property
    def _preamble(self) -> str:
        return self.opening + "".join(each.gap + each.text for each in self.imports)


Piece = TypeVar("Piece", Import, Member)


def remove_pieces(pieces: Sequence[Piece], unwanted: Sequence[Piece]) -> list[Piece]:
    """Removes imports or members. A blank line before a removed one goes to the next, so that groups stay apart."""
    removed = {id(piece) for piece in unwanted}
    remaining: list[Piece] = []
    inherited_gap = ""
    for piece in pieces:
        gap = inherited_gap if inherited_gap.count("\n") > piece.gap.count("\n") else piece.gap
        if id(piece) in removed:
            inherited_gap = gap
        else:
            # Callers tell pieces apart by identity, so an unchanged one is not copied.
            remaining.append(piece if gap == piece.gap else replace(piece, gap=gap))
            inherited_gap = ""
    return remaining
