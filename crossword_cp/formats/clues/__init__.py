"""Clue lists as they are typed, pasted or exported."""
