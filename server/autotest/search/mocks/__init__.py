"""The search's mocks."""
