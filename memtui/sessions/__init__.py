"""Private. Importing conversations, and the queue to work through."""
