"""What a catalogue asks the worker, and what it keeps across a reload."""

from autotest.jvm.catalog import Catalog
from tests.catalogs.recordings import recorded

OWN = "com.example.shop.product.Product"
OF_A_LIBRARY = "org.springframework.http.ResponseEntity"


def test_after_a_reload_only_the_projects_classes_are_described_again():
    described = []

    def request(operation, name=""):
        if operation == "describe":
            described.append(name)
        return recorded("shop").request(operation, name)

    of_libraries = {}
    for _ in range(2):
        catalog = Catalog(request, of_libraries)
        assert [catalog.find(name).name for name in (OWN, OF_A_LIBRARY)] == [OWN, OF_A_LIBRARY]
    assert described == [OWN, OF_A_LIBRARY, OWN]
