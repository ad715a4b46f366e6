"""Fixtures that the lab's tests share."""

import warnings

import pytest

from crossword_cp import InputWarning
from crossword_cp.experiments.report import files


@pytest.fixture
def without_plots(monkeypatch):
    """Drawing them would take most of a test's time."""
    monkeypatch.setattr(files, "find_spec", lambda name: None)
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        yield
