"""What an encoding's name can bring in: a plug-in, or other parameters. Loaded only then."""
