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
def recording_failure(failures: dict[Endpoint, Reason], endpoint: Endpoint) -> Iterator[None]:
    """Ends the block on an error that concerns only this endpoint, and puts the reason into `failures`."""
    try:
        yield
    except NotMapped as cause:
        failures[endpoint] = not_mapped(cause)
    except (AutotestError, Cancelled, JvmLost, OSError):
        raise  # these concern the whole module
    except Exception as error:
        _LOG.debug("The search of %s failed", endpoint.label, exc_info=True)
        failures[endpoint] = internal_error(error)


def skipping_failure(endpoint: Endpoint) -> contextlib.AbstractContextManager[None]:
    """Like `recording_failure`, for side work. The endpoint's own search meets the error again and reports it."""
    return recording_failure({}, endpoint)
