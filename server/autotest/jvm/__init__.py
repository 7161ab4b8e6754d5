"""Starts, talks to and kills the JVM in which the project's code runs."""
