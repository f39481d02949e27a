"""Private. English and Narsese to claims and questions, and beliefs back to English."""
