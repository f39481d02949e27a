"""Keeping a text as a memory, reading it, and editing it."""
