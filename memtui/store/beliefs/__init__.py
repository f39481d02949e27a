"""Claims, beliefs and events."""
