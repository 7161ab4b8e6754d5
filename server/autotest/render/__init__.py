"""Turns cases into JUnit source and merges it into existing test classes. Runs nothing."""
