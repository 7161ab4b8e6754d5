import pytest

from autotest.system.redaction import MASK, Redactor


def redactor_of(root, name, text, encoding="utf-8"):
    (root / name).write_bytes(text.encode(encoding))
    return Redactor.for_project(root)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("application.properties", "# é\r\nspring.datasource.password = hunter-22 \r\n"),
        ("application-prod.properties", "spring.mail.password=${MAIL_PASSWORD:hunter-22}"),
        ("application.properties", "spring.data.mongodb.uri=mongodb://shop:hunter-22@db/shop"),
        ("application.properties", "spring.datasource.url=jdbc:mysql://db/shop?user=shop&password=hunter-22&ssl=true"),
        ("application.yml", "version: @project.version@\njwt:\n  secret: 'hunter-22'  # rotate"),
        ("application.yaml", "storage: {accessKey: &key hunter-22}"),
        ("bootstrap.yml", "token: >-\n  hunter-22\n"),
        ("pom.xml", "<project><properties><db.password>hunter-22</db.password></properties></project>"),
        (".env", 'export PAYMENT_API_KEY="hunter-22"'),
    ],
)
def test_configured_secrets_are_found(tmp_path, name, text, encoding):
    assert redactor_of(tmp_path, name, text, encoding).values("sent hunter-22.") == f"sent {MASK}."


def test_ordinary_words_are_masked_only_behind_a_label(tmp_path):
    (tmp_path / "src/main/java/bookshop").mkdir(parents=True)
    settings = (
        "a.password=bookshop\nb.password=public\ntoken.header=X-Token\nrefresh-token=3600000\ncache.key=customers"
    )
    redactor = redactor_of(tmp_path, "application.properties", settings)
    harmless = "public class bookshop X-Token 3600000 customers; password: must not be blank; Basic authentication"
    assert redactor.text(harmless) == harmless
    assert redactor.text("-Da.password=bookshop") == f"-Da.password={MASK}"


@pytest.mark.parametrize(
    "text",
    [
        "redis://:s3cr3t@cache:6379",
        "Authorization: Bearer s3cr3t0123456789abcdef",
        "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhIn0.s3cr3t",
        "sk-s3cr3t0123456789abcdefghij",
        "Using generated security password: s3cr3t\r\n",
        'static final String SIGNING_KEY = "s3cr3t value";',
        "-----BEGIN PRIVATE KEY-----\ns3cr3t" + "A" * 60 + "\n-----END PRIVATE KEY-----",
    ],
)
def test_what_looks_like_a_secret_is_masked_and_lines_stay(text):
    masked = Redactor().text(text)
    assert "s3cr3t" not in masked
    assert masked.count("\n") == text.count("\n")


def test_a_database_servers_name_is_no_secret(tmp_path):
    (tmp_path / "application.properties").write_text("spring.datasource.password=postgres\n")
    assert not Redactor.for_project(tmp_path).holds_secret('"postgres"')


def test_the_projects_own_name_is_no_secret(tmp_path):
    (tmp_path / "sonar-project.properties").write_text(
        "sonar.projectKey = orderDeskApplication\njwt.key=qwertzuiopasdfghjkl"
    )
    redactor = Redactor.for_project(tmp_path)

    assert not redactor.holds_secret("X-orderDeskApplication-alert")
    assert redactor.holds_secret("qwertzuiopasdfghjkl")
