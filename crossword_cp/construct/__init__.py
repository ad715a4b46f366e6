"""Making puzzles: every search that needs both blocks and words."""
