"""One Java file's bytes to facts. Does no I/O and never raises on bad Java."""
