"""Poms, the private build copy, Maven runs and their results."""
