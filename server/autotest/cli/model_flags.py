"""The model flags that `audit`, `implement` and `fix` share."""

import argparse
from pathlib import Path

from autotest.cli.values import count
from autotest.llm.choices import ModelChoices


def add_model_flags(parser: argparse.ArgumentParser, *, for_audit: bool = True) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--llm-provider", metavar="NAME", help="default: openai-compatible; also AUTOTEST_LLM_PROVIDER")
    add("--llm-url", metavar="URL", help="the API's base, such as https://api.openai.com/v1; also AUTOTEST_LLM_URL")
    add("--llm-key", metavar="KEY", help="prefer AUTOTEST_LLM_KEY: other users can read a command line")
    add("--llm-model", metavar="NAME", help="default: gpt-4o-mini; also AUTOTEST_LLM_MODEL")
    add("--llm-retries", type=count, metavar="N", help="on HTTP 429 and 5xx (default: 2); also AUTOTEST_LLM_RETRIES")
    add("--llm-compile-retries", type=count, metavar="N", help="repairs after a compile error (default: 2)")
    add("--llm-max-calls", type=count, metavar="N", help="cap for the whole run (default: 60)")
    add("--llm-max-tokens", type=count, metavar="N", help="cap for the whole run (default: 400000)")
    add("--no-llm-cache", action="store_true", help="ask again what was asked before")
    add("--allow-llm-execution", action="store_true", help="run model-written code that passed the safety check")
    add("--allow-insecure-llm-url", action="store_true", help="allow plain HTTP, for a trusted local server only")
    add("--ai-config", type=Path, metavar="FILE", help="default: ~/.autotest/ai.json; also AUTOTEST_LLM_CONFIG")
    add("--allow-project-ai-config", action="store_true", help="read the project's own model settings")
    if for_audit:
        add("--init-ai-config", action="store_true", help="write autotest-ai.json in the project's root, and stop")


def model_choices(arguments: argparse.Namespace) -> ModelChoices:
    return ModelChoices(
        provider=arguments.llm_provider,
        url=arguments.llm_url,
        key=arguments.llm_key,
        model=arguments.llm_model,
        retries=arguments.llm_retries,
        compile_retries=arguments.llm_compile_retries,
        max_calls=arguments.llm_max_calls,
        max_tokens=arguments.llm_max_tokens,
        use_cache=False if arguments.no_llm_cache else None,
        settings_file=arguments.ai_config.expanduser() if arguments.ai_config else None,
        allow_execution=arguments.allow_llm_execution,
        allow_insecure_url=arguments.allow_insecure_llm_url,
        allow_project_settings=arguments.allow_project_ai_config,
    )
