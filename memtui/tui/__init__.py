"""Private. The Textual app."""
