"""Runs the pipeline from a project to verified tests. Never prints."""
