"""An endpoint's explanation as text for a terminal, or as a Mermaid flowchart."""

from autotest.graph.endpoint import Endpoint
from autotest.graph.sources import simple_name


def printable(line: str) -> str:
    """A project's text must not reach the terminal as control codes."""
    return line if line.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)


def handler_name(endpoint: Endpoint) -> str:
    return (
        f"{simple_name(endpoint.declaring_class if endpoint.is_functional else endpoint.controller)}.{endpoint.method}"
    )


def qualifications(endpoint: Endpoint) -> list[str]:
    """What, besides verb and path, decides whether a request arrives."""
    asked = {"params": endpoint.params, "headers": endpoint.headers, "version": (endpoint.version,)}
    notes = [f"{name} {', '.join(values)}" for name, values in asked.items() if any(values)]
    return notes + list(endpoint.conditions) + ([f"unresolved: {endpoint.unresolved}"] if endpoint.unresolved else [])
