"""Kotlin as a `SourceLanguage`."""

from autotest.java import recovery
from autotest.kotlin import code, declarations, statements, tokens


class KotlinLanguage:
    """Reads Kotlin files for the code graph. `SourceLanguage` describes the members."""

    name = "Kotlin"
    suffixes = (".kt",)

    reason_to_refuse = staticmethod(recovery.reason_to_refuse)  # angle brackets are as slow to parse as in Java
    read_outline = staticmethod(declarations.read_outline)
    read_facts = staticmethod(declarations.read_facts)
    read_body = staticmethod(code.read_body)
    read_expression = staticmethod(code.read_expression)
    read_attributes = staticmethod(code.read_attributes)
    read_tokens = staticmethod(tokens.read_tokens)
    running_spans = staticmethod(statements.running_spans)
    hidden_branches = staticmethod(statements.hidden_branches)
