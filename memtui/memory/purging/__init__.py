"""Removing a memory's text for good."""
