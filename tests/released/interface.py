"""What programs may rely on, as one fact a line. `python -m tests.released.interface` prints it for a release."""

import argparse
import dataclasses
import functools
import importlib
import inspect
import os
import re
import sys
import tempfile
import typing
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from autotest import api
from autotest.cli import build_parser
from benchmarks.lsp_client import Editor

# What docs/models.md offers to a package that adds a model provider.
FOR_PROVIDERS = {
    "autotest.llm.provider": ["Provider"],
    "autotest.llm.transport": ["Transport"],
    "autotest.llm.settings": ["ModelSettings"],
    "autotest.llm.openai_compatible": ["OpenAiCompatible"],
}


def python_api():
    """The public names, and every class of ours that they take or give."""
    modules = {"autotest.api": api.__all__, **FOR_PROVIDERS}
    facts = {f"python {module}.{name}" for module, names in modules.items() for name in names}
    pending = [getattr(importlib.import_module(module), name) for module, names in modules.items() for name in names]
    seen = set()
    while pending:
        item = pending.pop()
        pending += typing.get_args(item) if not isinstance(item, list) else item
        is_ours = getattr(item, "__module__", "").startswith("autotest") and not typing.get_origin(item)
        if not is_ours or item in seen:
            continue
        seen.add(item)
        facts |= _class_facts(item, pending) if inspect.isclass(item) else _call_facts(item.__name__, item, pending)
    return facts


def _class_facts(class_, pending):
    name, facts = class_.__name__, set()
    for field, hint in typing.get_type_hints(class_).items():
        if not field.startswith("_"):
            facts.add(f"python {name}.{field}")
            pending.append(hint)
    if dataclasses.is_dataclass(class_):
        facts |= _call_facts(name, class_, [])
    for member_name, member in vars(class_).items():
        function = member.fget if isinstance(member, property) else member
        function = member.func if isinstance(member, functools.cached_property) else function
        if member_name.startswith("_") or not inspect.isfunction(function):
            continue
        facts.add(f"python {name}.{member_name}")
        pending.append(typing.get_type_hints(function).get("return"))
        if function is member:
            facts |= _call_facts(f"{name}.{member_name}", function, [])
    return facts


def _call_facts(name, function, pending):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    required = ", ".join(each.name for each in parameters if each.default is each.empty)
    pending += typing.get_type_hints(function).values()
    facts = {f"python {name}() requires ({required})"}
    for position, parameter in enumerate(parameters):
        place = "by keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"at {position}"
        facts.add(f"python {name}() takes {parameter.name} {place}")
    return facts


def flags():
    (commands,) = (each for each in build_parser()._actions if isinstance(each, argparse._SubParsersAction))
    facts = set()
    for command, parser in commands.choices.items():
        for action in parser._actions:
            for flag in action.option_strings:
                facts |= {f"flag {command} {flag}", *(f"flag {command} {flag}={each}" for each in action.choices or ())}
    return facts


def codes():
    """Those that the manual's tables explain and the source still spells."""
    package = Path(api.__file__).parent
    source = "\n".join(file.read_text("utf-8") for file in package.rglob("*.py"))
    manual = "\n".join(page.read_text("utf-8") for page in package.parents[1].glob("docs/*.md"))
    return {f"code {code}" for code in re.findall(r"`([a-z]+(?:-[a-z0-9]+)+)`", manual) if f'"{code}"' in source}


def lsp_commands():
    with Editor([]) as editor:
        return {f"lsp {name}" for name in editor.capabilities["executeCommandProvider"]["commands"]}


def mcp_tools():
    async def listed(folder):
        arguments = ["-m", "autotest", "mcp", folder]
        async with Client(StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ})) as client:
            return (await client.list_tools()).tools

    with tempfile.TemporaryDirectory() as folder:
        tools = anyio.run(listed, folder)
    facts = {f"mcp {tool.name} requires ({', '.join(tool.input_schema.get('required', ()))})" for tool in tools}
    return facts | {f"mcp {tool.name} takes {name}" for tool in tools for name in tool.input_schema["properties"]}


PARTS = {"python": python_api, "flag": flags, "code": codes, "lsp": lsp_commands, "mcp": mcp_tools}

if __name__ == "__main__":
    print("\n".join(sorted(fact for part in PARTS.values() for fact in part())))
