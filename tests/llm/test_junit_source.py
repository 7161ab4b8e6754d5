import pytest

from autotest.llm.junit_source import assertionless_tests, keeping_tests, skeleton_of, with_methods_of

GENERATED = """\
/* Licence */
package shop;

import java.util.List;
import java.util.Set;

// Ours
@WebMvcTest
class AGeneratedTest {

\t@Autowired MockMvc mvc;

\t@Test
\tvoid old() { assertTrue(Set.of(anOrder()).isEmpty()); }

\tprivate Order anOrder() { return new Order(List.of()); }
}
"""
PROPOSAL = """\
import java.util.Map;
import java.util.UUID;
@SpringBootTest
class Other {
    @MockBean Clock clock;
    @BeforeEach void prepare() { }
    @Test void good() { assertEquals(Map.of(), anOrder()); }
    @Test void bad() { helper(); }
    void helper() { UUID.randomUUID(); }
}
"""


@pytest.mark.parametrize(
    ("body", "asserts"),
    [
        ("mvc.perform(get(url));", False),
        ("assertTrue(true);", False),
        ("assertEquals(2, 1 + 1);", False),
        ("assertEquals(a.b(), a.b());", False),
        ("assertThat(a.b());", False),
        ("assertDoesNotThrow(() -> a.b());", False),
        ("assertNothing(a);", False),
        ("mvc.perform(get(url)).andExpect(status().isOk());", True),
        ("assertThat(a.b()).isTrue();", True),
        ("verify(orders).save(any());", True),
        ("check(a);", True),
    ],
)
def test_tells_whether_a_test_asserts(body, asserts):
    helpers = "void check(A a) { assertTrue(a.b()); } void assertNothing(A a) { assertNothing(a); }"
    assert assertionless_tests(f"class T {{ @Test void t() {{ {body} }} {helpers} }}") == ([] if asserts else ["t"])


def test_takes_only_the_kept_tests_and_what_they_need_into_our_context():
    merged = with_methods_of(skeleton_of(GENERATED, "AModelTest"), PROPOSAL)
    assert keeping_tests(merged, {"good"}) == (
        "/* Licence */\npackage shop;\n\nimport java.util.List;\nimport java.util.Map;\n\n"
        "@WebMvcTest\nclass AModelTest {\n\n\t@Autowired MockMvc mvc;\n\n"
        "\tprivate Order anOrder() { return new Order(List.of()); }\n\n"
        "\t@Test void good() { assertEquals(Map.of(), anOrder()); }\n}\n"
    )
