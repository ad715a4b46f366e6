"""Where the theme goes, and what a template fixes."""
