"""Writes JUnit tests for Spring endpoints by running them. `autotest.api` is the interface for programs."""

__version__ = "0.1.0"
