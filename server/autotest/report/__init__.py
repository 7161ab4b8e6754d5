"""Turns the results of an audit into files."""
