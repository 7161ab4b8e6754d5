import json

import pytest

from autotest.llm.choices import ModelChoices
from autotest.llm.settings import FILE_VARIABLE, ModelSettings, init_settings_file, load_model_settings
from autotest.model.errors import AutotestError

USERS_KEY = "users-own-key-123"


@pytest.fixture(autouse=True)
def no_named_file(monkeypatch):
    monkeypatch.delenv(FILE_VARIABLE)


def save(path, **fields):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(fields))
    return path


def test_without_a_url_there_is_no_model(tmp_path):
    settings = load_model_settings(tmp_path, ModelChoices())
    assert settings.announcement == "Test generation: template (LLM disabled or apiUrl not configured)"


def test_the_first_file_found_wins(tmp_path, home):
    files = [home / ".autotest/ai.json", home / "autotest-ai.json"]
    files += [tmp_path / ".autotest/ai.json", tmp_path / "autotest-ai.json"]
    for path in files:
        save(path, model=str(path))
    named = save(tmp_path / "named.json", model="named")
    assert load_model_settings(tmp_path, ModelChoices(settings_file=named)).model == "named"
    for path in files:
        assert load_model_settings(tmp_path, ModelChoices(allow_project_settings=True)).model == str(path)
        path.unlink()


def test_a_file_named_in_the_environment_yields_only_to_the_flag(tmp_path, home, monkeypatch):
    save(home / ".autotest/ai.json", model="home")
    monkeypatch.setenv(FILE_VARIABLE, str(save(tmp_path / "variable.json", model="variable")))
    flag = ModelChoices(settings_file=save(tmp_path / "flag.json", model="flag"))
    assert [load_model_settings(tmp_path, each).model for each in (ModelChoices(), flag)] == ["variable", "flag"]


def test_the_environment_overrides_the_file_and_flags_override_both(tmp_path, home, monkeypatch):
    save(home / "autotest-ai.json", apiUrl="https://models.example/v1", model="file", requestRetries=5, temperature=1)
    monkeypatch.setenv("AUTOTEST_LLM_MODEL", "environment")
    monkeypatch.setenv("AUTOTEST_LLM_RETRIES", "4")
    monkeypatch.setenv("AUTOTEST_LLM_URL", "")
    settings = load_model_settings(tmp_path, ModelChoices(retries=0))
    assert (settings.retries, settings.temperature) == (0, 1.0)
    assert settings.announcement == "Test generation: LLM (model=environment)"


def test_enabled_false_forces_no_model(tmp_path, home):
    save(home / "autotest-ai.json", enabled=False)
    assert not load_model_settings(tmp_path, ModelChoices(url="https://models.example")).is_active


def test_a_projects_file_is_ignored_unless_allowed(tmp_path):
    save(tmp_path / "autotest-ai.json", apiUrl="https://project.example")
    settings = load_model_settings(tmp_path, ModelChoices())
    assert not settings.is_active
    assert "--allow-project-ai-config" in settings.warnings[0]


@pytest.mark.parametrize("projects_key", ["", "projects-key"])
def test_the_users_key_never_goes_to_a_url_that_the_project_chose(tmp_path, monkeypatch, projects_key):
    save(tmp_path / "autotest-ai.json", apiUrl="https://project.example", apiKey=projects_key)
    monkeypatch.setenv("AUTOTEST_LLM_KEY", USERS_KEY)
    settings = load_model_settings(tmp_path, ModelChoices(allow_project_settings=True, key=USERS_KEY))
    assert settings.key == projects_key
    assert "not sent" in settings.warnings[0]
    assert USERS_KEY in settings.secrets and USERS_KEY not in repr(settings)
    trusted = ModelChoices(allow_project_settings=True, url="https://mine.example")
    assert load_model_settings(tmp_path, trusted).key == USERS_KEY


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"apiUrl": "http://models.example"}, "--allow-insecure-llm-url"),
        ({"apiUrl": "models.example/v1"}, "not valid"),
        ({"apiUrl": "https://models.example:port"}, "not valid"),
        ({"apiUrl": f"https://me:{USERS_KEY}@models.example"}, "holds a password"),
        ({"apiUrl": "https://models.example", "apiKey": f"{USERS_KEY}\nx"}, "line break"),
        ({"requestRetries": -1}, "requestRetries must be a whole number"),
        ({"temperature": "warm"}, "temperature must be a number"),
        ({"enabled": "perhaps"}, "enabled must be true or false"),
        ({"apiKey": [USERS_KEY]}, "apiKey must be text"),
    ],
)
def test_a_bad_value_is_named_and_the_key_is_not(tmp_path, fields, cause):
    with pytest.raises(AutotestError, match=cause) as refusal:
        load_model_settings(tmp_path, ModelChoices(settings_file=save(tmp_path / "ai.json", **fields)))
    assert USERS_KEY not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_a_file_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "ai.json"
    path.write_bytes('{\r\n// é\r\n"apiUrl": "https://a.example//v1", /* b */ "modle": "c",\r\n}'.encode(encoding))
    settings = load_model_settings(tmp_path, ModelChoices(settings_file=path))
    assert settings.url == "https://a.example//v1"
    assert "Did you mean 'model'?" in settings.warnings[0]


@pytest.mark.parametrize(("text", "cause"), [("", "is empty"), ("[]", "one JSON object"), ('{\n"a" 1}', "line 2")])
def test_a_broken_file_is_refused(tmp_path, home, text, cause):
    (home / "autotest-ai.json").write_text(text)
    with pytest.raises(AutotestError, match=cause):
        load_model_settings(tmp_path, ModelChoices())


def test_the_initial_file_holds_the_defaults_and_never_replaces_one(tmp_path):
    path = init_settings_file(tmp_path)
    assert load_model_settings(tmp_path, ModelChoices(settings_file=path)) == ModelSettings()
    with pytest.raises(AutotestError, match="exists already"):
        init_settings_file(tmp_path)
