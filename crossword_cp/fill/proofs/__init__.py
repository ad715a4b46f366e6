"""Proofs that a grid has no fill, or just so many. `docs/proofs.md` describes their format."""
