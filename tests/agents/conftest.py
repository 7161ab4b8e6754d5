from tests.llm.fixtures import home, server

__all__ = ["home", "server"]
