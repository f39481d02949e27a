"""Answers that the reasoner finds among the claims."""
