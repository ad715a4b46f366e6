"""Questions about a diagramless, other than finding its layouts."""
