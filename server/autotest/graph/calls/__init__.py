"""Calls and injection."""
