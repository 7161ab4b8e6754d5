"""The recorded catalogues: that they are current, and what they do about a class that they lack."""

import pytest

from tests.catalogs.recorder import live_recording
from tests.catalogs.recordings import RENEW, SOURCES, NotRecorded, recorded, save


@pytest.mark.jvm
@pytest.mark.slow
@pytest.mark.parametrize("name", SOURCES)
def test_the_recording_is_current(name, copy_project, pytestconfig):
    with live_recording(name, copy_project(SOURCES[name].project)) as fresh:
        fresh.record_own_classes()
        if pytestconfig.getoption("--renew-golden"):
            fresh.record_library_classes()
            save(fresh)
            recorded.cache_clear()
        assert own_declarations(recorded(name)) == own_declarations(fresh), f"Run '{RENEW}'."


def own_declarations(recording):
    """Leaves out what the JDK's classes declare, and the order of code, since both differ from JDK to JDK."""
    catalog = recording.catalog()
    declarations = {"libraries": sorted(recording.build().libraries)}
    for name, header in catalog.headers.items():
        info = catalog.find(name)
        members = (*info.fields, *info.methods, *info.constructors)
        declarations[name] = (
            header.supertypes,
            info.annotations,
            [member for member in members if member.owner == name],
            {line for code in catalog.code(name) for line in code.lines},
            {each.name for code in catalog.code(name) for each in code.instructions if each.kind in ("text", "number")},
        )
    return declarations


def test_a_recording_knows_the_project_and_its_libraries():
    catalog = recorded("shop").catalog()
    assert catalog.is_a("com.example.shop.order.OrderRepository", "CrudRepository")
    assert catalog.find("com.example.shop.order.OrderStatus").constants == ("PLACED", "SHIPPED", "CANCELLED")
    assert catalog.find("com.example.Absent") is None


def test_a_class_that_was_not_recorded_is_no_absent_class():
    with pytest.raises(NotRecorded, match="describe com.example.NeverAskedFor.*renew-golden"):
        recorded("shop").catalog().find("com.example.NeverAskedFor")
