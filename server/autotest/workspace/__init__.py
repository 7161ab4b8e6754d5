"""A warm module."""
