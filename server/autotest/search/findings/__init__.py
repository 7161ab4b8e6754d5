"""The search's findings."""
