"""Answers that are read from memories and transcripts."""
