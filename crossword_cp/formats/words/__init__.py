"""Word lists as files."""
