"""The one place where the bytes of a settings file become text, whichever editor saved them."""

import io
import logging

# The library warns of undecodable characters when a file is merely empty.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode_saved(data: bytes) -> str:
    """Reads Unicode with a byte-order mark, UTF-8, or Latin-1. Every line of the result ends in a line feed.

    Latin-1 accepts any bytes, so this never fails and the library never gets as far as guessing.
    """
    from bs4 import UnicodeDammit  # slow to import, and many commands read no settings file

    text = UnicodeDammit(data, user_encodings=["utf-8", "latin-1"]).unicode_markup
    return io.StringIO(text, newline=None).read()
