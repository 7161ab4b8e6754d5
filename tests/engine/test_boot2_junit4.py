import pytest

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def club(golden_audit):
    return golden_audit("boot2-junit4").audit


def test_every_endpoint_is_tested_although_the_pom_skips_tests(club):
    club.assert_all_tests_passed()
    assert (len(club.endpoints), club.not_tested(), club.findings) == (6, {}, [])


def test_the_tests_are_junit_4_and_share_a_package_private_controllers_package(club):
    assert "import org.junit.Test;" in club.files["src/test/java/com/example/club/MemberPagesGeneratedTest.java"]
    assert not any("jupiter" in text for text in club.files.values())


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("POST /members/join", ["/members/welcome", "FieldError", '"join"', "existsByEmail"]),
        ("GET /members/welcome", ["newcomer", "Welcome, "]),
        ("GET /api/profile", ["X-Token", "answers 200", "answers 401"]),
        ("POST /api/profile/photo", ["bytes from", "Send a PNG", "The photo is empty"]),
    ],
)
def test_forms_sessions_tokens_and_uploads(club, label, expected):
    assert club.missing_from(label, *expected) == []
