"""One module for each subcommand, with a function named `command`."""
