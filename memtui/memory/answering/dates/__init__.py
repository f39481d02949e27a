"""Answers that are worked out from dates."""
