"""The one place where the bytes of a settings file become text, whichever editor saved them."""

import io
import json
import logging

# The library warns of undecodable characters when a file is merely empty.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode_saved(data: bytes) -> str:
    """Reads UTF-8, UTF-16, UTF-32 or Latin-1. Every line of the result ends in a line feed.

    Latin-1 accepts any bytes, so this never fails and the library never gets as far as guessing.
    """
    from bs4 import UnicodeDammit  # slow to import, and many commands read no settings file

    text = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "latin-1"]).unicode_markup
    return io.StringIO(text, newline=None).read()
