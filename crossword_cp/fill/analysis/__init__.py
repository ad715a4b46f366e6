"""Questions about a fill problem or a filled grid, other than finding its fills."""
