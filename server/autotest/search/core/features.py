"""Coverage as the bits of one integer: JaCoCo's probes, and the comparisons that met their boundary."""

import functools
from collections.abc import Callable, Iterable, Mapping


class Features:
    def __init__(self, is_ignored: Callable[[str], bool], is_logic: Callable[[str], bool]) -> None:
        """Generated code, such as a mapper's null checks, is not worth tests of its own."""
        self._is_ignored = functools.cache(is_ignored)
        self._is_logic = is_logic
        self.logic_bits = 0  # those of controllers and services
        self._offsets: dict[str, int] = {}
        self._width = 0

    def bits(self, probes: Mapping[str, str], boundaries: Iterable[str]) -> int:
        bits = 0
        for name, digits in probes.items():
            if not self._is_ignored(name):
                bits |= int(digits, 16) << self._offset(name, 4 * len(digits))
        for site in boundaries:
            if not self._is_ignored(site.partition(":")[0]):
                bits |= 1 << self._offset(site, 1)
        return bits

    def _offset(self, name: str, width: int) -> int:
        if name not in self._offsets:
            self._offsets[name] = self._width
            self.logic_bits |= ((1 << width) - 1 << self._width) * self._is_logic(name.partition(":")[0])
            self._width += width
        return self._offsets[name]
