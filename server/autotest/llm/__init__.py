"""Talks to a model, and checks what it proposes."""
