"""Cached results."""
