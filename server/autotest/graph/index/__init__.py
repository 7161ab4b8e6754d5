"""The project's files and the answers worked out on them."""
