"""Search blocks and words together, by a beam in which a block is one more symbol of a cell."""
