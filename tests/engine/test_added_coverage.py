from types import SimpleNamespace

from autotest.engine.added_coverage import adding_coverage
from autotest.jvm.protocol import Coverage
from autotest.jvm.protocol.coverage import Probes
from autotest.search.core.coverage_bits import CoverageBits


def test_only_the_first_test_of_a_branch_that_flows_miss_is_kept():
    bits = CoverageBits(is_ignored=lambda _: False, is_logic=lambda _: True)

    def case(name, in_service, in_dto=0b1):
        coverage = Coverage({"Dto": Probes(in_dto, 4), "Service": Probes(in_service, 4)})
        scenario = SimpleNamespace(bits=bits.of(coverage), lines={("Dto", 3), ("Service", 7)})
        return SimpleNamespace(name=name, scenario=scenario)

    tests = [case("as a flow", 0b011), case("a getter", 0b011, 0b11), case("new", 0b101), case("again", 0b101)]
    kept = adding_coverage(tests, lambda name, _: name == "Service", bits, {"Service": 0b011, "Dto": 0b1})
    assert [test.name for test in kept] == ["new"]
