"""Private. Remember, ask, why, forget, attention and search: the one door to beliefs."""
