"""Write a problem for another solver, and read that solver's answer."""
