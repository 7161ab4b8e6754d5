"""Lets new tests stand beside those that were written with other names and values, which stay as they are."""

import dataclasses
import itertools
import re
from collections.abc import Callable, Collection, Mapping, Sequence

from autotest.model.test_naming import FIXTURES_CLASS
from autotest.render.junit.java_text import string_literal
from autotest.render.junit.test_method import NamedScenario
from autotest.render.junit.test_table import CASES_SUFFIX
from autotest.render.merge.class_outline import NotJava, is_kotlin, read_outline
from autotest.render.merge.members import Member, MemberKind
from autotest.render.merge.merging import is_as_written, once_written, relied_on
from autotest.render.source_style import COMMENT_OR_LITERAL

_FACTORY_NAME = re.compile(r"an?[A-Z]\w*|with\w+Id(V\d+)?")
_LITERAL = re.compile(r"""["'\d].*|true|false""")


def as_written_before(
    tests: Sequence[NamedScenario], existing: str, update: bool, replaced: Collection[str] = ()
) -> list[NamedScenario]:
    """A test that the file has, or had until the user deleted it, keeps the name and the form that it got then.

    The `replaced` tests are about to go, so their cases need another home.
    """
    everyone = [each for test in tests for each in (test, *test.singles)]
    known = once_written(existing, [name for each in everyone for name in (each.name, each.former_name) if name])
    taken = {test.name for test in everyone}
    tables = [member for member in read_outline(existing).members if member.name.endswith(CASES_SUFFIX)]
    tables = [table for table in tables if table.name.removesuffix(CASES_SUFFIX) not in replaced]
    kept = []
    for test in tests:
        if test.singles and test.name in known:
            kept.append(test)
            gains_cases = update and is_as_written(existing, test.name)
            # A case that an edited list lacks may be one that the user deleted.
            if not gains_cases and is_as_written(existing, test.name + CASES_SUFFIX):
                kept += [each for each in test.singles if not _is_in_table(each, tables)]
        elif test.name not in known and _is_in_table(test, tables):
            continue
        elif any(single.name in known for single in test.singles):
            kept += test.singles
        elif test.former_name in known - taken:
            taken.add(test.former_name)
            kept.append(dataclasses.replace(test, name=test.former_name))
        else:
            kept.append(test)
    return kept


def _is_in_table(test: NamedScenario, tables: Sequence[Member]) -> bool:
    stem = test.name.partition("_when")[0]
    former = " and ".join(each.former_wording or each.wording for each in test.scenario.conditions)
    own = [each for each in tables if each.name.startswith(f"{stem}_when")]
    return any(string_literal(label) in each.tokens for each in own for label in (test.scenario.summary, former))


def factory_aliases(
    sources: Mapping[str, str],
    existing_of: Callable[[str], str | None],
    factories: Collection[str],
    replaced: Collection[str] = (),
) -> dict[str, str]:
    """New names for the factories whose namesakes in the user's files have values that their tests may expect.

    `sources` are the generated classes by name, and `existing_of` gives the text that such a class has now.
    The `replaced` factories no longer compile, so their names are free.
    """
    old = {name: methods for name in sources if (methods := _factories(existing_of(name)))}
    aliases: dict[str, str] = {}
    while old:
        found = {}
        for class_name, methods in old.items():
            original = _factories(sources[class_name])
            generated = _factories(with_aliases(sources[class_name], aliases))
            for name in (each for each in original if each in factories or each.startswith("with")):
                new = generated[aliases.get(name, name)]
                candidates = itertools.chain([name], (f"{name}V{number}" for number in itertools.count(2)))
                taken = methods.keys() - set(replaced)
                free = next(each for each in candidates if each not in taken or _only_adds(methods[each], new))
                if free != name:
                    found[name] = free
        if found == aliases:
            break
        aliases = found
    return aliases


def shared_aliases(source: str, existing: str, names: Sequence[str], replaced: Collection[str]) -> dict[str, str]:
    """New names for the requests, objects and fields that tests share, where those that stay need other namesakes.

    `source` is the generated class and `existing` its file. Each of the `names` comes before those that may use it.
    """
    taken: dict[str, set[str]] = {}
    for member in relied_on(existing, replaced):
        taken.setdefault(member.name, set()).add(member.tokens)
    aliases: dict[str, str] = {}
    package = "package a" if is_kotlin(source) else "package a;"  # which tells the languages apart
    generated = {member.name: member for member in read_outline(source).members}
    for name in (each for each in names if each in taken and each in generated):
        separator = "_" if name.isupper() else ""
        for candidate in itertools.chain([name], (f"{name}{separator}V{number}" for number in itertools.count(2))):
            text = with_aliases(generated[name].text, aliases | {name: candidate})
            renamed = read_outline(f"{package}\nclass C {{\n{text}\n}}")
            if candidate not in taken or taken[candidate] == {renamed.members[0].tokens}:
                aliases |= {name: candidate} if candidate != name else {}
                break
    return aliases


def with_aliases(source: str, aliases: Mapping[str, str]) -> str:
    """Renames the methods and fields wherever they are declared, used or imported."""
    if not aliases:
        return source
    names = "|".join(aliases)
    used = rf"(?<!\.)\b(?:{names})\b|\b(?=[a-z])(?:{names})(?=[(;])"  # after a dot, only a method can be ours
    used += rf"|(?<={FIXTURES_CLASS}\.)(?:{names})\b"  # Kotlin's imports end in no semicolon
    string_or_name = re.compile(rf"{COMMENT_OR_LITERAL.pattern}|{used}", re.DOTALL)
    return string_or_name.sub(lambda match: aliases.get(match[0], match[0]), source)


def _factories(text: str | None) -> dict[str, Member]:
    try:
        members = read_outline(text).members if text and text.strip() else ()
    except NotJava:
        return {}  # merging reports it
    return {
        each.name: each for each in members if each.kind is MemberKind.METHOD and _FACTORY_NAME.fullmatch(each.name)
    }


def _only_adds(old: Member, new: Member) -> bool:
    """Whether the new form has all the values of the old one, and calls the same factories."""
    literals = {token for token in old.tokens.split("\n") if _LITERAL.fullmatch(token)}
    calls = {name for name in old.uses.calls if _FACTORY_NAME.fullmatch(name)}
    return literals <= set(new.tokens.split("\n")) and calls <= set(new.uses.calls)
