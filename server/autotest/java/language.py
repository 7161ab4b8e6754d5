"""Java as a `SourceLanguage`."""

from autotest.java import code, declarations, recovery, statements, tokens


class JavaLanguage:
    """Reads Java files for the code graph. `SourceLanguage` describes the members."""

    name = "Java"
    suffixes = (".java",)

    reason_to_refuse = staticmethod(recovery.reason_to_refuse)
    read_outline = staticmethod(declarations.read_outline)
    read_facts = staticmethod(declarations.read_facts)
    read_body = staticmethod(code.read_body)
    read_expression = staticmethod(code.read_expression)
    read_attributes = staticmethod(code.read_attributes)
    read_tokens = staticmethod(tokens.read_tokens)
    running_spans = staticmethod(statements.running_spans)
    hidden_branches = staticmethod(statements.hidden_branches)
