"""The loop in which one agent writes code and another tests it. Never prints."""
