"""Keeps what goes wrong with one endpoint from costing the others their tests."""

import contextlib
import logging
from collections.abc import Iterator

from autotest.engine.reasons import internal_error, not_mapped
from autotest.jvm.client import JvmLost
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.results import Reason
from autotest.search.core.handler import NotMapped

_LOG = logging.getLogger(__name__)


@contextlib.contextmanager
def contained(failures: dict[Endpoint, Reason], endpoint: Endpoint) -> Iterator[None]:
    """Puts the reason into `failures`, where the report finds it."""
    try:
        yield
    except NotMapped as cause:
        failures[endpoint] = not_mapped(str(cause))
    except (AutotestError, Cancelled, JvmLost, OSError):
        raise
    except Exception as error:
        _LOG.debug("The search of %s failed", endpoint.label, exc_info=True)
        failures[endpoint] = internal_error(error)
