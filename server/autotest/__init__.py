"""Writes JUnit tests for Spring endpoints by running them."""
