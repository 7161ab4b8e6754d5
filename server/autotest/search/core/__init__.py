"""The search's core."""
