"""Writes a flow as a shell script of curl commands, for a reader to run against an application of their own."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from autotest.model.results import HttpRequest
from autotest.search.core.case import Carried, Case
from autotest.search.flows.runner import FlowRunner
from autotest.search.flows.set_ups import Cell, Cells, Find, Insert, Reading, Send, SetUp, Source, Update, cells_of
from autotest.search.flows.world import Planned, World

_HEAD = """#!/bin/sh
# It stores data, so run it against a throw-away instance. It needs curl and jq.
set -eu
base=${BASE_URL:-http://localhost:8080}
headers=$(mktemp)
trap 'rm -f "$headers"' EXIT"""


def shell_script(runner: FlowRunner, case: Case) -> str:
    """Signs in, creates the state, and shows the answer to the case's request."""
    chain = runner.world.chain_of(runner.whole(case))
    paragraphs = ["\n".join(_set_up(runner, planned)) for planned in chain]
    last = "# The request that shows the bug\n" + _curl(runner, case, "--include")
    lines = "\n\n".join([_HEAD, *filter(None, paragraphs), last]).split("\n")
    return "".join(f"{line}\n" for number, line in enumerate(lines) if _is_needed(line, lines[number + 1 :]))


def _is_needed(line: str, later: Sequence[str]) -> bool:
    """The reader is not asked for a key that nothing uses."""
    asked = re.search(r"; read -r (\w\w+)$", line)
    return not asked or any(re.search(rf"\$\{{?{asked[1]}\b", each) for each in later)


def _set_up(runner: FlowRunner, planned: Planned) -> Iterator[str]:
    set_up = planned.set_up
    world = runner.world
    for index, action in enumerate(set_up.actions):
        has_key = index == 0 and not set_up.previous and "" not in set_up.constants
        if isinstance(action, Send):
            case = Case({**action.case, **planned.changed})
            options = '--fail --dump-header "$headers"'
            yield f"answer=$({_curl(runner.flows.runner(action.endpoint), case, options)})"
            if has_key and set_up.key:
                yield _assignment(_variable(Carried(set_up.name)), set_up.key, f"the new row of {set_up.table}")
        elif has_key or not isinstance(action, Find):
            advice = f"No endpoint does this. Run it in the database: {_sql(world, action)}"
            yield f"echo {_word(advice, _named(world, action))}"
            is_asked = has_key and world.tables.key_column(set_up.table)
            yield _question(_variable(Carried(set_up.name)), "that row's key") if is_asked else _question("_", "Enter")
    if set_up.person and set_up.person.credential:
        yield f"{set_up.name}_answer=${{answer:-}}"
        yield _assignment(f"{set_up.name}_token", set_up.person.credential.reading, "the token")
    elif set_up.person:
        yield _question(
            f"{set_up.name}_token", f"an Authorization header for {set_up.person.login}, who has {set_up.person.role}"
        )


def _curl(runner: FlowRunner, case: Case, options: str) -> str:
    request = runner.request_of(case)
    values = {placeholder: _value(carried) for placeholder, carried in request.carried.items()}
    values |= {quote(placeholder, safe=""): value for placeholder, value in values.items()}
    http = request.as_http()
    parts = [f'curl --silent --show-error {options} --request {http.verb} "$base"{_word(http.url, values)}']
    parts += _credential(runner.caller_of(case))
    parts += [f"--header {_word(f'{name}: {value}', values)}" for name, value in http.headers]
    return " \\\n  ".join([*parts, *_content(http, values)])


def _content(http: HttpRequest, values: Mapping[str, str]) -> list[str]:
    files = [f"--form {shlex.quote(f'{field}=content;filename={name}')}" for field, name in http.files]
    return files or ([f"--data-raw {_word(http.body, values)}"] if http.body is not None else [])


def _credential(set_up: SetUp | None) -> list[str]:
    if set_up is None or set_up.person is None:
        return []
    credential = set_up.person.credential
    start = "Authorization: "
    if credential:
        start = f"{credential.header}: {credential.prefix}" if credential.is_header else "Cookie: "
    return [f'--header {shlex.quote(start)}"${set_up.name}_token"']


def _assignment(variable: str, reading: Reading, what: str) -> str:
    def header(name: str) -> str:
        return f"""grep -i {shlex.quote(f"^{name}:")} "$headers" | head -n 1 | cut -d ' ' -f 2- | tr -d '\\r'"""

    commands = {
        Source.JSON: _jq("answer", reading.argument),
        Source.BODY: 'printf %s "$answer"',
        Source.HEADER: header(reading.argument),
        Source.LOCATION: f"{header('Location')} | sed 's,.*/,,'",
        **dict.fromkeys((Source.COOKIE, Source.SESSION), f"{header('Set-Cookie')} | cut -d ';' -f 1"),
    }
    if reading.source is Source.CONSTANT:
        return f"{variable}={shlex.quote(reading.argument)}"
    return (
        f"{variable}=$({commands[reading.source]})"
        if reading.source in commands
        else _question(variable, f"the key of {what}")
    )


def _jq(variable: str, path: str) -> str:
    query = path.removeprefix("$")
    return f'printf %s "${variable}" | jq --raw-output {shlex.quote(query if query.startswith(".") else f".{query}")}'


def _question(variable: str, what: str) -> str:
    prompt = "Then press Enter: " if variable == "_" else f"Type {what}: "
    return f"printf %s {shlex.quote(prompt)}; read -r {variable}"


def _value(carried: Carried) -> str:
    """As it stands between double quotes."""
    if carried.column.startswith("$"):
        return f"$({_jq(f'{carried.source}_answer', carried.column)})"
    if carried.column:
        return f"${{{_variable(carried)}:?Set it to that column of the row}}"
    return f"${{{_variable(carried)}}}"


def _variable(carried: Carried) -> str:
    return carried.placeholder.strip("<>")


def _word(text: str, values: Mapping[str, str]) -> str:
    """One shell word. Only the placeholders in it are expanded."""
    parts = re.split(f"({'|'.join(map(re.escape, values))})", text) if values else [text]
    return "".join(f'"{values[part]}"' if part in values else shlex.quote(part) for part in parts if part) or "''"


def _named(world: World, action: Insert | Update | Find) -> dict[str, str]:
    cells = (world.resolved(each) for each in cells_of(action) if isinstance(each, Carried))
    return {each.placeholder: _value(each) for each in cells if isinstance(each, Carried)}


def _sql(world: World, action: Insert | Update | Find) -> str:
    def literal(cell: Cell) -> str:
        value = world.resolved(cell) if isinstance(cell, Carried) else cell
        text = value.placeholder if isinstance(value, Carried) else str(value)
        return "'" + text.replace("'", "''") + "'"

    def pairs(cells: Cells) -> str:
        return ", ".join(f"{column} = {literal(cell)}" for column, cell in cells)

    if isinstance(action, Find):
        return f"select * from {action.table} where {pairs(((action.column, action.value),))};"
    if isinstance(action, Update):
        return f"update {action.table} set {pairs(action.values)} where {pairs((action.key,))};"
    columns = ", ".join(column for column, _ in action.values)
    return f"insert into {action.table} ({columns}) values ({', '.join(literal(cell) for _, cell in action.values)});"
