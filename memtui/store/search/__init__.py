"""The keyword index and the vectors."""
