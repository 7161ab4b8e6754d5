"""Cuts a Kotlin file into a `ClassOutline`."""

from collections.abc import Sequence

from autotest.model.test_naming import BASE_CLASS, FIXTURES_CLASS, GENERATED_SUFFIX
from autotest.render.merge.cutting import Cutter, declaration_in
from autotest.render.merge.kotlin_declarations import TYPE_KEYWORDS, Declaration, declaration_of, declarations_in
from autotest.render.merge.kotlin_tokens import kotlin_tokens, kotlin_uses
from autotest.render.merge.kotlin_tree import Token, after_type_arguments, error_at, listed_in, read_tree
from autotest.render.merge.members import EXTENSION, TEST_ANNOTATIONS, ClassOutline, Import, Member, MemberKind


def kotlin_outline(source: bytes) -> ClassOutline:
    top_level = declarations_in(read_tree(source))
    classes = [each for each in top_level if each.type in ("class", "object")]
    if not classes:
        raise error_at(source, 0)
    return _OutlineReader(source).read(top_level, max(classes, key=_rank))


def _rank(declaration: Declaration) -> tuple[bool, bool, bool, int]:
    """Users add classes of their own to a Kotlin file more readily than to a Java file."""
    name = declaration.name
    is_ours = name.endswith(GENERATED_SUFFIX) or name in (FIXTURES_CLASS, BASE_CLASS)
    length = declaration.end_byte - declaration.start_byte
    return is_ours, name.endswith("Test"), "private" not in declaration.modifiers, length


class _OutlineReader(Cutter):
    def read(self, top_level: list[Declaration], declaration: Declaration) -> ClassOutline:
        groups = self.group_with_comments(top_level)
        class_index = next(index for index, group in enumerate(groups) if declaration in group)
        opening = ""
        imports: list[Import] = []
        for group in groups[:class_index]:
            found = declaration_in(group)
            if found.type == "import":
                imports.append(self._import(found, group))
            elif found.type in ("package", "") and not imports:  # the file's annotations declare nothing
                opening += self.take(self.end_of(group))

        class_group = groups[class_index]
        class_start = class_group[0].start_byte
        # The file's annotations need imports too.
        earlier = [
            each
            for each in top_level
            if each.start_byte < class_start and (not each.type or each.start_byte >= self.position)
        ]
        before = self._loose_text(earlier, class_start)
        header = self._header(declaration, comments=class_group[: class_group.index(declaration)])
        inside_braces = declarations_in(declaration.body.children) if declaration.body else []
        members = tuple(self._member(group, header.name) for group in self.group_with_comments(inside_braces))
        later = [each for each in top_level if each.start_byte >= declaration.end_byte]
        return ClassOutline(
            opening, tuple(imports), before, header, members, self._loose_text(later, len(self._source))
        )

    def _import(self, declaration: Declaration, group: list[Declaration]) -> Import:
        words = " ".join(token.name for token in declaration.rest if token.text != ";")
        name, _, alias = words.replace(" . ", ".").partition(" as ")
        gap, text = self.take_with_gap(group)
        return Import(name, False, gap, text, alias, is_kotlin=True)

    def _loose_text(self, declarations: list[Declaration], end: int) -> Member:
        tokens = _tokens_of(declarations)
        return Member(MemberKind.LOOSE, "", "", "", self.take(end), kotlin_tokens(tokens), kotlin_uses(tokens))

    def _header(self, declaration: Declaration, comments: list[Declaration]) -> Member:
        body, own = declaration.body, declaration.tokens
        tokens = [*_tokens_of(comments), *(own[: own.index(body)] if body else own)]
        return Member(
            MemberKind.HEADER,
            name=declaration.name,
            key="class",
            gap="",
            text=self.take(body.start_byte + 1 if body else declaration.end_byte),
            tokens=kotlin_tokens(tokens),
            uses=kotlin_uses(tokens),
            modifiers=declaration.modifiers,
            annotations=frozenset(declaration.annotations),
        )

    def _member(self, group: list[Declaration], class_name: str) -> Member:
        declaration = declaration_in(group)
        gap, text = self.take_with_gap(group)
        kind, name, key = _identify(declaration)
        tokens = _tokens_of(group)
        return Member(
            kind,
            name=name,
            key=key,
            gap=gap,
            text=text,
            tokens=kotlin_tokens(tokens),
            uses=kotlin_uses(tokens, class_name),
            modifiers=declaration.modifiers | ({EXTENSION} if len(declaration.signature) > 1 else set()),
            annotations=frozenset(declaration.annotations),
            description=_description(declaration, group) if kind is MemberKind.TEST else None,
        )


def _identify(declaration: Declaration) -> tuple[MemberKind, str, str]:
    """The kind, the name and the key."""
    name = declaration.name
    receiver = _erased(declaration.signature[:-2])
    full_name = f"{receiver}.{name}" if receiver else name
    if declaration.type == "fun":
        if declaration.annotations.keys() & TEST_ANNOTATIONS:
            return MemberKind.TEST, name, f"{name}()"
        return MemberKind.METHOD, name, f"{full_name}({_parameter_types(declaration)})"
    if declaration.type in ("val", "var"):
        return MemberKind.FIELD, name, full_name
    if declaration.type == "constructor":
        return MemberKind.INITIALIZER, "constructor", f"new({_parameter_types(declaration)})"
    if declaration.type == "init" or "companion" in declaration.modifiers:
        return MemberKind.INITIALIZER, declaration.type, f"{declaration.type} {{}}"
    if declaration.type in TYPE_KEYWORDS:
        return MemberKind.TYPE, name, f"type {name}"
    return MemberKind.LOOSE, "", ""


def _parameter_types(function: Declaration) -> str:
    types = []
    for parameter in map(declaration_of, listed_in(function.parameters) if function.parameters else ()):
        written = parameter.rest[2 : -len(parameter.expression) - 1] if parameter.expression else parameter.rest[2:]
        types.append(_erased(written) + "[]" * ("vararg" in parameter.modifiers))
    return ",".join(types)


def _erased(written: Sequence[Token]) -> str:
    """The type without its package and arguments, as the compiler tells overloads apart."""
    words = []
    index = 0
    while index < len(written):
        words.append(written[index].name)
        index = after_type_arguments(written, index + 1)
    return "".join(words).rpartition(".")[2].removesuffix("?")


def _description(function: Declaration, group: list[Declaration]) -> str | None:
    if arguments := function.annotations.get("DisplayName"):
        return kotlin_tokens([arguments])
    comments = (each.tokens[0].text for each in group[: group.index(function)])
    return next((comment for comment in comments if comment.startswith("/**")), None)


def _tokens_of(declarations: Sequence[Declaration]) -> list[Token]:
    return [token for each in declarations for token in each.tokens]
