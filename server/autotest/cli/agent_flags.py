"""What `implement` and `fix` share: the loop's flags, and showing and applying its result."""

import argparse
import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from autotest.agents.options import MCP_CONFIG_NAME, LoopOptions
from autotest.cli.build_flags import add_tool_flag
from autotest.cli.model_flags import add_model_flags, model_choices
from autotest.cli.values import positive
from autotest.model.events import Listener, Noted
from autotest.model.wording import plural, printable

if TYPE_CHECKING:
    from autotest.agents.proposal import Proposal
    from autotest.llm.settings import ModelSettings

_DEFAULTS = LoopOptions()


def add_agent_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the loop").add_argument
    add("--rounds", type=positive, default=_DEFAULTS.rounds, metavar="N", help="default: %(default)s")
    add("--write-model", metavar="NAME", help="the Write agent's model (default: --llm-model)")
    add("--test-model", metavar="NAME", help="the Test agent's model (default: --llm-model)")
    add("--write-steps", type=positive, default=_DEFAULTS.write_steps, metavar="N", help="default: %(default)s")
    add("--test-steps", type=positive, default=_DEFAULTS.test_steps, metavar="N", help="default: %(default)s")
    add("--runner", choices=("warm", "build", "maven"), help="default: build where there is one, else warm")
    add_tool_flag(add)
    add("--test-command", metavar="COMMAND", help="run the tests with this shell command, in a copy of the folder")
    add("--test-timeout-ms", type=positive, metavar="MS", help="for one run (default: 60000 warm, else 600000)")
    add("--mcp-config", type=Path, metavar="FILE", help=f"file tool servers (default: ~/.autotest/{MCP_CONFIG_NAME})")
    add("--apply", action="store_true", help="change existing files without asking, once the tests pass")
    add("--json", action="store_true", help="print the result as JSON")
    add_model_flags(parser, for_audit=False)


def loop_options(arguments: argparse.Namespace) -> LoopOptions:
    return LoopOptions(
        rounds=arguments.rounds,
        write_steps=arguments.write_steps,
        test_steps=arguments.test_steps,
        runner=arguments.runner,
        test_command=arguments.test_command,
        timeout_seconds=arguments.test_timeout_ms / 1000 if arguments.test_timeout_ms else None,
        maven_arguments=arguments.maven_arguments,
        build_tool=arguments.build,
        mcp_config=arguments.mcp_config.expanduser() if arguments.mcp_config else None,
        allow_project_mcp_config=arguments.allow_project_ai_config,
    )


def agent_settings(root: Path, arguments: argparse.Namespace, listener: Listener) -> "ModelSettings":
    """Loads the model settings, with the models that the flags name for the two agents."""
    from autotest.llm.settings import load_model_settings

    settings = load_model_settings(root, model_choices(arguments))
    for warning in settings.warnings:
        listener(Noted(warning, is_warning=True))
    return replace(
        settings,
        write_model=arguments.write_model or settings.write_model,
        test_model=arguments.test_model or settings.test_model,
    )


def show_and_apply(proposal: "Proposal", arguments: argparse.Namespace, *, new_files_are_wanted: bool) -> int:
    """Prints the proposal, applies it if its tests pass and the user wants it, and returns the exit status."""
    only_adds_files = not proposal.originals
    is_wanted = arguments.apply or (new_files_are_wanted and only_adds_files)
    if not arguments.json:
        rounds = plural(proposal.rounds, "round")
        diff = proposal.diff.replace("\r\n", "\n")
        print(printable(f"{diff}\n{_status(proposal)} after {rounds}. {proposal.verdict}".lstrip()), flush=True)
        if not is_wanted and proposal.passed and proposal.files:
            is_wanted = _user_agrees()
    is_applied = proposal.passed and is_wanted
    if is_applied:
        proposal.apply()
    if arguments.json:
        print(json.dumps(_as_json(proposal, is_applied), indent=2))
    else:
        print(_next_step(proposal, is_applied))
    return 0 if proposal.passed else 1


def _status(proposal: "Proposal") -> str:
    return "PASSED" if proposal.passed else "FAILED"


def _user_agrees() -> bool:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    print("Apply this change? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _next_step(proposal: "Proposal", is_applied: bool) -> str:
    if is_applied:
        lines = [f"Wrote {name}" for name in proposal.files]
    elif proposal.passed and proposal.files:
        lines = [f"Your files are unchanged. Run again with --apply, or apply {proposal.patch_file}"]
    else:
        lines = ["Your files are unchanged."]
    usage = proposal.usage
    about = "about " if usage.tokens_are_estimated else ""
    tokens = f"{about}{usage.prompt_tokens + usage.completion_tokens:,} tokens"
    lines.append(f"Model calls: {usage.calls} and {usage.cached_calls} from the cache, {tokens}")
    return "\n".join([*lines, f"Trace: {proposal.trace_file}"])


def _as_json(proposal: "Proposal", is_applied: bool) -> dict[str, object]:
    return {
        "version": 1,
        "status": _status(proposal),
        "summary": proposal.summary,
        "faults": proposal.verdict.faults,
        "rounds": proposal.rounds,
        "files": sorted(proposal.files),
        "applied": is_applied,
        "diff": proposal.diff,
        "trace": str(proposal.trace_file),
        "model": asdict(proposal.usage),
    }
