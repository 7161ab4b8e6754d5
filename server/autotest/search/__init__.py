"""Finds the cases worth a test, and what to assert about each. Knows neither Java syntax nor Maven."""
