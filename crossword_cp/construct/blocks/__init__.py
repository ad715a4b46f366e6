"""Patterns of blocks round a placed theme, by annealing or by SAT."""
