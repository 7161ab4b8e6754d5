"""What a mock's row must be like for its query to have found it."""

import pytest

from autotest.search.examples import example_text
from autotest.search.mocks.criteria import Criterion, criteria_in_name, criteria_in_text

UNREAD = Criterion("readAt", constant="null")


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("getReference", [Criterion("id", 0)]),
        ("findByEmailIgnoreCaseOrderByName", [Criterion("email", 0)]),
        ("findByReadAtIsNullAndOwnerId", [UNREAD, Criterion("ownerId", 0)]),
        ("findByActiveTrue", [Criterion("active", constant="true")]),
        ("findByDayBetweenAndKindIn", [Criterion("kind", 2)]),
        ("findByTitleContainingIgnoreCase", [Criterion("title", 0, is_partial=True)]),
        ("findByStatusNotAndPriceLessThan", []),
        ("findByEmailOrName", []),
        ("findAll", []),
    ],
)
def test_a_methods_name_says_what_its_rows_have(method, expected):
    assert list(criteria_in_name(method)) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (
            "SELECT m FROM Mail m\n WHERE m.to.login = :login AND m.readAt IS NULL ORDER BY m.day",
            [Criterion("to.login", 1), UNREAD],
        ),
        ("from Mail m where m.state = com.a.State.SENT and m.size > ?1", [Criterion("state", constant="SENT")]),
        ("select * from mail where owner_id = ?2 limit 1", [Criterion("owner_id", 1)]),
        (
            "select * from mail where kind = 'draft' and id = #{id}",
            [Criterion("kind", None, "draft"), Criterion("id", 0)],
        ),
        (
            "select m from Mail m where lower(m.title) like lower(concat('%', :login, '%'))",
            [Criterion("title", 1, is_partial=True)],
        ),
        ("select m from Mail m where (m.a = :id or m.b = :id) and m.readAt is null", [UNREAD]),
        ("select m from Mail m where m.a = :id or m.b = :id and m.readAt is null", []),
        ("select m from Mail m where m.readAt is not null and m.id not in :id", []),
        ("select m from Mail m join m.tags t where t.id = :id", []),
        ("select m.owner from Mail m where m.id = :id", []),
        ("select m from Mail m where m.id in (select l.mail from Link l where l.id = :id)", []),
        ("update Mail m set m.readAt = null where m.id = :id", []),
    ],
)
def test_a_querys_text_counts_only_where_it_holds_for_each_row(query, expected):
    assert list(criteria_in_text(query, ["id", "login"])) == expected


def test_the_second_party_is_someone_else():
    names = ("senderUsername", "recipientUsername", "toEmail")
    assert [example_text(name, is_stored=True) for name in names] == ["alice", "bob", "bob@example.com"]
