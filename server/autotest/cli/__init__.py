"""The command line: arguments in, events and results out."""
