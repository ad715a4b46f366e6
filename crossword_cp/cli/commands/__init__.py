"""One module for each subcommand. Its `command` is a function, some `Modes` or a Typer group."""
