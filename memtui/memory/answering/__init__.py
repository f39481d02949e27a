"""From a question to its answer. `pipeline.py` gives the order."""
