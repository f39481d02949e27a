"""Private. The chat: its lines, its commands, the interview and the text of replies."""
