"""Private. Evaluations, which go through the same doors as a user, on a throwaway store."""
