"""The text of a settings file, whichever editor saved it."""

import codecs


def decode_saved(data: bytes) -> str:
    """UTF-8, UTF-16 with its mark, or else Latin-1. Every line ends in LF."""
    try:
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n")
