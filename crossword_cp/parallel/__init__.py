"""Spread a search over cores or a cluster. `head_start` is the way in."""
