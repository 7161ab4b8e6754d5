"""Chooses the mocked tests that run something which flows do not."""

from collections.abc import Iterable, Mapping

from autotest.engine.controller_search import LineFilter
from autotest.render.junit.test_method import NamedScenario
from autotest.search.core.coverage_bits import CoverageBits


def adding_coverage(
    tests: Iterable[NamedScenario], is_aimed: LineFilter, bits: CoverageBits, covered: Mapping[str, int]
) -> list[NamedScenario]:
    """Keeps each test that passes a new probe in a class where it runs an aimed line. `covered` has the old ones."""
    covered = dict(covered)
    kept = []
    for test in tests:
        classes = {class_name for class_name, line in test.scenario.lines if is_aimed(class_name, line)}
        together = {name: covered.get(name, 0) | bits.hits_in(name, test.scenario.bits) for name in classes}
        if any(hits != covered.get(name, 0) for name, hits in together.items()):
            covered |= together
            kept.append(test)
    return kept
