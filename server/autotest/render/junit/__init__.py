"""JUnit source."""
