"""The errors that a user is meant to read."""


class AutotestError(Exception):
    """An expected failure: shown as its cause and the next step, never as a traceback."""

    def __init__(self, code: str, message: str, remedy: str) -> None:
        super().__init__(code)
        self.code = code
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"


class Cancelled(Exception):
    """The user stopped the work."""
