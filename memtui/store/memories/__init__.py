"""Memories, and what goes with them."""
