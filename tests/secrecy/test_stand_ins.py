"""Made-up values, scrubbed settings files, and the properties that tests set."""

import base64
import re

import pytest

from autotest.secrecy.key_pairs import is_private_key, is_public_key, key_like
from autotest.secrecy.made_up import Purpose, made_up_secret
from autotest.secrecy.module_settings import ModuleSettings
from autotest.secrecy.settings_files import in_working_folder, on_class_path
from autotest.secrecy.stand_ins import placeholders, without_secrets

PRIVATE_KEY = "-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----"


def files_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return on_class_path([folder])


def stand_ins(folder, files, code, profiles=()):
    settings = ModuleSettings(files_in(folder, files)).effective(profiles)
    return settings.stand_ins([], placeholders(code), lambda _key, _variable: "example")


@pytest.mark.parametrize(
    ("name", "real", "shape"),
    [
        ("db.password", "root", r"made-up-password-\w{4}"),
        ("door.pin", "4711", r"\d{4}"),
        ("a.secret", "ab12" * 8, r"[0-9a-f]{32}"),
        ("a.aes-key", "sixteen-letters!", r"[A-Za-z0-9]{16}"),
        ("a.aes-key", base64.b64encode(b"x" * 32).decode(), r"[A-Za-z0-9+/]{43}="),
        ("jwt.secret", "short", r"[A-Za-z0-9]{88}"),
        ("jwt.secret", "z" * 40, r"[A-Za-z0-9]{44}"),
        ("jwt.secret", "z" * 70, r"[A-Za-z0-9]{64}"),
        ("jwt.secret", "", r"[A-Za-z0-9]{88}"),
        ("a.encryption-key", "", r"[A-Za-z0-9]{32}"),
        ("a.password", "{noop}hunter-22", r"\{noop}made-up-password-\w{4}"),
        ("a.password", "$2b$10$" + "x" * 53, r"\$2a\$04\$\w{53}"),
        ("a.token", "123e4567-e89b-12d3-a456-426614174000", r"[0-9a-f-]{36}"),
    ],
)
def test_a_made_up_secret_has_a_shape_that_works_and_differs_by_purpose(name, real, shape):
    values = {made_up_secret(name, real, purpose) for purpose in Purpose}
    assert len(values) == len(Purpose)
    assert all(re.fullmatch(shape, value) for value in values)


def test_a_made_up_secret_does_not_depend_on_the_real_one():
    assert made_up_secret("a.token", "first-one", Purpose.TESTS) == made_up_secret("a.token", "other!!", Purpose.TESTS)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("cors.allow-credentials", "true"),
        ("jwt.refresh-token", "3600000"),
        ("jwt.access-token", "PT15M30S"),
        ("jwt.token-header", "Authorization"),
        ("links.reset-password", "/account/reset"),
        ("oauth.token", "https://localhost/token"),
        ("rabbit.routing-key", "orders.created.v2"),
        ("jwt.private-key", "classpath:app.key"),
        ("db.password", "${DB_PASSWORD}"),
        ("db.url", "mysql://${USER}:${PASSWORD}@localhost"),
    ],
)
def test_what_is_no_secret_stays(key, value):
    assert without_secrets(key, value, Purpose.SEARCH) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("application.properties", "# was hunter-21\na.secret=hunter\\\n  -22\\=\nplain=on"),
        ("application-prod.yml", "a:\n  tokens:\n    - hunter-22\nplain: on"),
        ("config/application.yml", "first: &it hunter-22\ndb: {password: *it}\n---\nplain: on"),
        ("application.yml", "a: ${PAY_API_KEY:hunter-22}\nplain: on"),
        ("application.yml", "url: ${URL:redis://:hunter-22@localhost}/0\nplain: on"),
        ("bootstrap.yml", "token: >-\n  hunter-22\nplain: on"),
    ],
)
def test_a_scrubbed_file_has_the_same_keys_and_no_secret(tmp_path, name, text):
    [file] = files_in(tmp_path, {name: text})
    scrubbed = file.scrubbed(Purpose.SEARCH).decode()
    [copy] = files_in(tmp_path, {name: scrubbed})
    assert "hunter" not in scrubbed
    assert re.search("plain(=|: )on", scrubbed)
    assert list(map(set, copy.documents())) == list(map(set, file.documents()))


def test_other_files_count_only_if_something_names_them(tmp_path):
    files = {"application.yml": "spring.config.import: a.yml", "a.yml": "", "b.properties": "", "labels.properties": ""}
    found = files_in(tmp_path, files | {"App.class": "classpath:b.properties"})
    assert {file.name for file in found} == {"application.yml", "a.yml", "b.properties"}


def test_a_dotenv_file_gets_decoys_and_gives_the_tests_nothing(tmp_path):
    (tmp_path / ".env").write_text('export PAY_TOKEN="hunter-22"\nREGION=us')
    classes = files_in(tmp_path / "classes", {"application.properties": "region=${REGION:eu}"})
    settings = ModuleSettings(classes, in_working_folder(tmp_path, classes))
    assert list(settings.decoys(settings.working_files)) == ["PAY_TOKEN"]
    assert settings.effective(()).stand_ins(["region"], [], lambda *_: "") == {"region": "eu"}


def test_variables_are_pinned_through_other_keys(tmp_path):
    text = "a.url=https://${a.host}/x\na.host=${HOST:localhost}\nb=${NEEDED}\nc=${UNREAD:1}\nd=${random.int}"
    pinned = stand_ins(tmp_path, {"application.properties": text}, "${a.url} ${b} ${d} ${ZONE:utc} ${plain:1}")
    assert pinned == {"a.host": "localhost", "b": "example", "ZONE": "utc"}


def test_a_secret_that_only_the_code_names_is_made_up(tmp_path):
    assert stand_ins(tmp_path, {}, "${pay.api-key:hunter-22}")["pay.api-key"].startswith("made-up-api-key-")


def test_a_list_is_set_as_a_whole_from_the_active_profile(tmp_path):
    files = {
        "application.yml": "spring.profiles.active: [dev]\nusers: [{name: a, password: x}, {name: b, password: y}]",
        "application-dev.yml": "users: [{name: dev, password: z}]",
    }
    assert set(stand_ins(tmp_path, files, "${users[0].password}")) == {"users[0].name", "users[0].password"}
    assert stand_ins(tmp_path, files, "${users[0].password}", ["other"])["users[1].name"] == "b"


def test_a_public_key_is_replaced_only_with_its_private_key(tmp_path):
    public = key_like("-----BEGIN PUBLIC KEY-----AAAA-----END PUBLIC KEY-----", "another pair")
    alone = f"rsa.public={public}\n"
    assert is_public_key(public)
    assert stand_ins(tmp_path, {"application.properties": alone}, "${rsa.public}") == {}
    both = alone + "rsa.private=" + PRIVATE_KEY.replace("\n", "\\n")
    pair = stand_ins(tmp_path, {"application.properties": both}, "${rsa.public} ${rsa.private}")
    assert is_private_key(pair["rsa.private"]) and pair["rsa.private"] != PRIVATE_KEY
    assert pair["rsa.public"] == key_like(public, Purpose.TESTS) != public
