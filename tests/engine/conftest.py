import contextlib

import pytest

from tests.engine.audits import Listener


@pytest.fixture(scope="module")
def listener():
    with contextlib.closing(Listener()) as opened:
        yield opened
