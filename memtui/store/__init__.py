"""Private. One SQLite file: its schema, its migrations and every query."""
