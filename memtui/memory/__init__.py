"""Private. Remember, ask, why, forget and search: the one door to beliefs."""
