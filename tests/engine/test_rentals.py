"""The sample whose callers come with a JWT: a UUID as its subject, and a role claim."""

import pytest

from autotest.search.example_ids import OTHER_UUID, UUID

pytestmark = [pytest.mark.jvm, pytest.mark.slow]


@pytest.fixture(scope="module")
def rentals(golden_audit):
    return golden_audit("rentals").audit


def only_test(audit, label, name_part):
    [source] = [source for name, source in audit.methods(label).items() if name_part in name]
    return source


def test_every_endpoint_is_tested(rentals):
    assert rentals.not_tested() == {}
    rentals.assert_all_tests_passed()
    assert not any("mockStatic" in source for source in rentals.files.values())
    assert [label for label, each in rentals.endpoints.items() if each["context"].endswith("-stubbed")] == []
    assert "missing-authorization" not in dict(rentals.findings)


@pytest.mark.parametrize(
    ("label", "wrong_role"),
    [
        ("POST /api/rentals", "STAFF"),
        ("POST /api/rentals/{id}/hand-out", "CUSTOMER"),
        ("DELETE /api/equipment/{id}", "CUSTOMER"),
        ("GET /api/reports/revenue", "CUSTOMER"),
    ],
)
def test_the_wrong_role_is_the_applications_other_one(rentals, label, wrong_role):
    source = only_test(rentals, label, "whenCallerLacksRole_returnsForbidden")
    assert f'{wrong_role}"' in source


@pytest.mark.parametrize(
    "label", ["GET /api/rentals/{id}", "POST /api/rentals/{id}/pay", "POST /api/rentals/{id}/cancel"]
)
def test_the_owner_succeeds_and_another_customer_is_refused(rentals, label):
    [usual] = [source for name, source in rentals.methods(label).items() if "_when" not in name]
    assert 'jwtWith("ROLE_CUSTOMER", "sub", USER_ID, "role", "CUSTOMER")' in usual and "isOk()" in usual
    assert f'USER_ID = "{UUID}"' in usual
    refused = only_test(rentals, label, "whenCallerIsSomeoneElse_returnsForbidden")
    assert 'jwtWith("ROLE_CUSTOMER", "sub", OTHER_ID, "role", "CUSTOMER")' in refused
    assert f'OTHER_ID = "{OTHER_UUID}"' in refused


def test_a_saved_entity_without_an_id_setter_gets_its_id(rentals):
    assert "/null" not in rentals.source("POST /api/equipment")
    assert rentals.missing_from("POST /api/equipment", '"Location"', 'jsonPath("$.id")') == []


def test_a_wrong_password_has_a_test_although_no_branch_asks_for_it(rentals):
    assert "isUnauthorized()" in only_test(rentals, "POST /api/auth/login", "whenPasswordIsWrong")


def test_a_rule_that_adds_no_coverage_still_has_its_cases(rentals):
    assert "isConflict()" in only_test(rentals, "POST /api/rentals/{id}/cancel", "whenRentalStatusIsHandedOut")
    assert '"$.totalItems").value(137)' in only_test(rentals, "GET /api/rentals", "whenRentalListHasMorePages")
    assert '"$.price"' in only_test(rentals, "POST /api/rentals", "whenEndDateIsExactly6DaysAfterStartDate")
