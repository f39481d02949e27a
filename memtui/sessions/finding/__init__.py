"""Finding what is worth keeping in a conversation. `finder.py` gives the order."""
