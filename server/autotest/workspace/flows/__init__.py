"""How flows and mocked tests go together at `--depth=application`, for the audit and the editor alike.

Flows come first. `mock_work` says what is left for mocks, and has a session search just that. `joining` makes one
result of both. `existing` reads the generated tests that a project has already.
"""
