"""Private. Chat models and embeddings: a server through the openai SDK, or embedded in a child process."""
