"""The encodings lab: run suites, report on them, and hand models to other solvers."""
