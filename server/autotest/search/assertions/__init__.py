"""The search's assertions."""
