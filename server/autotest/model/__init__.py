"""Value types that every package shares."""
