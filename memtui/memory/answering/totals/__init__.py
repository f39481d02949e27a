"""Answers that are added up or counted across texts."""
