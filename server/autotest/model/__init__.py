"""The value types and interfaces that packages hand to each other. Nothing here does I/O or imports another package."""
