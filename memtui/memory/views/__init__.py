"""Memory as tables for the app, and as notes for other places."""
