"""Names, types, members and constants."""
