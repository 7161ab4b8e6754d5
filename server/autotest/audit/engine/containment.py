"""Keeps what goes wrong with one endpoint from costing the others their tests."""

import contextlib
import logging
from collections.abc import Iterator

from autotest.audit.engine.reasons import internal_error, not_mapped
from autotest.errors import AutotestError, Cancelled
from autotest.graph.endpoint import Endpoint
from autotest.results import Reason
from autotest.search.handler import NotMapped
from autotest.worker.jvm import JvmLost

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
