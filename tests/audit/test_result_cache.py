import shutil

import pytest

from autotest.api import open_graph
from autotest.audit.cache.result_cache import ControllerEntry, ResultCache
from autotest.engine.reasons import context_failed
from autotest.jvm.thrown import Thrown
from autotest.model.endpoint import Endpoint
from autotest.model.results import EndpointResult, Generation

ENDPOINT = Endpoint("GET", "/a", "A", "get", ".", "A.java", 1)


def is_remembered(root, cause):
    exception, _, message = cause.partition(": ")
    reason = context_failed(open_graph(root), (Thrown(types=(exception,), message=message, frames=()),))
    result = EndpointResult(ENDPOINT, "blocked", reason=reason)
    cache = ResultCache(root, is_read=True)
    cache.store("name", "key", ControllerEntry({}, Generation(endpoints=[result])))
    return cache.load(ControllerEntry, "name", "key") is not None


@pytest.mark.parametrize(
    ("cause", "is_the_projects"),
    [
        ("No qualifying bean of type 'Mailer'", True),
        ("SkeletonRejected: error while writing Skeleton2: No space left on device", False),
        ("JvmLost: The JVM ended.", False),
        ("OutOfMemoryError: Java heap space", False),
    ],
)
def test_only_the_projects_own_faults_are_remembered(tmp_path, cause, is_the_projects):
    assert is_remembered(tmp_path, cause) == is_the_projects


def test_nothing_is_remembered_while_the_disk_is_as_good_as_full(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=4096))
    assert not is_remembered(tmp_path, "No qualifying bean of type 'Mailer'")
