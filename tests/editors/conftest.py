from tests.lsp.conftest import shop

__all__ = ["shop"]
