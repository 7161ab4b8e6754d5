"""The comment at the foot of a generated file that remembers what we wrote there.

It travels with the file through git, so every checkout can tell an edited test from an untouched one, and a deleted
test from a new one. An entry is `NAME:TOKENS`, two short hashes. The format is fixed: released files hold it.
"""

import hashlib
import re
import string
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

from autotest.model.errors import AutotestError
from autotest.render.merge.members import Member

VERSION = 1

_DIGITS = string.digits + string.ascii_letters
_HASH_LENGTH = 5
_ENTRY = rf"[0-9a-zA-Z]{{{_HASH_LENGTH}}}:[0-9a-zA-Z]{{{_HASH_LENGTH}}}"
_TITLE = f"spring-autotest record v{VERSION}: keep it, so that your edits are kept."
_WIDTH = 76  # of the entries on one line, so that the comment stays within 80 columns
# Formatters wrap and join comment lines, so any two words may be apart in either way.
_SEPARATOR = r"(?:\s|//)+"
_FOOTER = re.compile(rf"//[ \t]*{_SEPARATOR.join(map(re.escape, _TITLE.split()))}(?:{_SEPARATOR}{_ENTRY}\b)*")
_ANY_VERSION = re.compile(rf"spring-autotest{_SEPARATOR}record{_SEPARATOR}v(\d{{1,9}})")


@dataclass(slots=True)
class GenerationRecord:
    """For each member that we wrote into a file, the hash of its key and the hash of its tokens."""

    # A name has several hashes after a git merge in which both sides' entries were kept.
    _hashes: dict[str, list[str]]

    @staticmethod
    def of(members: Iterable[Member]) -> "GenerationRecord":
        """The record of a file in which we wrote exactly these members."""
        record = GenerationRecord({})
        for member in members:
            record.remember(member)
        return record

    @staticmethod
    def read(ending: str) -> "GenerationRecord | None":
        """Reads it from the text after a class's last member. None means that we did not write the file."""
        if any(int(version) > VERSION for version in _ANY_VERSION.findall(ending)):
            raise AutotestError(
                "test-file-too-new",
                "A generated test file was written by a later release of spring-autotest.",
                "Upgrade spring-autotest.",
            )
        if not _FOOTER.search(ending):
            return None
        hashes: dict[str, list[str]] = {}
        # From the whole ending, so that a damaged entry does not cost those after it.
        for entry in dict.fromkeys(re.findall(rf"\b{_ENTRY}\b", ending)):
            name, tokens = entry.split(":")
            hashes.setdefault(name, []).append(tokens)
        return GenerationRecord(hashes)

    def knows(self, member: Member) -> bool:
        """Whether we once wrote a member of this name."""
        return self.knows_key(member.key)

    def knows_key(self, key: str) -> bool:
        return _hash(key) in self._hashes

    def matches(self, member: Member) -> bool:
        """Whether we wrote the member just as it is, layout aside."""
        return not member.is_loose and _hash(member.tokens) in self._hashes.get(_hash(member.key), ())

    def remember(self, member: Member) -> None:
        if not member.is_loose:
            self._hashes[_hash(member.key)] = [_hash(member.tokens)]

    def forget(self, member: Member) -> None:
        self._hashes.pop(_hash(member.key), None)

    def write(self, ending: str, newline: str) -> str:
        """The ending with this record in it, in place of an older one."""
        if self == GenerationRecord.read(ending):
            return ending
        entries = " ".join(f"{name}:{tokens}" for name, hashes in self._hashes.items() for tokens in hashes)
        footer = newline.join(f"// {line}" for line in [_TITLE, *textwrap.wrap(entries, _WIDTH)])
        around_footers = _FOOTER.split(ending)
        if len(around_footers) == 1:
            return ending.rstrip() + newline * 2 + footer + newline
        # A git merge can leave several records. They become one, and any text between them is kept.
        before, *between, after = around_footers
        return before + footer + "".join(part for part in between if part.strip()) + after


def _hash(text: str) -> str:
    number = int.from_bytes(hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()[:8])
    digits = []
    for _ in range(_HASH_LENGTH):
        number, digit = divmod(number, len(_DIGITS))
        digits.append(_DIGITS[digit])
    return "".join(digits)
