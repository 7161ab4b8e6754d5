"""Chooses the Spring test context of a controller, and how requests enter it."""
