"""Types, endpoints, injection and calls of a whole project. Never needs a JVM."""
