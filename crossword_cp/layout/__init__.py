"""Rebuilding the blocks of a diagramless puzzle from its clue numbers."""
