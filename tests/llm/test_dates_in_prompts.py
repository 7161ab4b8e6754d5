"""A prompt says what today is only where dates count from it, and never names the day."""

from datetime import date, timedelta
from types import SimpleNamespace

from autotest.llm.prompts import cases_prompt

NO_CODE = SimpleNamespace(path=list, surroundings=list)


def prompt_text(inputs, outcome):
    return repr(cases_prompt(SimpleNamespace(label="POST /stays"), NO_CODE, inputs, outcome).sections)


def test_a_relative_date_brings_the_month_and_not_the_day():
    start = date.today() + timedelta(12)

    text = prompt_text({"body.start": "today+12"}, f'200 {{"start": "{start}"}}')

    assert f"Today is in {date.today():%Y-%m}." in text
    assert '{"start": "today+12"}' in text
    assert str(start) not in text


def test_other_prompts_say_nothing_of_today():
    assert "Today" not in prompt_text({"body.start": "2020-01-15"}, "200")
