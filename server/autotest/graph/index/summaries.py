"""Reduces a file to the little that the index keeps of it: enough to know when the file is worth parsing in full."""

import hashlib
import os
from pathlib import PurePath
from typing import NamedTuple

from autotest.graph.index import keys
from autotest.graph.index.discovery import Role
from autotest.graph.languages import language_of
from autotest.java.text import to_utf8

MAX_FILE_BYTES = 2_000_000


class Summary(NamedTuple):
    """What the cache keeps of a file. Lists are joined by spaces, which loads several times faster."""

    digest: str
    classes: str = ""  # binary names
    keys: str = ""  # see the module `keys`
    error_line: int | None = None
    refusal: str | None = None  # why the file was not read

    @property
    def class_names(self) -> list[str]:
        return self.classes.split()


def read_file(location: str) -> bytes:
    """Reads at most one byte more than the limit, so that an endless file is refused as quickly as a large one."""
    with open(location, "rb") as file:  # noqa: PTH123
        return file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES) + 1)


def digest_of(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=10).hexdigest()


def summarize(path: str, data: bytes, role: Role, encoding: str) -> Summary:
    """Summarises a file's content. Of the path, only the file's name matters."""
    digest = digest_of(data)
    if len(data) > MAX_FILE_BYTES:
        return Summary(digest, refusal=f"it is larger than {MAX_FILE_BYTES:,} bytes")
    if role == "settings":
        return Summary(digest, keys=keys.SETTINGS)
    language = language_of(path)
    source = to_utf8(data, encoding)
    if refusal := language.reason_to_refuse(source):
        return Summary(digest, refusal=refusal)
    outline = language.read_outline(source, PurePath(path).name)
    file_keys = [keys.extending(name) for name in outline.supertypes]
    file_keys += [keys.annotated_with(name) for name in outline.annotations]
    file_keys += [keys.top_level(name) for name in outline.top_level]
    file_keys += [key for word, key in keys.KEY_BY_WORD.items() if word in source or word in outline.implied_words]
    return Summary(digest, " ".join(outline.classes), " ".join(file_keys), outline.error_line)


def summarize_file(location: str, role: Role, encoding: str) -> Summary:
    """Summarises a file on disk. One that cannot be opened gets a summary that says why."""
    try:
        return summarize(location, read_file(location), role, encoding)
    except OSError as error:
        return Summary("", refusal=error.strerror or "it cannot be opened")
