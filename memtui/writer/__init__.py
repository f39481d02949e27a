"""Private. Texts longer than the context of a model, written through summary handoffs."""
