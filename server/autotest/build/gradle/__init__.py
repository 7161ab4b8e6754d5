"""Gradle. Only a project's layout is read, by convention and from the text of its scripts; Gradle is never run."""
