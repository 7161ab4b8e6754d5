"""Translates the names that Java has for charsets into Python's."""

import codecs
import re

# Where no rule below leads to Python's name, or it leads to a narrower table than Java's. Keys are as `_plain` gives.
_CODEC_BY_NAME = {
    **dict.fromkeys(("windows31j", "cswindows31j", "ibm943", "ibm943c", "cp943", "cp943c"), "cp932"),
    **dict.fromkeys(("eucjp", "eucjis", "eucjplinux", "eucjpopen"), "euc_jp"),
    **dict.fromkeys(("ksc56011987", "cseuckr"), "euc_kr"),
    **dict.fromkeys(("latin9", "latin0", "iso885915fdis"), "iso8859-15"),
    **dict.fromkeys(("ms950hkscs", "big5hk", "big5hkscs2001"), "big5hkscs"),
    "gb180302022": "gb18030",
    "koi8": "koi8-r",
    "pck": "shift_jis",
    "unicode": "utf-16",
}
_CODE_PAGE = re.compile(r"(?:windows|mswin|ms|ibm|ansi|ccsid|cp)0*(\d+)")
_ISO_8859 = re.compile(r"(?:iso)?8859(\d+)")


def codec_named(name: str) -> str:
    """Python's name for the encoding that a build or a file declares; UTF-8 where it has none."""
    unprefixed = name.strip().lower().removeprefix("x-")
    plain = _plain(unprefixed)
    candidates = [_CODEC_BY_NAME.get(plain, unprefixed)]
    if code_page := _CODE_PAGE.fullmatch(plain):
        candidates.append(f"cp{code_page[1]}")
    if part := _ISO_8859.fullmatch(plain):
        candidates.append(f"iso8859-{part[1]}")
    for candidate in candidates:
        try:
            "a".encode(candidate)  # refuses the codecs that are not for text, such as `hex`
            return codecs.lookup(candidate).name
        except (LookupError, ValueError):
            continue
    return "utf-8"


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name)
