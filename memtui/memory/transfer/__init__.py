"""Exporting, restoring and syncing."""
