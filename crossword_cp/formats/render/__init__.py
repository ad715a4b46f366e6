"""Pictures of grids, for a terminal or for print."""
