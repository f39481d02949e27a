"""Fixes for faults of Textual 8.2. They use its private parts."""
