"""Coverage as the bits of one integer, which makes comparing and joining it cheap."""

import functools
from collections.abc import Callable

from autotest.jvm.protocol import ComparisonSite, Coverage, Probes


class CoverageBits:
    """Gives a bit to each probe, and to each comparison that can meet its boundary, when it first comes up."""

    def __init__(self, is_ignored: Callable[[str], bool], is_logic: Callable[[str], bool]) -> None:
        """Both functions take a class's name. An ignored class gets no bits, and so no tests of its own."""
        self.logic_bits = 0  # the bits so far of the classes that `is_logic` names
        self.is_ignored = functools.cache(is_ignored)
        self.boundary_bits = 0  # those of comparisons
        self._is_logic = is_logic
        self._offsets: dict[str | ComparisonSite, int] = {}
        self._widths: dict[str | ComparisonSite, int] = {}
        self._width = 0

    def of(self, coverage: Coverage) -> int:
        bits = 0
        for class_name, probes in coverage.probes.items():
            if not self.is_ignored(class_name):
                bits |= probes.hits << self._offset(class_name, class_name, probes.count)
        for site in coverage.boundaries:
            if not self.is_ignored(site.class_name):
                bits |= 1 << self._offset(site, site.class_name, 1)
        return bits

    def hits_in(self, class_name: str, bits: int) -> int:
        """Takes one class's `Probes.hits` out of `bits` again."""
        if class_name not in self._offsets:
            return 0
        return (bits >> self._offsets[class_name]) & ((1 << self._widths[class_name]) - 1)

    def probes_in(self, class_name: str, bits: int) -> Probes | None:
        """None for a class that no case has run."""
        return Probes(self.hits_in(class_name, bits), self._widths[class_name]) if class_name in self._widths else None

    def _offset(self, key: str | ComparisonSite, class_name: str, width: int) -> int:
        if key not in self._offsets:
            self._offsets[key] = self._width
            self._widths[key] = width
            if not isinstance(key, str):
                self.boundary_bits |= 1 << self._width
            if self._is_logic(class_name):
                self.logic_bits |= ((1 << width) - 1) << self._width
            self._width += width
        return self._offsets[key]
