"""Events, goals and operations."""
