"""Imported conversations and their suggestions."""
