"""Texts from a project's own tests, OpenAPI examples and seed data."""

from types import SimpleNamespace

import pytest

from autotest.search.inputs.project_values import ProjectValues, read_named_texts

TEST = "src/test/java/shop/AccountTest.java"
SPECIFICATION = "openapi: 3.0.0\n"


def values_in(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    build = SimpleNamespace(
        root=tmp_path,
        test_source_folder="src/test/java",
        test_class_folder=tmp_path / "test-classes",
        class_folders=(tmp_path / "classes",),
        encoding="utf-8",
    )
    return ProjectValues(read_named_texts(build), holds_secret=lambda text: "s3cret" in text)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (TEST, 'account.setBankCode("DE 89");'),
        (TEST, 'Account.builder().bankCode("DE 89").build();'),
        (TEST, 'static final String VALID_BANK_CODE = "DE 89";'),
        (TEST, r'content("{\"bankCode\": \"DE 89\"}")'),
        (TEST, 'get("/").param("bank-code", "DE 89")'),
        ("test-classes/account.json", '{"bank_code": "DE 89"}'),
        ("classes/db/V2.sql", "INSERT INTO `account` (`at`, `bank_code`)\r\nVALUES (now(), 'DE 89'), (1, NULL);"),
        ("classes/api.yaml", SPECIFICATION + "Account: {properties: {bankCode: {example: DE 89}}}"),
        ("classes/api.yaml", SPECIFICATION + "parameters: [{name: bankCode, schema: {example: DE 89}}]"),
        ("classes/api.json", '{"openapi": "3.0.0", "content": {"example": {"bankCode": "DE 89"}}}'),
    ],
)
def test_a_text_is_found_by_its_name(tmp_path, file, text):
    assert values_in(tmp_path, {file: text}).of("bankCode") == ["DE 89"]


def test_the_most_common_comes_first(tmp_path):
    assert values_in(tmp_path, {TEST: 'a.sku("bad"); b.sku("A-1"); c.sku("A-1");'}).of("sku") == ["A-1", "bad"]


def test_secrets_settings_our_own_tests_and_broken_files_give_nothing(tmp_path):
    files = {
        TEST: 'user.setPassword("hunter22"); user.setSku("s3cret");',
        "src/test/java/shop/generated/Fixtures.java": 'product.setSku("A100");',
        "classes/application.yml": "sku: {example: A200}",
        "classes/api.yaml": SPECIFICATION + "sku: [{example",
        "classes/data.sql": b"insert into t (sku) values ('\xff\x00",
    }
    values = values_in(tmp_path, files)
    assert (values.of("password"), values.of("sku")) == ([], [])
