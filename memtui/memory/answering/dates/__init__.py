"""Answers that are counted from a date."""
