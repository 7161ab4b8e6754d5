"""PageHelper, which keeps the next query's page in a thread-local that a mocked mapper never consumes."""

from autotest.libraries.rule import Library
from autotest.model.expressions import Static

_PAGE_HELPER = "com.github.pagehelper.PageHelper"

RULE = Library(marker=_PAGE_HELPER, clean_up=(Static(_PAGE_HELPER, "clearPage"),))
